"""Plays a game with every bot in this process, which is what makes the arena quick."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, TypeAlias

from msgspec import Struct

from p2pcats.bots.arena.game_loop import GameResult, TimedAnswer, play_fixture
from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.faults import Fault
from p2pcats.bots.plugins.generators import seed_globals
from p2pcats.bots.process import client
from p2pcats.bots.process.driver import Answer, BotDriver
from p2pcats.games import View


class BotCall(Struct, frozen=True, tag=True):
    """A bot is about to be called, for the `count`th time in this game."""

    seat: int
    count: int
    seconds: float


#: By seat, the call that hung or ended its process. From that call on, greedy plays the seat.
FatalCalls: TypeAlias = Mapping[int, tuple[int, Fault]]


def play_in_process(
    plan: Plan, fixture: Fixture, fatal: FatalCalls, announce: Callable[[BotCall], None] | None
) -> GameResult:
    """With nobody to `announce` calls to, the game is being debugged and has no time limits."""
    seed_globals(fixture.luck)
    bots = [_LocalBot(plan, fixture, seat, fatal.get(seat), announce) for seat in range(plan.seats)]
    return play_fixture(plan, fixture, bots)


class _LocalBot:
    def __init__(
        self,
        plan: Plan,
        fixture: Fixture,
        seat: int,
        fatal: tuple[int, Fault] | None,
        announce: Callable[[BotCall], None] | None,
    ) -> None:
        config = plan.entrants[fixture.lineup[seat]].config
        self._driver = BotDriver(config, f"{fixture.luck} {seat}", plan.move_time, not announce)
        self._seat = seat
        self._limit = plan.move_time
        self._fatal = fatal
        self._announce = announce
        self._calls = 0

    def start(self) -> TimedAnswer:
        return self._call(client.LOAD_TIME, self._driver.start)

    def choose(self, view: View[Any], choices: int) -> TimedAnswer:
        return self._call(self._limit, self._driver.choose, view)

    def finish(self, view: View[Any]) -> TimedAnswer:
        return self._call(self._limit, self._driver.finish, view)

    def _call(self, limit: float, method: Callable[..., Answer], *views: View[Any]) -> TimedAnswer:
        self._calls += 1
        if self._fatal and self._calls >= self._fatal[0]:
            return Answer(fault=self._fatal[1]), None
        if self._announce:
            self._announce(BotCall(self._seat, self._calls, limit))
        began = perf_counter()
        answer = method(*views)
        seconds = perf_counter() - began
        if self._announce and seconds > limit:
            # Treated as a hang, so that it does not matter whether the kill came first.
            self._fatal = self._calls, Fault(client.late(limit))
            answer = Answer(fault=self._fatal[1])
        return answer, seconds
