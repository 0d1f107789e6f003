"""Cheats against the rules: cards not held, illegal moves, Purrfect Hands and false scores."""

import pytest
from msgspec.structs import replace

from p2pcats import fair
from p2pcats.fair.group import subtract
from p2pcats.games import IllegalMove
from p2pcats.games.happy import Discard
from p2pcats.games.trophy import DECK, Knock
from p2pcats.table import messages
from p2pcats.table.messages import PlayedMove
from p2pcats.table.wire import pack
from tests.cheats.dishonest import (
    CHEAT,
    assert_named,
    assert_refused_on_arrival,
    forger,
    paused,
    play,
    recorded,
    resigned,
    seat_of,
    tell,
)
from tests.cheats.stacked import NEARLY, PURRFECT, at_my_turn, move, opening, show_hand
from tests.fair.hostile import point_moved


def assert_refused(table, reason):
    assert_named(table, reason)
    assert table.referee.blame.step == len(table.referee.steps)


@pytest.mark.parametrize(
    ("text", "cards", "reason"),
    [
        ("swap y1 p8", "", "yellow 1 is not in the hand"),
        ("swap y1 p8", "r1", "yellow 1 is not in the hand"),
        ("swap r1 p8", "", "red 1 is not in the hand"),
        ("swap r1 t8", "r1", "teal 8 is not in the pool"),
        ("swap r1 p8", "r1 r1", "a card that the seat does not hold"),
        ("swap r1 p8", "r1 r4", "a card that its move does not call for"),
        ("knock", "r1", "a card that its move does not call for"),
        ("Knock", "", "not one of this game"),
        ("cat", "", "not one of this game"),
        ("declare", NEARLY, "that is not a Purrfect Hand"),
        ("swap t3 g2 declare", NEARLY, "that is not a Purrfect Hand"),
        ("declare", "", "must be shown whole"),
        ("swap t3 p8 declare", "t3", "must be shown whole"),
    ],
)
def test_an_illegal_move_or_false_declaration_is_refused(text, cards, reason):
    table = at_my_turn()
    assert_refused(move(table, text, opening(table, cards) if cards else None), reason)


def test_an_opening_of_no_cards_is_refused():
    table = at_my_turn()
    assert_refused(move(table, "knock", opening(table, "")), "does not hold")


def test_another_seats_card_cannot_be_played():
    table = at_my_turn()
    move(table, "swap y1 p8", opening(table, "y1", holder=0))
    assert_refused(table, "a card that the seat does not hold")


def test_a_card_cannot_be_played_twice():
    table = at_my_turn()
    move(table, "swap r1 g2", opening(table, "r1"))
    move(table, "swap r1 g3", opening(table, "r1"))
    assert_refused(table, "a card that the seat does not hold")


def test_a_share_that_would_turn_a_card_into_another_is_refused():
    table = at_my_turn()
    true = opening(table, "r1")
    r1, t8 = (card.b for card in fair.fresh_deck([1, 56]))
    false = point_moved(true.shares, 0, subtract(r1, t8))
    card = table.referee.dealer.slots[true.slots[0]].card
    assert fair.face_of(fair.unmasked(card, false), DECK) == 56
    assert_refused(move(table, "swap t8 p8", replace(true, shares=false)), "proof does not hold")


def test_a_true_declaration_is_accepted():
    table = at_my_turn()
    move(table, "swap t3 p8 declare", opening(table, NEARLY))
    assert table.referee.request.body is messages.Result
    assert recorded(table.referee).scores[CHEAT] == 0


@pytest.mark.parametrize(
    ("hand", "turns"),
    [
        (PURRFECT, [("knock", ""), ("knock", "")]),
        (PURRFECT, [("swap r1 g2", "r1"), ("knock", "")]),
        (NEARLY, [("swap t3 p8", "t3"), ("swap r1 g2", "r1")]),
    ],
    ids=["dealt and kept", "dealt and broken up", "made and broken up"],
)
def test_a_withheld_purrfect_hand_is_found_at_scoring(hand, turns):
    table = at_my_turn(hand)
    for text, cards in turns:
        move(table, text, opening(table, cards) if cards else None)
    assert not table.referee.over
    assert_named(show_hand(table), "held a Purrfect Hand in round 1 without declaring it")


def test_signing_a_drop_does_not_spoil_the_record_of_a_withheld_hand():
    table = move(move(at_my_turn(PURRFECT), "knock"), "knock")
    tell(table, 0, seat_of(table, CHEAT).drop(table.referee, (2,)))
    assert CHEAT in table.referee.drops
    assert_named(show_hand(table), "without declaring it")


def test_an_honest_seat_will_not_sign_what_would_convict_it():
    table = at_my_turn(PURRFECT)
    with pytest.raises(IllegalMove, match="must be declared"):
        seat_of(table, CHEAT).choose(table.referee, Knock())
    with pytest.raises(IllegalMove, match="not your turn"):
        seat_of(table, 0).choose(table.referee, Knock())


@pytest.mark.parametrize("late", [False, True], ids=["this step", "a past step"])
def test_a_move_out_of_turn_is_refused(late):
    table = move(at_my_turn(), "knock") if late else paused("trophy", PlayedMove, starter=0)
    table.absent = {CHEAT}
    referee, cheat = table.referee, seat_of(table, CHEAT)
    knock = cheat.sign(referee, PlayedMove("knock", None))
    if late:
        assert CHEAT in referee.awaited()
        knock = resigned(cheat, knock, step=len(referee.steps) - 1, parent=referee.heads[-2])
    tell(table, 0, knock)
    assert_named(table.run(), "it was made out of turn")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"kind": "reveal"}, "the step called for a 'move' message"),
        ({"kind": "\x1b[2J"}, "signed a message that was refused"),
        ({"body": b"\xc1"}, "does not have the expected form"),
        ({"body": pack(["knock", None, 0])}, "does not have the expected form"),
    ],
)
def test_a_signed_message_of_the_wrong_kind_or_form_is_refused(changes, reason):
    table = at_my_turn()
    cheat = seat_of(table, CHEAT)
    tell(table, 0, resigned(cheat, cheat.choose(table.referee, Knock()), **changes))
    assert_refused(table.run(), reason)


def test_taking_too_many_balls_is_refused():
    def grab(seat, referee, body):
        balls = referee.dealer.state.table
        return PlayedMove(f"take {' '.join(balls)}", None) if len(balls) > 1 else None

    table = play(
        "happy",
        forger(PlayedMove, grab),
        rules={"balls": {"1-40": 1}},
        choose=lambda view: view.legal_moves[0],
    )
    assert_refused_on_arrival(table, "exactly 1 ball must be taken")


def test_a_cat_cannot_discard_a_card_that_it_held_before():
    def keep_both(seat, referee, body):
        if not body.move.startswith("discard"):
            return None
        old = Discard(seat.face(referee.dealer, referee.dealer.state.hands[CHEAT][0]))
        return PlayedMove(str(old), seat._opening(referee, old))

    table = play("happy", forger(PlayedMove, keep_both), choose=lambda view: view.legal_moves[-1])
    assert_refused_on_arrival(table, "was not just drawn")


def test_a_false_result_is_refused():
    def boast(seat, referee, body):
        return replace(body, scores=(0, 99, 0))

    table = play("happy", forger(messages.Result, boast))
    assert_refused_on_arrival(table, "scores that the game did not produce")
