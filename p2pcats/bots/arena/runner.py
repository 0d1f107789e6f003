"""Plays the arena's games in processes of their own, and carries on when a bot hangs or ends one.

Announcing every call to a bot would slow good bots down, so at first a process only shows
signs of life. Once one has been lost, they announce every call. The next loss then names a seat
and a call, and that game is played again with greedy taking over from there.
"""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, Self

from p2pcats.bots.arena.game_loop import GameResult
from p2pcats.bots.arena.in_process import BotCall, FatalCalls, play_in_process
from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.debugging import prints_to_stderr
from p2pcats.bots.faults import Fault
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer, prepared
from p2pcats.bots.process.pool import ProcessPool
from p2pcats.bots.process.server import BotServer
from p2pcats.errors import Problem

_HEARTBEAT = 0.2
_MAX_UNEXPLAINED = 3
_REPORT: Any = BotCall | GameResult


class Runner:
    """Each thread that plays gets a process. With `debug`, games are played in this one."""

    local_batch_seconds: ClassVar[float] = 0.3
    cluster_batch_seconds: ClassVar[float] = 5.0
    log_name: ClassVar[str] = "arena.log"

    def __init__(self, plan: Plan, log: Path, debug: bool = False) -> None:
        self._plan = plan
        self._log = log
        self._debug = debug
        self._pool = ProcessPool()
        self._announce_all = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def play(self, fixtures: Sequence[Fixture]) -> list[GameResult]:
        if self._debug:
            with prints_to_stderr():
                return [play_in_process(self._plan, fixture, {}, None) for fixture in fixtures]
        results: list[GameResult] = []
        fatal: dict[int, tuple[int, Fault]] = {}  # for the first game that has no result
        unexplained = 0
        while len(results) < len(fixtures):
            call, announce_all = None, self._announce_all
            process, is_new = self._pool.take(0, partial(BotProcess, self._log))
            try:
                if is_new:
                    process.ask(Answer, client.LOAD_TIME, _load, self._plan)
                job = self._plan, fixtures[len(results) :], fatal, announce_all
                process.send(self._timeout(None), _play_games, *job)
                while len(results) < len(fixtures):
                    report = process.receive(_REPORT, self._timeout(call))
                    if isinstance(report, GameResult):
                        results.append(report)
                        call, fatal, unexplained = None, {}, 0
                    elif announce_all:
                        call = report
            except Lost as lost:
                self._announce_all = True
                if call:
                    summary = client.late(call.seconds) if lost.hung else lost.fault.summary
                    fatal[call.seat] = call.count, Fault(summary, lost.fault.detail)
                elif (unexplained := unexplained + 1) > _MAX_UNEXPLAINED:
                    raise Problem(f"the bots' process keeps failing by itself: it {lost}") from None
            finally:
                self._pool.give_back(0, process)
        return results

    def close(self) -> None:
        self._pool.close()

    def _timeout(self, call: BotCall | None) -> float:
        return call.seconds + _HEARTBEAT / 2 if call else self._plan.move_time + 5 * _HEARTBEAT


def _load(server: BotServer, plan: Plan) -> Answer:
    for entrant in plan.entrants:
        prepared(entrant.config)
    return Answer()


def _play_games(
    server: BotServer,
    plan: Plan,
    fixtures: Sequence[Fixture],
    fatal: FatalCalls,
    announce_all: bool,
) -> GameResult:
    last = -math.inf

    def announce(call: BotCall) -> None:
        nonlocal last
        if announce_all:
            server.watch(call.seconds)
        if announce_all or monotonic() - last > _HEARTBEAT:
            server.send(call)
            last = monotonic()

    for fixture in fixtures[:-1]:
        server.send(play_in_process(plan, fixture, fatal, announce))
        fatal = {}
    return play_in_process(plan, fixtures[-1], fatal, announce)
