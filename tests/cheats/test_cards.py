"""Cheats with keys, shuffles and shares."""

import pytest
from msgspec.structs import replace

from p2pcats import fair
from p2pcats.fair.group import add, multiply_base, subtract, total
from p2pcats.table import messages
from tests.cheats.dishonest import (
    CHEAT,
    SECRET,
    assert_named,
    assert_refused_on_arrival,
    forger,
    paused,
    play,
    seat_of,
    shuffled,
    tell,
)
from tests.fair import hostile
from tests.fair.hostile import BAD_POINTS, point_moved, replaced
from tests.tables import Table

G = multiply_base(1)
TAMPERINGS = {
    "duplicated": lambda cards: [cards[1], *cards[1:]],
    "replaced": lambda cards: [fair.Sealed(G, add(G, G)), *cards[1:]],
    "marked": lambda cards: [cards[0]._replace(b=add(cards[0].b, G)), *cards[1:]],
}


def caught(kind, forge, reason, game="happy"):
    assert_refused_on_arrival(play(game, forger(kind, forge)), reason)


@pytest.mark.parametrize("game", ["happy", "trophy"])
@pytest.mark.parametrize("how", TAMPERINGS)
def test_a_card_changed_in_a_shuffle_is_refused(how, game):
    def forge(seat, referee, body):
        return shuffled(seat, referee, TAMPERINGS[how])

    caught(messages.Mix, forge, "the shuffle's proof does not hold", game)


def test_a_card_marked_with_a_small_order_point_is_refused():
    def mark(seat, referee, body):
        return replace(body, deck=point_moved(body.deck, 1, hostile.ORDER_2))

    caught(messages.Mix, mark, "not in the group")


def test_a_shuffle_that_loses_a_card_is_refused():
    caught(messages.Mix, lambda _, __, body: replace(body, deck=body.deck[64:]), "should have")


def test_a_rogue_key_that_would_cancel_the_others_is_refused():
    table = Table.apart("happy", 3)
    referee, cheat = table.referee, seat_of(table, CHEAT)
    others = [seat_of(table, n).speak(referee).body(messages.Key).public for n in (0, 2)]
    mine = fair.DeckKey(SECRET)
    rogue = subtract(mine.public, total(others))
    assert fair.joint_key([*others, rogue]) == mine.public

    body = messages.Key(rogue, mine.prove(referee.context(CHEAT)), bytes(32))
    table.absent = {CHEAT}
    tell(table, 0, cheat.sign(referee, body))
    assert_named(table.run(), "the key's proof does not hold")


def test_another_seats_key_and_proof_are_refused():
    def copy(seat, referee, body):
        return seat_of(Table.apart("happy", 3), 0).speak(referee).body(messages.Key)

    caught(messages.Key, copy, "the key's proof does not hold")


def test_the_previous_seats_shuffle_is_refused():
    def copy(seat, referee, body):
        return referee.steps[-1].messages[0].body(messages.Mix)

    caught(messages.Mix, copy, "the shuffle's proof does not hold")


def elsewhere(where, referee):
    """A context that differs from the cheat's present one in that alone."""
    if where == "seat":
        return referee.context(0)
    if where == "step":
        return Table.apart("happy", 3).referee.context(CHEAT)
    other = paused("happy", referee.request.body, seed=1).referee
    if referee.request.body is messages.Mix:
        other.steps.append(other.steps[-1])
    assert len(other.steps) == len(referee.steps)
    return other.context(CHEAT)


@pytest.mark.parametrize("where", ["seat", "step", "table"])
def test_a_true_shuffle_proved_for_another_place_is_refused(where):
    def replay(seat, referee, body):
        return shuffled(seat, referee, context=elsewhere(where, referee))

    caught(messages.Mix, replay, "the shuffle's proof does not hold")


@pytest.mark.parametrize("where", ["seat", "step", "table"])
def test_true_shares_proved_for_another_place_are_refused(where):
    def replay(seat, referee, body):
        cards = referee.request.cards[CHEAT]
        return messages.Shares(*seat._key.shares(elsewhere(where, referee), cards))

    caught(messages.Shares, replay, "the shares' proof does not hold")


@pytest.mark.parametrize("name", BAD_POINTS)
@pytest.mark.parametrize(
    ("kind", "field"),
    [
        (messages.Key, "public"),
        (messages.Mix, "deck"),
        (messages.Mix, "proof"),
        (messages.Shares, "shares"),
    ],
)
def test_a_small_order_identity_or_non_canonical_point_is_refused(kind, field, name):
    def forge(seat, referee, body):
        return replace(body, **{field: replaced(getattr(body, field), 0, BAD_POINTS[name])})

    caught(kind, forge, "a point is")


@pytest.mark.parametrize("kind", [messages.Key, messages.Shares])
def test_a_non_canonical_scalar_is_refused(kind):
    def forge(seat, referee, body):
        return replace(body, proof=hostile.scalar_unreduced(body.proof, 1))

    caught(kind, forge, "not below the order")


@pytest.mark.parametrize("game", ["happy", "trophy"])
def test_a_false_share_is_refused(game):
    def forge(seat, referee, body):
        false = point_moved(body.shares, 1)
        cards = referee.request.cards[CHEAT]
        return messages.Shares(false, seat._key._prove_shares(referee.context(CHEAT), cards, false))

    caught(messages.Shares, forge, "the shares' proof does not hold", game)


def test_shares_from_another_key_are_refused():
    def forge(seat, referee, body):
        other = fair.DeckKey(SECRET)
        return messages.Shares(*other.shares(referee.context(CHEAT), referee.request.cards[CHEAT]))

    caught(messages.Shares, forge, "the shares' proof does not hold")
