"""Telling peers different things."""

import pytest
from msgspec.structs import replace

from p2pcats.table import messages
from p2pcats.table.repair import status_of
from tests.cheats.dishonest import CHEAT, assert_named, paused, seat_of, tell

TWICE = "differs from another that the same key signed for the same step"


def two_choices(table, cheat=CHEAT):
    seat, referee = seat_of(table, cheat), table.nodes[cheat].referee
    return [seat.choose(referee, move) for move in seat.view(referee).legal_moves[:2]]


@pytest.mark.parametrize(
    ("game", "kind"), [("trophy", messages.PlayedMove), ("happy", messages.Commit)]
)
def test_two_moves_are_caught_at_the_next_exchange(game, kind):
    table = paused(game, kind, starter=CHEAT)
    table.absent = {CHEAT}
    for receiver, message in zip((0, 2), two_choices(table), strict=True):
        tell(table, receiver, message)
        assert not table.nodes[receiver].referee.over
    for _ in range(3):
        table.exchange()
    assert_named(table, TWICE)


def test_two_moves_are_caught_after_both_sides_have_played_on():
    table = paused("trophy", messages.PlayedMove, starter=CHEAT)
    table.absent, table.cut = {CHEAT}, {(0, 2), (2, 0)}
    for receiver, message in zip((0, 2), two_choices(table), strict=True):
        tell(table, receiver, message)
    table.run()
    assert len(table.nodes[2].referee.steps) > len(table.referee.steps)
    table.cut = set()
    assert_named(table.run(), TWICE)


def test_a_peer_that_is_ahead_is_sent_the_half_of_the_evidence_that_it_lacks():
    table = paused("happy", messages.Commit)
    first, second = two_choices(table, cheat=0)
    table.absent, table.cut = {0}, {(2, 1)}
    table.run()
    tell(table, 1, first, sender=0)
    tell(table, 2, second, sender=0)
    assert len(table.nodes[2].referee.steps) > len(table.nodes[1].referee.steps)
    tell(table, 1, second, sender=2)
    table.cut = set()
    assert_named(table.run(), TWICE, cheat=0)


def test_two_commitments_to_the_next_roll_are_caught():
    table = paused("happy", messages.Chance)
    table.absent = {CHEAT}
    cheat, referee = seat_of(table, CHEAT), table.nodes[CHEAT].referee
    honest = cheat.speak(referee)
    tell(table, 0, honest)
    tell(table, 2, cheat.sign(referee, replace(honest.body(messages.Chance), commitment=bytes(32))))
    assert_named(table.run(), TWICE)


def test_a_false_message_to_one_peer_convicts_at_all_of_them():
    table = paused("trophy", messages.PlayedMove, starter=CHEAT)
    table.absent = {CHEAT}
    cheat, referee = seat_of(table, CHEAT), table.nodes[CHEAT].referee
    tell(table, 0, two_choices(table)[0])
    tell(table, 2, cheat.sign(referee, messages.PlayedMove("declare", None)))
    assert_named(table.run(), "signed a 'move' message that was refused")


def test_marks_are_too_long_for_a_cheat_to_find_two_logs_with_the_same():
    heads = status_of(paused("happy", messages.Chance).referee, []).heads
    assert all(len(mark) * 8 // 2 >= 64 for mark in heads)
