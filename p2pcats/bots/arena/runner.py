"""Plays games in a process of their own, and carries on when a bot hangs or ends it.

Announcing every call to a bot would slow good bots down, so at first the process only shows
signs of life. Once it has been lost, it announces every call. The next loss then names a seat and
a call, and that game is played again with greedy taking over from there.
"""

import math
import threading
from pathlib import Path
from time import monotonic
from typing import Any, Self

from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.play import Bench, BotCall, GameResult, play
from p2pcats.bots.debugging import prints_to_stderr
from p2pcats.bots.faults import Fault
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer, prepared
from p2pcats.bots.process.server import BotServer
from p2pcats.errors import Problem

_PULSE = 0.2
_MAX_UNEXPLAINED = 3
_REPORT: Any = BotCall | GameResult


class Runner:
    """One thread plays; any thread may `close`. With `debug`, games are played in this process."""

    def __init__(self, plan: Plan, log: Path, debug: bool = False) -> None:
        self._plan = plan
        self._log = log
        self._debug = debug
        self._worker: BotProcess | None = None
        self._careful = False
        self._closed = False
        self._spawning = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def play(self, numbers: range, scripted: bool = False) -> list[GameResult]:
        if self._debug:
            with prints_to_stderr():
                return [play(self._plan, number, {}, None, scripted) for number in numbers]
        outcomes: list[GameResult] = []
        bench: dict[int, tuple[int, Fault]] = {}  # for the first game that has no outcome
        unexplained = 0
        while len(outcomes) < len(numbers):
            call = None
            try:
                process = self._worker or self._spawn()
                job = self._plan, numbers[len(outcomes) :], bench, self._careful, scripted
                process.send(self._patience(None), _play_games, *job)
                while len(outcomes) < len(numbers):
                    report = process.receive(_REPORT, self._patience(call))
                    if isinstance(report, GameResult):
                        outcomes.append(report)
                        call, bench, unexplained = None, {}, 0
                    elif self._careful:
                        call = report
            except Lost as lost:
                self._worker, self._careful = None, True
                if call:
                    summary = client.late(call.seconds) if lost.hung else lost.fault.summary
                    bench[call.seat] = call.count, Fault(summary, lost.fault.detail)
                elif (unexplained := unexplained + 1) > _MAX_UNEXPLAINED:
                    raise Problem(f"the bots' process keeps failing by itself: it {lost}") from None
        return outcomes

    def close(self) -> None:
        with self._spawning:
            self._closed = True
            if self._worker:
                self._worker.close()

    def _patience(self, call: BotCall | None) -> float:
        return call.seconds + _PULSE / 2 if call else self._plan.move_time + 5 * _PULSE

    def _spawn(self) -> BotProcess:
        with self._spawning:
            if self._closed:
                raise Problem("the arena was stopped")
            self._worker = process = BotProcess(self._log)
        process.ask(Answer, client.LOAD_TIME, _load, self._plan)
        return process


def _load(child: BotServer, plan: Plan) -> Answer:
    for entrant in plan.entrants:
        prepared(entrant.config)
    return Answer()


def _play_games(
    child: BotServer, plan: Plan, numbers: range, bench: Bench, careful: bool, scripted: bool
) -> GameResult:
    last = -math.inf

    def announce(call: BotCall) -> None:
        nonlocal last
        if careful:
            child.watch(call.seconds)
        if careful or monotonic() - last > _PULSE:
            child.send(call)
            last = monotonic()

    for number in numbers[:-1]:
        child.send(play(plan, number, bench, announce, scripted))
        bench = {}
    return play(plan, numbers[-1], bench, announce, scripted)
