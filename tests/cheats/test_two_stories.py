"""A cheat keeps two honest laptops apart, and plays a different game with each."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from p2pcats.errors import Problem
from p2pcats.table import messages
from p2pcats.table.comparison import compare
from p2pcats.table.conflict import ConflictFinder
from p2pcats.table.messages import Drop, Message, Signed
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome, two_stories
from p2pcats.table.record import read_record, write_record
from p2pcats.table.repair import QUIET_TICKS, RECENT, Peer
from tests.cheats.dishonest import paused, recorded, resigned, restarted, seat_of, tell, two_games
from tests.tables import Table, link

ANN, BO, CY, TWIN = range(4)
SAMPLES = Path(__file__).parents[2] / "protocol/samples"


def meet(table):
    """Ann and Bo are in touch again for a few seconds, remembering nothing of each other."""
    table.nodes[ANN].peers[link(BO)], table.nodes[BO].peers[link(ANN)] = Peer(), Peer()
    table.cut -= {(ANN, BO), (BO, ANN)}
    for _ in range(3):
        for node in table.nodes:
            node.tick()
        for _ in range(6):
            table.exchange()
    return table.nodes[:CY]


@pytest.mark.parametrize("steps", [3, RECENT + 2])
def test_the_cheat_is_named_when_the_two_laptops_meet_in_play(steps):
    for node in meet(two_games(steps)):
        assert recorded(node.referee).culprit == "Cy"


class FirstReleasePeer(Peer):
    """It neither looks for where the logs parted nor passes on a conflict."""

    def _continued_search(self, *_):
        return None

    def _proof(self, *_):
        return []


@pytest.mark.parametrize("lead", [0, RECENT + 2], ids=["level", "the older one is far ahead"])
def test_one_newer_laptop_is_enough_to_name_the_cheat_on_both(lead):
    table = two_games(RECENT + 2)
    ann, bo = table.nodes[:CY]
    table.absent = {ANN, CY}
    table.run(until=lambda: len(bo.referee.steps) >= len(ann.referee.steps) + lead)
    bo.peers[link(ANN)] = FirstReleasePeer()
    table.cut -= {(ANN, BO), (BO, ANN)}
    table.absent = {CY, TWIN}
    for _ in range(QUIET_TICKS + 1 if lead else 0):
        table.exchange()
        ann.tick()
        bo.tick()
    for _ in range(8):
        table.exchange()
    assert [Outcome.of(node.referee).culprit for node in (ann, bo)] == ["Cy", "Cy"]


def test_after_both_games_have_ended_the_results_stand_and_the_cheat_is_exposed_for_good():
    table = two_games()
    for node in [*meet(table), restarted(table, ANN)]:
        assert Outcome.of(node.referee).verdict == "fair"
        assert two_stories(table.terms, node.conflict).startswith(table.terms.identify(CY))


def test_a_peer_that_is_far_behind_gets_the_same_result_and_then_the_conflict():
    table = two_games()
    ann, _ = meet(table)
    late = Node(table.terms, [], lambda _: None)
    table.nodes.append(late)
    ann.peers, late.peers = {link(4): Peer()}, {link(ANN): Peer()}
    table.absent = {BO, CY, TWIN}
    for _ in range(12):
        ann.tick()
        table.exchange()
    assert (Outcome.of(late.referee), late.conflict.seat) == (Outcome.of(ann.referee), CY)


def test_a_laptop_that_was_dropped_long_ago_blames_nobody_and_catches_up():
    table = paused("happy", messages.Commit)
    table.cut = {(CY, ANN), (CY, BO)}
    table.run().absent = {CY}
    assert len(table.nodes[CY].referee.steps) > len(table.referee.steps)
    for node in table.nodes[:CY]:
        node.vote([CY])
    cancelled = read_record(write_record(table.nodes[CY].referee))
    together = compare({"A": table.run().referee, "B": cancelled})
    assert together.sentences == ("A continues B, after a drop that cancelled the end of B.",)

    table.absent, table.cut = set(), set()
    for node in table.nodes:
        node.peers = {key: Peer() for key in node.peers}
    assert Outcome.of(table.run().nodes[CY].referee) == Outcome.of(table.referee)
    assert not any(node.conflict for node in table.nodes)
    assert {peer.status.done for peer in table.nodes[ANN].peers.values()} == {True}


# Offline, with `verify A B`.


def sample(name):
    return read_record((SAMPLES / f"{name}.p2pcats").read_bytes())


def test_two_fair_records_with_different_results_name_the_cheat_together():
    ann, bo = sample("stories-ann"), sample("stories-bo")
    assert [Outcome.of(referee).verdict for referee in (ann, bo)] == ["fair", "fair"]
    together = compare({"A": ann, "B": bo})
    assert (together.relation, together.outcome.verdict) == ("conflict", "cheated")
    assert (together.outcome.culprit_seat, together.outcome.winners) == (CY, ())


def test_honest_records_agree_or_one_continues_the_other():
    early, whole = paused("trophy", messages.Result).referee, paused("trophy", messages.Result)
    closed = paused("trophy", messages.Result)
    tell(closed, ANN, *(seat_of(closed, n).drop(closed.referee, (CY,)) for n in (ANN, BO)))
    assert compare({"A": whole.run().referee, "B": closed.referee}).sentences == ("A and B agree.",)
    together = compare({"A": early, "B": whole.referee, "C": closed.referee})
    assert (together.sentences, together.outcome.verdict) == (("B continues A.",), "fair")


def test_records_of_different_games_are_not_compared():
    tables = [Table.apart("happy", 2, seed) for seed in range(2)]
    with pytest.raises(Problem, match="A and B are records of different games"):
        compare({"A": tables[0].referee, "B": tables[1].referee})


def test_a_record_with_half_of_its_evidence_deleted_is_exposed_by_any_whole_copy():
    table = paused("trophy", messages.Result)
    referee, ann = table.referee, seat_of(table, ANN)
    rival = ann.drop(referee, (BO,))
    closing = [seat_of(table, BO).drop(referee, (CY,)), ann.drop(referee, (CY,))]
    tell(table, BO, rival, *closing)
    tell(table, CY, *closing)
    whole, edited = (table.nodes[node].referee for node in (BO, CY))
    assert [recorded(each).verdict for each in (whole, edited)] == ["cheated", "fair"]
    together = compare({"edited": edited, "whole": whole})
    assert (together.relation, together.outcome.culprit) == ("conflict", "Ann")


def test_a_majority_that_afterwards_signs_an_early_drop_is_named():
    early = paused("trophy", messages.Chance)
    tell(early, ANN, *(seat_of(early, n).drop(early.referee, (CY,)) for n in (ANN, BO)))
    played = paused("trophy", messages.PlayedMove).referee
    for records in ({"A": early.referee, "B": played}, {"A": played, "B": early.referee}):
        outcome = compare(records).outcome
        assert outcome.culprit == "Ann"
        assert "also played on" in outcome.reason


# Nobody can be framed with it.


def test_only_a_seats_own_signatures_for_this_table_make_a_conflict():
    table = paused("happy", messages.Chance)
    ann, referee = seat_of(table, ANN), table.referee
    said, drop = ann.speak(referee), ann.drop(referee, (CY,))
    other = resigned(ann, said, body=b"")
    harmless = [
        said,
        drop,  # signed after speaking, at the same step
        Message.read(Signed(bytes(64) + other.signed.payload).raw),
        resigned(seat_of(table, BO), other),
        resigned(ann, other, table=bytes(32)),
        resigned(ann, drop, body=b""),
        resigned(ann, ann.sign(referee, replace(drop.body(Drop), steps=0)), epoch=1),
    ]
    finder = ConflictFinder(table.terms)
    finder.add(said)
    assert not any(map(finder.find, harmless))
    assert finder.find(other).seat == ANN

    finder = ConflictFinder(table.terms)
    finder.add(drop)
    assert not finder.find(said)
    assert finder.find(resigned(ann, said, step=said.step + 1))
