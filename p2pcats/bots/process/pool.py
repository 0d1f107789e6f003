"""Bot processes that are kept between games, and lent to one thread at a time."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from time import monotonic

from p2pcats.bots.process.client import BotProcess
from p2pcats.errors import Problem

_IDLE_SECONDS = 60.0
_OPEN_FILES = 10_000


class ProcessPool:
    """Processes in numbered groups. Those of one group have loaded the same bots."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._live: dict[int, list[BotProcess]] = defaultdict(list)
        #: With when each was given back, the latest last.
        self._idle: dict[int, list[tuple[float, BotProcess]]] = defaultdict(list)
        self._closed = False

    def take(
        self, group: int, start: Callable[[], BotProcess], patience: float = 0
    ) -> tuple[BotProcess, bool]:
        """Return a process and whether it is new. Wait `patience` seconds for a busy one first."""
        with self._changed:
            live, idle = self._live[group], self._idle[group]
            self._changed.wait_for(lambda: idle or not live or self._closed, patience)
            self.check_open()
            if idle:
                return idle.pop()[1], False
            live.append(start())
            return live[-1], True

    def give_back(self, group: int, process: BotProcess) -> None:
        """Every process that was taken comes back, closed or not."""
        with self._changed:
            idle = self._idle[group]
            if process.closed:
                self._live[group].remove(process)
            else:
                idle.append((monotonic(), process))
            while idle[1:] and monotonic() - idle[0][0] > _IDLE_SECONDS:
                _, spare = idle.pop(0)
                spare.close()
                self._live[group].remove(spare)
            self._changed.notify_all()

    def discard(self, group: int, process: BotProcess) -> None:
        process.close()
        process.wait_until_gone()
        self.give_back(group, process)

    def check_open(self) -> None:
        if self._closed:
            raise Problem("the games were stopped")

    def close(self) -> None:
        """Kill every process, which frees the threads that wait for them."""
        with self._changed:
            self._closed = True
            processes = [process for group in self._live.values() for process in group]
            for process in processes:
                process.close()
            self._changed.notify_all()
        for process in processes:
            process.wait_until_gone()


def allow_many_processes() -> None:
    """Each takes five open files, and macOS starts with a limit of 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
