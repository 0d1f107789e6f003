"""What a laptop may sign after a restart, and after its disk has lost something."""

import pytest

from p2pcats.table import messages
from p2pcats.table.catch_up import RELAY_TICKS
from p2pcats.table.repair import Sync, status_of
from tests.cheats.dishonest import paused, recorded, restarted, seat_of
from tests.tables import Table, link, make_seats

ANN, BO, CY = range(3)


def forgotten_move(lost):
    """Ann's move reached only Bo, who is away, and is no longer on her disk."""
    table = paused("trophy", messages.PlayedMove, starter=ANN)
    saved, ann = len(table.disks[ANN]), table.nodes[ANN]
    ann.choose(ANN, seat_of(table, ANN).view(ann.referee).legal_moves[1])
    table.absent = {CY}
    table.exchange()
    del table.disks[ANN][saved:]
    table.absent = {BO}
    return table, restarted(table, ANN, lost=lost)


@pytest.mark.parametrize("lost", [False, True])
def test_neither_a_spectator_nor_one_other_laptop_ends_the_wait(lost):
    table, ann = forgotten_move(lost)
    ann.receive(link(7), Sync(status_of(ann.referee, []), (), ()))
    assert ann.unheard == (BO, CY)
    del ann.peers[link(7)]
    table.run()
    assert (ann.unheard, ann.choosing()) == ((BO,), [])
    table.absent = set()
    assert recorded(table.run().referee).verdict == "fair"


@pytest.mark.parametrize("absent", [set(), {CY}], ids=["in a whole step", "in the next step"])
def test_a_laptop_is_not_heard_until_what_it_holds_has_arrived(absent):
    table = paused("trophy", messages.Chance)
    before, table.absent = list(table.disks[ANN]), absent
    table.run(until=lambda: len(table.nodes[BO].referee.steps) > 1)
    assert bool(table.nodes[BO].referee.pending) == bool(absent)
    table.disks[ANN][:] = before
    ann = restarted(table, ANN, lost=True)
    ann.receive(link(BO), Sync(status_of(table.nodes[BO].referee, []), (), ()))
    assert ann.unheard == (BO, CY)


def test_after_a_loss_no_vote_relay_or_second_restart_ends_the_wait():
    table, _ = forgotten_move(lost=True)
    table.run()
    ann = restarted(table, ANN)
    table.run()
    for _ in range(2 * RELAY_TICKS):
        ann.tick(in_touch=[BO, CY])
    for node in (ann, table.nodes[CY]):
        node.vote([BO])
    table.run()
    assert (ann.unheard, ann.may_vote([BO]), ann.poll.votes()) == ((BO,), False, {CY: (BO,)})

    table.absent = set()
    table.run(until=lambda: not ann.unheard).exchange()
    assert restarted(table, ANN).may_vote([BO])


def test_a_whole_journal_can_vote_with_nobody_in_reach():
    terms, seats = make_seats("trophy", 3, laptops=(0, 0, 1))
    table = Table(terms, [seats[:CY], seats[CY:]])
    table.run(until=lambda: table.referee.request.body is messages.PlayedMove).exchange()
    table.absent = {1}
    restarted(table, 0).vote([CY])
    assert recorded(table.run().referee).dropped == ("Cy",)


def test_a_vote_does_not_excuse_hearing_from_those_who_stay():
    table = paused("trophy", messages.PlayedMove)
    ann = restarted(table, ANN)
    ann.vote([CY])
    table.nodes[BO].vote([CY])
    ballots = tuple(table.nodes[BO].poll.ballots().values())
    ann.receive(link(7), Sync(status_of(ann.referee, []), (), ballots))
    assert ann.poll.decided(ANN) == (CY,)
    assert not ann.advance()


def test_a_laptop_behind_a_firewall_counts_once_it_has_been_relayed_for_a_while():
    table = paused("trophy", messages.PlayedMove)
    table.cut = {(ANN, CY), (CY, ANN)}
    ann = restarted(table, ANN)
    for _ in range(RELAY_TICKS):
        ann.tick(in_touch=[BO, CY])
    assert ann.unheard == (BO, CY)
    table.run()
    for in_touch in [[CY]] * (RELAY_TICKS - 1) + [[]] + [[CY]] * RELAY_TICKS:
        assert ann.unheard == (CY,)
        ann.tick(in_touch)
    assert ann.unheard == ()
