"""Shares the games among this machine's cores or a Dask cluster, and yields outcomes in order."""

import os
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import LifoQueue
from time import perf_counter
from typing import Any, TypeAlias

from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.play import GameResult
from p2pcats.bots.arena.runner import Runner
from p2pcats.errors import Problem
from p2pcats.text import clean

Outcomes: TypeAlias = Generator[GameResult, None, None]
#: Outcomes, and the seconds that they took.
_Batch: TypeAlias = tuple[list[GameResult], float]

_LOCAL_BATCH_SECONDS = 0.3
# Longer, because each of these batches starts a process.
_CLUSTER_BATCH_SECONDS = 5.0
_MAX_BATCH = 2000


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def in_process(plan: Plan, games: int, log: Path) -> Outcomes:
    runner = Runner(plan, log, debug=True)
    for number in range(games):
        yield from runner.play(range(number, number + 1))


def on_cores(plan: Plan, games: int, jobs: int, log: Path) -> Outcomes:
    idle: LifoQueue[Runner] = LifoQueue()

    def play(numbers: range) -> _Batch:
        runner = idle.get()
        try:
            return _timed(runner, numbers)
        finally:
            idle.put(runner)

    # The runners close first, which frees the threads that the pool then waits for.
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as runners:
        for _ in range(jobs):
            idle.put(runners.enter_context(Runner(plan, log)))
        yield from _in_order(lambda ns: threads.submit(play, ns), games, jobs, _LOCAL_BATCH_SECONDS)


def on_cluster(plan: Plan, games: int, address: str) -> Outcomes:
    try:
        import distributed
    except ImportError:
        raise Problem("--cluster needs Dask: install p2pcats with its [cluster] extra") from None
    connect: Any = distributed.Client
    try:
        with connect(address, timeout=10, set_as_default=False) as client:
            threads = sum(client.nthreads().values())
            if not threads:
                raise Problem(f"the Dask scheduler at {address} has no workers")
            submit = partial(client.submit, _play_on_worker, plan, pure=False)
            yield from _in_order(submit, games, threads, _CLUSTER_BATCH_SECONDS)
    except Problem:
        raise
    except Exception as error:  # Dask passes on whatever went wrong on any of its machines
        raise Problem(
            f"the Dask cluster at {address} failed: {clean(str(error) or repr(error))}\n"
            "Its scheduler must be running, and it and its workers need this version of p2pcats."
        ) from None


def _play_on_worker(plan: Plan, numbers: range) -> _Batch:
    from distributed import get_worker

    with Runner(plan, Path(get_worker().local_directory, "p2pcats-arena.log")) as runner:
        return _timed(runner, numbers)


def _timed(runner: Runner, numbers: range) -> _Batch:
    began = perf_counter()
    return runner.play(numbers), perf_counter() - began


def _in_order(
    submit: Callable[[range], "Future[_Batch]"], games: int, jobs: int, seconds: float
) -> Outcomes:
    """Keep a few batches of about `seconds` each in flight, so that memory stays flat."""
    pending: deque[Future[_Batch]] = deque()
    start, size = 0, 1
    while pending or start < games:
        while start < games and len(pending) < 3 * jobs:
            stop = start + min(size, (games - start - 1) // jobs + 1)
            pending.append(submit(range(start, stop)))
            start = stop
        outcomes, took = pending.popleft().result()
        size = max(1, min(int(len(outcomes) * seconds / max(took, 1e-3)), _MAX_BATCH))
        yield from outcomes
