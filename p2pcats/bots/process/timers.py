"""Two ways to measure how long a bot has taken. Neither counts time that the machine slept."""

from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any, Protocol

# A longer gap between two readings means that this process was not running either.
_MAX_GAP = 1.0
# Lets a process log where it is stuck before it is killed.
_GRACE = 0.05
# How much a thread's time counts in each of Linux's states, besides the processor time it gets.
# Waiting for a disk or being stopped is rarely a bot's doing, but must still end at some point.
_RATES = {"running": 0.0, "disk-sleep": 0.1, "stopped": 0.1, "tracing-stop": 0.1}
# Elsewhere no state tells waiting for a core from sleeping, but only one gets no processor time.
_STARVED_AT_MOST = 0.5


class Timer(Protocol):
    def __init__(self, pid: int, interval: float) -> None:
        """Start timing a process. It will be read about every `interval` seconds."""

    def read(self) -> float: ...


class WallTimer:
    """Elapsed time, for when people are waiting."""

    def __init__(self, pid: int, interval: float) -> None:
        self._max_gap = interval + _MAX_GAP
        self._last = monotonic()
        self._elapsed = -_GRACE

    def read(self) -> float:
        last, self._last = self._last, monotonic()
        self._elapsed += min(self._last - last, self._max_gap)
        return self._elapsed


class LoadProofTimer:
    """Time that a process and its descendants compute or sleep, but not wait for a core.

    It never runs ahead of the wall clock, so a bot that obeys that clock is always in time.
    """

    def __init__(self, pid: int, interval: float) -> None:
        import psutil  # only a tournament needs it

        self._psutil = psutil
        self._pid = pid
        self._max_gap = 2 * interval
        self._began = self._last = self._computed_at = monotonic()
        self._cpu = self._cpu_seconds(self._processes())
        self._used = 0.0

    def read(self) -> float:
        processes, now = self._processes(), monotonic()
        cpu = self._cpu_seconds(processes)
        computed = max(cpu - self._cpu, 0)
        if computed:
            self._computed_at = now
        if self._psutil.LINUX:
            rate = min((_RATES.get(state, 1.0) for state in self._states(processes)), default=1.0)
        else:
            rate = now - self._computed_at > _STARVED_AT_MOST
        self._used += max(computed, rate * min(now - self._last, self._max_gap))
        self._cpu, self._last = cpu, now
        return min(self._used, now - self._began)

    def _processes(self) -> list[Any]:
        try:
            process = self._psutil.Process(self._pid)
            return [process, *process.children(recursive=True)]
        except self._psutil.Error:
            return []

    def _cpu_seconds(self, processes: list[Any]) -> float:
        total = 0.0
        for process in processes:
            with suppress(self._psutil.Error):
                total += sum(process.cpu_times()[:4])  # its own, and its finished children's
        return total

    def _states(self, processes: list[Any]) -> Iterator[str]:
        for process in processes:
            with suppress(self._psutil.Error):
                for thread in process.threads():
                    yield self._psutil.Process(thread.id).status()
