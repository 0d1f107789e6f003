"""Plays one game with every bot in this process, which is what makes the arena quick."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, TypeAlias

from msgspec import Struct

from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.faults import Fault
from p2pcats.bots.plugins.generators import seed_globals
from p2pcats.bots.process import client
from p2pcats.bots.process.driver import Answer, BotDriver
from p2pcats.games import Match, View


class BotCall(Struct, frozen=True, tag=True):
    """A bot is about to be called, for the `count`th time in this game."""

    seat: int
    count: int
    seconds: float


#: By seat, the call that hung or ended its process. From that call on, greedy plays the seat.
Bench: TypeAlias = Mapping[int, tuple[int, Fault]]


class Showing(Struct, array_like=True):
    """How one seat did in one game."""

    bot: int
    score: int = 0
    share: float = 0.0
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    faults: int = 0
    first_fault: Fault | None = None


class GameResult(Struct, tag=True):
    seats: list[Showing]
    #: If asked for, each move's index among the legal ones, with the fault that made it greedy's.
    script: list[tuple[int, str | None]]


def play(
    plan: Plan,
    number: int,
    bench: Bench,
    announce: Callable[[BotCall], None] | None,
    scripted: bool = False,
) -> GameResult:
    """Play a game. With nobody to `announce` calls to, it is being debugged and has no limits."""
    seed_globals(plan.luck(number))
    match, script = plan.match(number), []
    seats = [
        _SeatedBot(plan, number, seat, bot, bench.get(seat), announce)
        for seat, bot in enumerate(plan.lineup(number))
    ]
    while not match.over:
        index, fault = seats[match.turn].choose(match)
        match.push(match.legal_moves[index])
        if scripted:
            script.append((index, fault.summary if fault else None))
    return GameResult([seat.finish(match) for seat in seats], script)


class _SeatedBot:
    def __init__(
        self,
        plan: Plan,
        number: int,
        seat: int,
        bot: int,
        benched: tuple[int, Fault] | None,
        announce: Callable[[BotCall], None] | None,
    ) -> None:
        seed = f"{plan.luck(number)} {seat}"
        self._driver = BotDriver(plan.entrants[bot].config, seed, plan.move_time, not announce)
        self._seat = seat
        self._limit = plan.move_time
        self._benched = benched
        self._announce = announce
        self._calls = 0
        self._showing = Showing(bot)
        self._call(client.LOAD_TIME, self._driver.start)

    def choose(self, match: Match) -> tuple[int, Fault | None]:
        answer, seconds = self._call(self._limit, self._driver.choose, match.view(self._seat))
        if seconds is not None:
            self._showing.moves += 1
            self._showing.seconds += seconds
            self._showing.slowest = max(self._showing.slowest, seconds)
        if answer.index is not None:
            return answer.index, None
        return match.legal_moves.index(greedy_move(match.view(self._seat))), answer.fault

    def finish(self, match: Match) -> Showing:
        self._call(self._limit, self._driver.finish, match.view(self._seat))
        self._showing.score = match.scores[self._seat] or 0
        if self._seat in match.winners:
            self._showing.share = 1 / len(match.winners)
        return self._showing

    def _call(
        self, limit: float, method: Callable[..., Answer], *views: View[Any]
    ) -> tuple[Answer, float | None]:
        self._calls += 1
        if self._benched and self._calls >= self._benched[0]:
            answer, seconds = Answer(fault=self._benched[1]), None
        else:
            if self._announce:
                self._announce(BotCall(self._seat, self._calls, limit))
            began = perf_counter()
            answer = method(*views)
            seconds = perf_counter() - began
            if self._announce and seconds > limit:
                # Treated as a hang, so that it does not matter whether the kill came first.
                self._benched = self._calls, Fault(client.late(limit))
                answer = Answer(fault=self._benched[1])
        if answer.fault:
            self._showing.faults += 1
            self._showing.first_fault = self._showing.first_fault or answer.fault
        return answer, seconds
