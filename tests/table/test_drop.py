"""Going on without someone."""

import pytest

from p2pcats.games import GAMES
from p2pcats.table import messages
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record, write_record
from tests.tables import Table


def stalled(game, players, *leavers, when=lambda referee: referee.dealer.tally.moves >= 3):
    table = Table.apart(game, players)
    table.run(until=lambda: when(table.referee))
    table.absent = set(leavers)
    assert not table.run().referee.over
    return table


def vote(table, voters, leavers):
    for voter in voters:
        table.nodes[voter].vote(leavers)
    return table.run()


@pytest.mark.parametrize("game", GAMES)
def test_the_rest_finish_and_the_record_says_who_dropped_whom(game):
    table = vote(stalled(game, 3, 2), [0, 1], [2])
    outcome = Outcome.of(read_record(write_record(table.referee)))
    assert (outcome.verdict, outcome.dropped, outcome.scores[2]) == ("fair", ("Cy",), None)
    assert outcome.winners
    assert "Cy" not in outcome.winners
    assert outcome.departures[0].startswith("Ann and Bo dropped Cy at step")
    assert "not cheating" in outcome.departures[0]


def test_the_leaver_learns_the_same_result_on_coming_back():
    table = vote(stalled("happy", 3, 2), [0, 1], [2])
    table.absent = set()
    assert Outcome.of(table.run().nodes[2].referee) == Outcome.of(table.referee)


def test_every_stayer_must_agree():
    table = vote(stalled("trophy", 4, 3), [0, 1], [3])
    assert table.nodes[2].poll.votes() == {0: (3,), 1: (3,)}
    assert not table.referee.drops
    assert vote(table, [2], [3]).referee.finished


def test_a_vote_can_be_withdrawn():
    table = vote(stalled("trophy", 3, 2), [1], [2])
    vote(vote(table, [1], []), [0], [2])
    table.absent = set()
    assert Outcome.of(table.run().referee).dropped == ()


@pytest.mark.parametrize(("players", "leavers"), [(2, [1]), (3, [1, 2]), (4, [2, 3])])
def test_those_who_stay_must_be_two_and_a_majority(players, leavers):
    stayers = range(players - len(leavers))
    table = vote(stalled("happy", players, *leavers), stayers, leavers)
    assert (table.referee.dealer.epoch, table.referee.over) == (0, False)


def test_two_can_leave_a_table_of_five_together():
    table = vote(stalled("trophy", 5, 1, 4), [0, 2, 3], [1, 4])
    assert Outcome.of(table.referee).dropped == ("Bo", "Ed")


def test_a_withheld_last_signature_changes_no_score():
    table = Table.apart("trophy", 3)
    table.run(until=lambda: table.nodes[2].referee.request.body is messages.Result)
    table.cut = {(2, 0), (2, 1)}
    table.exchange()
    before = Outcome.of(table.run().referee)
    assert (before.verdict, "no signature from Cy" in before.reason) == ("unfinished", True)
    after = Outcome.of(vote(table, [0, 1], [2]).referee)
    assert (after.verdict, after.scores, after.dropped) == ("fair", before.scores, ())
    assert after.digest == Outcome.of(table.nodes[2].referee).digest
