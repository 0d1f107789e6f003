"""Plays one game of a plan, wherever its bots run, and keeps what happened."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

from msgspec import Struct

from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.arena.saved import FORMAT, SavedFault, SavedGame, places
from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.process.driver import Answer
from p2pcats.games import View

#: With the seconds that it took, or None if the bot was not asked.
TimedAnswer: TypeAlias = tuple[Answer, float | None]


class SeatedBot(Protocol):
    """A bot in one game. `greedy` makes any move for which its answer has no index."""

    def start(self) -> TimedAnswer: ...

    def choose(self, view: View[Any], choices: int) -> TimedAnswer:
        """`choices` is the number of legal moves. An index must be below it."""

    def finish(self, view: View[Any]) -> TimedAnswer: ...


class Timing(Struct, array_like=True):
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0

    def add(self, moves: int, seconds: float, slowest: float) -> None:
        self.moves += moves
        self.seconds += seconds
        self.slowest = max(self.slowest, slowest)

    @property
    def mean(self) -> float | None:
        return self.seconds / self.moves if self.moves else None


class GameResult(Struct, tag=True):
    saved: SavedGame
    #: By seat. It is not saved, since no seed fixes it.
    timings: Sequence[Timing] = ()


def play_fixture(plan: Plan, fixture: Fixture, bots: Sequence[SeatedBot]) -> GameResult:
    match = plan.match(fixture)
    times: list[list[float]] = [[] for _ in bots]
    moves: list[str] = []
    by_greedy: list[int] = []
    faults: list[SavedFault] = []
    faulty: set[int] = set()

    def note(seat: int, move: int | None, answer: Answer) -> None:
        if fault := answer.fault:
            detail = "" if seat in faulty else fault.detail
            faults.append(SavedFault(seat, move, fault.summary, detail))
            faulty.add(seat)

    for seat, bot in enumerate(bots):
        note(seat, None, bot.start()[0])
    while not match.over:
        seat, legal = match.turn, match.legal_moves
        answer, seconds = bots[seat].choose(match.view(seat), len(legal))
        if seconds is not None:
            times[seat].append(seconds)
        if answer.index is None:
            by_greedy.append(len(moves) + 1)
            note(seat, len(moves) + 1, answer)
            move = greedy_move(match.view(seat))
        else:
            move = legal[answer.index]
        moves.append(str(move))
        match.push(move)
    for seat, bot in enumerate(bots):
        note(seat, None, bot.finish(match.view(seat))[0])
    saved = SavedGame(
        format=FORMAT,
        number=fixture.number,
        game=plan.game,
        players=[plan.names[bot] for bot in fixture.lineup],
        specs=[plan.specs[bot] for bot in fixture.lineup],
        scores=[score or 0 for score in match.scores],
        places=places(match, faulty if plan.is_league else ()),
        faults=faults,
        moves=moves,
        by_greedy=by_greedy,
        deal=fixture.deal,
        rules=plan.rules.spelled(plan.seats),
    )
    return GameResult(saved, [Timing(len(each), sum(each), max(each, default=0)) for each in times])
