"""Deals a tournament's games in this process, and asks each entry's own process for its moves.

An entry is sent its code and options, a seed for its own choices, and its seat's views. Nothing
that it sends back is trusted.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, ClassVar

from msgspec.structs import replace

from p2pcats.bots.arena.game_loop import GameResult, TimedAnswer, play_fixture
from p2pcats.bots.arena.plan import Fixture
from p2pcats.bots.faults import BadBot, Fault, printable
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer
from p2pcats.bots.process.pool import ProcessPool
from p2pcats.bots.process.server import BotServer
from p2pcats.bots.tournament.entries import Entry
from p2pcats.bots.tournament.plan import TournamentPlan, derived_seed
from p2pcats.bots.tournament.workspace import Workspace
from p2pcats.games import View
from p2pcats.text import clean

# An entry that is busy in another game for longer than this gets a further process.
_WAIT_FOR_PROCESS = 1.0


class TournamentRunner:
    #: Games are handed out singly, as one may take a thousand times as long as the last.
    local_batch_seconds: ClassVar[float] = 0.0
    cluster_batch_seconds: ClassVar[float] = 30.0
    log_name: ClassVar[str] = "tournament"

    def __init__(self, plan: TournamentPlan, log: Path) -> None:
        """`log` is a folder, with a file for each entry."""
        self._plan = plan
        self._logs = log
        self._pool = ProcessPool()
        self._workspaces: dict[int, Workspace] = {}
        self._unpacking = threading.Lock()

    def play(self, fixtures: Sequence[Fixture]) -> list[GameResult]:
        return [self._play(fixture) for fixture in fixtures]

    def close(self) -> None:
        self._pool.close()
        with self._unpacking:
            for workspace in self._workspaces.values():
                workspace.close()

    def _play(self, fixture: Fixture) -> GameResult:
        plan, seated = self._plan, {}
        with ExitStack() as taken:
            # In one order, so that two games never wait for each other.
            for bot in sorted(fixture.lineup):
                entry, workspace = plan.bots[bot], self._workspace(bot)
                start = partial(
                    workspace.start_process, self._logs / entry.log_name, plan.move_time
                )
                process, _ = self._pool.take(bot, start, _WAIT_FOR_PROCESS)
                taken.callback(self._pool.give_back, bot, process)
                seed = derived_seed(fixture.luck, fixture.lineup.index(bot))
                seated[bot] = _SeatedEntry(entry, workspace, process, seed, plan.move_time)
            return play_fixture(plan, fixture, [seated[bot] for bot in fixture.lineup])

    def _workspace(self, bot: int) -> Workspace:
        with self._unpacking:
            self._pool.check_open()
            if bot not in self._workspaces:
                entry = self._plan.bots[bot]
                self._workspaces[bot] = Workspace(entry.config.source, entry.files)
            return self._workspaces[bot]


class _SeatedEntry:
    """After its first fault it has forfeited, and is asked nothing more in this game."""

    def __init__(
        self, entry: Entry, workspace: Workspace, process: BotProcess, seed: str, move_time: float
    ) -> None:
        self._config = replace(entry.config, source=workspace.source)
        self._workspace = workspace
        self._process = process
        self._seed = seed
        self._move_time = move_time
        self._forfeited = False

    def start(self) -> TimedAnswer:
        arguments = self._config, self._seed, self._move_time
        return self._ask(client.LOAD_TIME, BotServer.seat, *arguments)

    def choose(self, view: View[Any], choices: int) -> TimedAnswer:
        answer, seconds = self._ask(self._move_time, BotServer.choose, view)
        if not self._forfeited and answer.index not in range(choices):
            answer = self._forfeit(Fault("answered with no legal move"))
        return answer, seconds

    def finish(self, view: View[Any]) -> TimedAnswer:
        return self._ask(self._move_time, BotServer.finish, view)

    def _ask(self, limit: float, request: Callable[..., Answer], *arguments: object) -> TimedAnswer:
        if self._forfeited:
            return Answer(), None
        began = perf_counter()
        try:
            answer = self._process.ask(Answer, limit, request, *arguments)
        except Lost as lost:
            answer = Answer(fault=lost.fault)
        except BadBot as problem:
            answer = Answer(fault=Fault(str(problem).removeprefix(self._config.name)))
        seconds = perf_counter() - began
        return self._forfeit(answer.fault) if answer.fault else answer, seconds

    def _forfeit(self, fault: Fault) -> Answer:
        self._forfeited = True
        summary, detail = map(self._workspace.with_original_paths, (fault.summary, fault.detail))
        return Answer(fault=Fault(clean(summary), printable(detail)))
