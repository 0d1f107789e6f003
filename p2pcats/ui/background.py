"""Runs a blocking job that reports its progress, without blocking the event loop."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from p2pcats.progress import OnProgress

T = TypeVar("T")

_REPORT_INTERVAL = 0.1


async def on_thread(job: Callable[[OnProgress], T], show: OnProgress) -> T:
    """`show` is called on the loop. Cancelling this ends the job at its next report."""
    loop, wanted, due = asyncio.get_running_loop(), True, 0.0

    def show_if_wanted(done: int, total: int) -> None:
        if wanted:
            show(done, total)

    def report(done: int, total: int) -> None:
        nonlocal due
        if not wanted:
            raise asyncio.CancelledError
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_INTERVAL
            loop.call_soon_threadsafe(show_if_wanted, done, total)

    try:
        return await asyncio.to_thread(job, report)
    finally:
        wanted = False
