"""Notices when a wait for a bot's process has run past its limit.

Most waits are over in microseconds, so starting one only stores it. The watchdog's thread looks
once a tick, and times only a wait that it finds twice running.
"""

import threading
from dataclasses import dataclass
from time import monotonic

from p2pcats.bots.process.timers import Timer

#: How often a timer is read within a limit, which sets how soon an overrun is noticed.
READINGS = 40
_SHORTEST_TICK = 0.005


@dataclass(eq=False, slots=True)
class _WaitedCall:
    seconds: float


class Watchdog:
    def __init__(self, pid: int, timer: type[Timer], tick: float) -> None:
        self._pid = pid
        self._timer = timer
        self._tick = max(tick, _SHORTEST_TICK)
        self._wait: _WaitedCall | None = None
        self._needed = threading.Event()
        self._stopped = threading.Event()

    def begin(self, seconds: float) -> None:
        """A wait that has not been ended goes on, if its limit is the same."""
        if not self._wait or self._wait.seconds != seconds:
            self._wait = _WaitedCall(seconds)
        if not self._needed.is_set():
            self._needed.set()

    def end(self) -> None:
        self._wait = None

    def stop(self) -> None:
        self._stopped.set()
        self._needed.set()

    def run(self) -> bool:
        """Block until a wait overruns and return True, or until `stop` and return False."""
        while not self._stopped.is_set():
            self._needed.wait()
            wait = self._wait
            if self._still_waiting(wait) and wait and self._overruns(wait):
                return True
            if self._wait is None:
                self._needed.clear()
                if self._wait:  # it began just before the clearing
                    self._needed.set()
        return False

    def _still_waiting(self, wait: _WaitedCall | None) -> bool:
        return not self._stopped.wait(self._tick) and self._wait is wait

    def _overruns(self, wait: _WaitedCall) -> bool:
        interval = max(wait.seconds / READINGS, self._tick)
        timer, due = self._timer(self._pid, interval), monotonic() + interval
        while self._still_waiting(wait):
            if monotonic() >= due:
                if timer.read() > wait.seconds:
                    return self._wait is wait
                due = monotonic() + interval
        return False
