"""Several records of one table, checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from p2pcats.errors import Problem
from p2pcats.table.conflict import Conflict, ConflictFinder
from p2pcats.table.outcome import Outcome, accusation
from p2pcats.table.referee import Referee
from p2pcats.text import listed


@dataclass(frozen=True)
class Comparison:
    relation: Literal["agree", "continues", "conflict"]
    sentences: tuple[str, ...]
    #: The record that tells the most: one that proves a cheat, or else the one that goes furthest.
    fullest: str
    #: What they prove together.
    outcome: Outcome


def compare(records: Mapping[str, Referee]) -> Comparison:
    """Compare checked records, each under the name that the sentences should give it."""
    first, *others = records
    for other in others:
        if records[other].terms.id != records[first].terms.id:
            raise Problem(f"{first} and {other} are records of different games. Verify each alone.")
    furthest = max(records, key=lambda name: _progress(records[name]))
    fullest = next((name for name, referee in records.items() if referee.blame), furthest)
    outcome = Outcome.of(records[fullest])

    held = {frozenset(message.id for message in referee.since(0)) for referee in records.values()}
    if len(held) > 1 and (found := _find_conflict(records)):
        conflict, holders = found
        reason = accusation(records[furthest], conflict.seat, conflict.reason)
        outcome = outcome.blaming(records[furthest], conflict.seat, reason)
        sentence = f"{listed(holders)} tell two stories, which one player's signatures prove."
        return Comparison("conflict", (sentence,), fullest, outcome)

    longest = records[furthest]
    behind = [name for name in records if _progress(records[name]) < _progress(longest)]
    if not behind:
        return Comparison("agree", (f"{listed([*records])} agree.",), fullest, outcome)
    sentences = tuple(
        f"{furthest} continues {name}."
        if records[name].heads[-1] in longest.heads
        else f"{furthest} continues {name}, after a drop that cancelled the end of {name}."
        for name in behind
    )
    return Comparison("continues", sentences, fullest, outcome)


def _progress(referee: Referee) -> tuple[int, int]:
    """Where nobody told two stories, logs that are equal in this hold the same game."""
    return referee.dealer.epoch + referee.finished * len(referee.terms.players), len(referee.steps)


def _find_conflict(records: Mapping[str, Referee]) -> tuple[Conflict, list[str]] | None:
    """A conflict between two records, with their names."""
    finders: dict[str, ConflictFinder] = {}
    for name, referee in records.items():
        for earlier, finder in finders.items():
            for message in referee.since(0):
                if conflict := finder.find(message):
                    return conflict, [earlier, name]
        finders[name] = ConflictFinder(referee.terms)
        for message in referee.since(0):
            finders[name].add(message)
    return None
