"""All the other seats, with their secrets and the whole log, against one honest seat."""

import pytest

from p2pcats import fair
from p2pcats.fair.cards import read_deck
from p2pcats.fair.group import SIZE
from p2pcats.games.needs import Shuffle
from p2pcats.table import messages
from p2pcats.table.record import write_record
from tests.fair.hostile import elements
from tests.tables import Table

HONEST = 0
FACES = range(1, 57)


class Coalition:
    """Reads all that the honest seat ever sent, and knows every other seat's key."""

    def __init__(self, table):
        self.table = table
        self.keys = {n: s._key for node in table.nodes for n, s in node.seats.items()}
        self._shares = {}

    def heard(self):
        return b"".join(self.table.disks[HONEST])

    def missing_share(self, card):
        if card.a not in self._shares:
            self._shares[card.a] = self.keys[HONEST].shares(b"", [card])[0]
        return self._shares[card.a]

    def face(self, card, seats):
        """Take off our own shares, then try everything the honest seat has given as a share."""
        for seat in set(seats) - {HONEST}:
            card = self.keys[seat].unmask(card)
        given = [
            share
            for message in self.table.referee.since(0)
            if message.seat == HONEST
            for share in elements(shares_in(message))
        ]
        faces = {sealed.b: face for face, sealed in zip(FACES, fair.fresh_deck(FACES), strict=True)}
        tries = [card, *(fair.unmasked(card, share) for share in given)]
        return next((faces[each.b] for each in tries if each.b in faces), None)


def shares_in(message):
    if message.kind == "shares":
        return message.body(messages.Shares).shares
    kind = {"move": messages.PlayedMove, "reveal": messages.Reveal}.get(message.kind)
    opening = kind and message.body(kind).opening
    return opening.shares if opening else b""


def secret_cards(referee):
    """The honest seat's face-down cards, and all that lie undrawn in a deck."""
    dealer = referee.dealer
    undrawn = [card for pile in dealer._piles.values() for card in pile.cards[pile.drawn :]]
    held = [dealer.slots[slot].card for slot in dealer.state.face_down(HONEST)]
    return held, undrawn


@pytest.mark.parametrize("dropping", [False, True], ids=["whole table", "with a drop"])
@pytest.mark.parametrize(
    ("game", "rules"),
    [("trophy", {"rounds": 2, "turn_limit": 6}), ("happy", {"balls": {"1-40": 4}})],
)
def test_at_every_step_the_others_lack_a_share_of_my_cards_and_of_the_pile(game, rules, dropping):
    table = Table.apart(game, 3, rules=rules)
    coalition, node = Coalition(table), table.nodes[HONEST]
    checked = set()

    def look():
        """Runs as each step completes, before the honest seat has spoken in the next."""
        node.flush()
        heard = coalition.heard()
        held, undrawn = secret_cards(node.referee)
        for card in held + undrawn:
            assert coalition.missing_share(card) not in heard
        checked.update(held)

    node._on_step = look
    if dropping:
        table.run(until=lambda: table.referee.dealer.tally.moves >= 4)
        table.absent = {2}
        table.run()
        for each in table.nodes[:2]:
            each.vote([2])
    assert table.run().referee.finished
    assert table.referee.dealer.epoch == dropping
    assert len(checked) >= 6


def test_the_others_can_read_a_card_once_it_is_played_and_no_sooner():
    table = Table.apart("trophy", 3, choose=lambda view: view.legal_moves[1], starter=HONEST)
    referee, coalition = table.referee, Coalition(table)
    table.run(until=lambda: referee.dealer.slots)
    deck = read_deck(referee.steps[3].messages[0].body(messages.Mix).deck, 55)
    mine = deck[:9]
    assert [coalition.face(card, range(3)) for card in mine] == [None] * 9

    table.run(until=lambda: referee.dealer.tally.moves)
    given = referee.dealer.state.history[-1].move.give
    assert {coalition.face(card, range(3)) for card in mine} == {None, given}

    table.run()
    assert None not in {coalition.face(card, range(3)) for card in mine}
    assert {coalition.face(card, range(3)) for card in deck[32:]} == {None}


def test_no_share_is_asked_for_until_every_seat_has_shuffled():
    steps = Table.together("happy", 3).run().referee.steps
    shufflers = {}
    for step in steps:
        if isinstance(step.need, Shuffle):
            earlier = shufflers.get(step.need.deck, [])
            shufflers[step.need.deck] = [*earlier, step.messages[0].seat]
        elif step.asked is messages.Shares:
            assert shufflers[step.need.deck][-3:] == [0, 1, 2]
    assert len(shufflers) == 2


def test_a_cats_commitment_looks_like_any_other():
    table = Table.together("happy", 3)
    referee = table.run(until=lambda: table.referee.request.body is messages.Commit).referee
    seat = table.nodes[0].seats[HONEST]
    moves = seat.view(referee).legal_moves
    said = [seat.choose(referee, move) for move in moves]
    assert len({len(message.signed.raw) for message in said}) == 1

    # Without the salt, trying every move finds nothing.
    commitments = {message.body(messages.Commit).commitment for message in said}
    salts = [b"", bytes(SIZE), *(s._salt(referee.context(HONEST)) for s in others(table))]
    guesses = {
        fair.commit(referee.context(HONEST), str(move).encode(), salt)
        for move in moves
        for salt in salts
    }
    assert len(commitments) == len(moves)
    assert not commitments & guesses


def others(table):
    return [seat for number, seat in table.nodes[0].seats.items() if number != HONEST]


def test_a_record_holds_no_secret_and_no_value_that_was_never_due():
    table = Table.together("happy", 3).run()
    data, dealer = write_record(table.referee), table.referee.dealer
    for number, seat in table.nodes[0].seats.items():
        last, unused = (dealer.chance_context(number, 0, dealer.draw + n) for n in (-1, 0))
        assert seat._value(last) in data
        for secret in (seat._secret, seat._key._x.to_bytes(SIZE, "little"), seat._value(unused)):
            assert secret not in data
