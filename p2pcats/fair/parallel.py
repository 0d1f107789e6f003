"""Runs independent pieces of arithmetic on every core. libsodium releases the GIL, so threads do.

A call returns only when all its work has ended, and gives what a plain loop would have given.
The caller works too and never waits for a thread that has not started, so calls may nest.
"""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# It starts its threads only as they are needed.
_POOL = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="arithmetic")


def parallel_map(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """[function(item) for item in items]. If any raise, the earliest item's exception is raised."""
    extra_threads = min(CORES, len(items)) - 1
    if extra_threads < 1:
        return [function(item) for item in items]
    waiting = deque(enumerate(items))
    results: dict[int, R] = {}
    errors: dict[int, Exception] = {}

    def work() -> None:
        while not errors:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[index] = function(item)
            except Exception as error:
                errors[index] = error

    futures = [_POOL.submit(work) for _ in range(extra_threads)]
    work()
    for future in futures:
        _join(future)
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(len(items))]


def alongside(work: Callable[[], R], optional: Callable[[], None] | None) -> R:
    """Do `work` on this thread. If another core is free meanwhile, do `optional` there."""
    if optional is None or CORES == 1:
        return work()
    future = _POOL.submit(optional)
    try:
        return work()
    finally:
        _join(future)


def _join(future: Future[None]) -> None:
    if not future.cancel():
        future.result()
