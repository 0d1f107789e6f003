"""Shares the games among this machine's cores or a Dask cluster, and yields results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any, ClassVar, Protocol, TypeAlias

from p2pcats.bots.arena.game_loop import GameResult
from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.process.pool import allow_many_processes
from p2pcats.bots.process.waiting import result_of
from p2pcats.errors import Problem
from p2pcats.text import clean

Results: TypeAlias = Generator[GameResult, None, None]
#: Results, and the seconds that they took.
_Batch: TypeAlias = tuple[list[GameResult], float]

_MAX_BATCH = 2000
# A slow game holds up those after it once each job is this many games, or three batches, ahead.
_GAMES_AHEAD = 32


class GameRunner(Protocol):
    """Plays a plan's games for any number of threads. `close` frees them all."""

    local_batch_seconds: ClassVar[float]
    #: Longer, because each of these batches starts its own processes.
    cluster_batch_seconds: ClassVar[float]
    log_name: ClassVar[str]

    def __init__(self, plan: Any, log: Path) -> None: ...

    def play(self, fixtures: Sequence[Fixture]) -> list[GameResult]: ...

    def close(self) -> None: ...


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def on_this_thread(runner: GameRunner, fixtures: Iterator[Fixture], games: int) -> Results:
    with closing(runner):
        for fixture in islice(fixtures, games):
            yield from runner.play([fixture])


def on_cores(runner: GameRunner, fixtures: Iterator[Fixture], games: int, jobs: int) -> Results:
    # The runner closes first, which frees the threads that the pool then waits for.
    with ThreadPoolExecutor(jobs) as threads, closing(runner):
        submit = partial(threads.submit, partial(_timed, runner))
        yield from _in_order(submit, fixtures, games, jobs, runner.local_batch_seconds)


def on_cluster(
    kind: type[GameRunner], plan: Plan, fixtures: Iterator[Fixture], games: int, address: str
) -> Results:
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
            # The plan holds the bots' files, so it is sent once and not with each batch.
            sent = client.scatter(plan, broadcast=True, hash=False)
            submit = partial(client.submit, _play_on_worker, kind, sent, pure=False)
            yield from _in_order(submit, fixtures, games, threads, kind.cluster_batch_seconds)
    except Problem:
        raise
    except Exception as error:  # Dask passes on whatever went wrong on any of its machines
        raise Problem(
            f"the Dask cluster at {address} failed: {clean(str(error) or repr(error))}\n"
            "Its scheduler must be running, and it and its workers need this version of p2pcats."
        ) from None


def _play_on_worker(kind: type[GameRunner], plan: Plan, fixtures: Sequence[Fixture]) -> _Batch:
    from distributed import get_worker

    allow_many_processes()
    log = Path(get_worker().local_directory, f"p2pcats-{kind.log_name}")
    with closing(kind(plan, log)) as runner:
        return _timed(runner, fixtures)


def _timed(runner: GameRunner, fixtures: Sequence[Fixture]) -> _Batch:
    began = perf_counter()
    return runner.play(fixtures), perf_counter() - began


def _in_order(
    submit: Callable[[list[Fixture]], "Future[_Batch]"],
    fixtures: Iterator[Fixture],
    games: int,
    jobs: int,
    seconds: float,
) -> Results:
    """Keep a few batches of about `seconds` each in flight, so that memory stays flat."""
    pending: deque[Future[_Batch]] = deque()
    size, ahead = 1, 3 if seconds else _GAMES_AHEAD
    while pending or games:
        while games and len(pending) < ahead * jobs:
            batch = list(islice(fixtures, min(size, (games - 1) // jobs + 1)))
            pending.append(submit(batch))
            games -= len(batch)
        results, took = result_of(pending.popleft())
        size = max(1, min(int(len(results) * seconds / max(took, 1e-3)), _MAX_BATCH))
        yield from results
