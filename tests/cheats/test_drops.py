"""Cheats with dropping players."""

import pytest
from msgspec.structs import replace

from p2pcats.table import messages
from p2pcats.table.messages import Drop
from tests.cheats.dishonest import (
    CHEAT,
    assert_named,
    assert_nobody_named,
    paused,
    recorded,
    resigned,
    seat_of,
    tell,
)
from tests.tables import Table


def stalled(players=3):
    """A table that waits for the cheat's first shuffle, at step 3."""
    table = Table.apart("happy", players)
    table.run(until=lambda: len(table.nodes[CHEAT].referee.steps) == 3)
    table.absent = {CHEAT}
    return table.run()


def drop(table, number, leavers, **changes):
    seat = seat_of(table, number)
    body = seat.drop(table.referee, leavers).body(Drop)
    return seat.sign(table.referee, replace(body, **changes))


@pytest.mark.parametrize(
    ("players", "leavers"),
    [(3, ()), (3, (CHEAT,)), (3, (0, 2)), (3, (7,)), (4, (0, 2)), (2, (0,)), (4, (0, 0))],
)
def test_a_drop_without_a_majority_or_its_signer_is_refused(players, leavers):
    table = stalled(players)
    tell(table, 0, drop(table, CHEAT, leavers))
    assert_named(table.run(), "must include the signer, and be a majority")


def test_a_drop_signed_for_the_middle_of_an_epoch_is_refused():
    table = stalled()
    moved = {"step": 1, "parent": table.referee.heads[1]}
    tell(table, 0, resigned(seat_of(table, CHEAT), drop(table, CHEAT, (2,)), **moved))
    assert_named(table.run(), "does not belong to this epoch")


def test_a_drop_before_the_terms_are_agreed_is_refused():
    table = Table.apart("happy", 3)
    table.absent = {CHEAT}
    tell(table, 0, drop(table, CHEAT, (2,)))
    assert_named(table.run(), "does not belong to this epoch")


def test_one_seat_cannot_drop_another_alone():
    table = stalled()
    tell(table, 0, drop(table, CHEAT, (2,)))
    assert_nobody_named(table.run(), "unfinished")
    assert table.referee.dealer.state.seats == (0, 1, 2)


def test_two_drops_in_one_epoch_are_caught():
    table = stalled()
    tell(table, 0, drop(table, CHEAT, (2,)))
    tell(table, 2, drop(table, CHEAT, (0,)))
    assert_named(table.run(), "differs from another")


def test_a_second_drop_is_caught_after_the_first_has_taken_effect():
    table = stalled()
    first, second = drop(table, CHEAT, (2,)), drop(table, CHEAT, (2,), commitment=bytes(32))
    tell(table, 0, drop(table, 0, (2,)), first, second)
    assert table.referee.dealer.epoch == 1
    assert_named(table.run(), "differs from another")


def test_a_majority_cannot_erase_rounds_from_its_victims_log():
    table = paused("happy", messages.Result)
    table.absent = {0, CHEAT}
    early = {"steps": 1, "head": table.referee.heads[1]}
    tell(table, 2, drop(table, CHEAT, (2,), **early), drop(table, 0, (2,), **early))
    outcome = recorded(table.nodes[2].referee)
    assert (outcome.culprit, outcome.dropped) == ("Bo", ())
    assert outcome.reason == (
        f"{table.terms.identify(CHEAT)} signed a 'drop' message that was refused: "
        "it leaves out steps that the same key had built on."
    )


def test_playing_on_after_signing_a_drop_is_refused():
    table = paused("happy", messages.Chance)
    table.absent = {CHEAT}
    cheat = seat_of(table, CHEAT)
    # The message for the step that the drop names may have been signed first.
    tell(table, 0, drop(table, CHEAT, (2,)), cheat.speak(table.referee))
    assert_nobody_named(table.run(), "unfinished")
    tell(table, 0, cheat.speak(table.referee))
    assert_named(table.run(), "had signed a drop")


def test_a_drop_that_names_an_invented_head_never_takes_effect():
    table = stalled()
    tell(table, 0, drop(table, 0, (2,)), drop(table, CHEAT, (2,), head=bytes(32)))
    assert_nobody_named(table.run(), "unfinished")
    assert table.referee.dealer.epoch == 0


def test_a_leaver_can_no_longer_stop_the_game():
    table = stalled()
    last_word = resigned(seat_of(table, CHEAT), table.referee.steps[0].messages[CHEAT], body=b"")
    tell(table, 0, drop(table, 0, (CHEAT,)), drop(table, 2, (CHEAT,)), last_word)
    assert_nobody_named(table.run(), "fair")


def test_a_stayers_message_for_the_cancelled_step_is_no_evidence():
    table = paused("happy", messages.Chance)
    table.absent = {CHEAT}
    cancelled = seat_of(table, 2).speak(table.referee)
    tell(table, 0, drop(table, 0, (CHEAT,)), drop(table, 2, (CHEAT,)))
    assert not table.referee.receive(cancelled)
    assert_nobody_named(table, "unfinished")


def test_a_leaver_that_holds_every_signature_has_the_same_result_as_the_stayers():
    table = paused("happy", messages.Result)
    table.cut = {(CHEAT, 0), (CHEAT, 2)}
    table.run()
    for number in (0, 2):
        table.nodes[number].vote([CHEAT])
    outcomes = [recorded(node.referee) for node in table.run().nodes]
    assert table.referee.steps[-1].leavers == (CHEAT,)
    assert {(each.verdict, each.digest, each.scores) for each in outcomes} == {
        ("fair", outcomes[0].digest, outcomes[0].scores)
    }


def test_an_old_vote_cannot_be_kept_to_cancel_a_later_roll():
    """Seat 1 votes while seat 2 is briefly away. Two draws later, seat 0 signs that drop."""
    table = paused("happy", messages.Chance)
    table.absent = {2}
    table.nodes[1].vote([2])
    table.run()
    table.absent = set()
    table.run(until=lambda: all(node.referee.dealer.draw >= 2 for node in table.nodes))
    table.absent = {0}
    table.run()
    tell(table, 1, seat_of(table, 0).drop(table.referee, (2,)), sender=0)
    referee = table.run().nodes[1].referee
    assert (set(referee.drops), referee.dealer.epoch) == ({0}, 0)
