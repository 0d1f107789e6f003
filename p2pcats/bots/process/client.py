"""The outside of a bot's process: sends requests, and waits a limited time for each reply."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, Self, TypeVar, cast

import msgspec

from p2pcats.bots.faults import BadBot, Fault, printable
from p2pcats.bots.process.group import ProcessGroup
from p2pcats.bots.process.output_log import OutputLog
from p2pcats.bots.process.pickling import RequestEncoder
from p2pcats.bots.process.server import Refusal
from p2pcats.bots.process.timers import Timer, WallTimer
from p2pcats.bots.process.waiting import interruptibly
from p2pcats.bots.process.watchdog import Watchdog
from p2pcats.errors import Problem

Reply = TypeVar("Reply")

#: Seconds for a process to start, import a plugin and make its bot.
LOAD_TIME = 30.0
_MAX_REPLY = 32_000_000  # the longest game that house rules allow, with a fault at every move
_TICK = 0.025
# -P keeps the current directory off the import path.
_COMMAND = [
    "-P",
    "-u",
    "-c",
    "from p2pcats.bots.process.server import BotServer; BotServer().serve()",
]
# A fixed hash seed makes a bot that loops over a set repeatable.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


class Lost(Exception):
    """The process died, or was killed for taking too long."""

    def __init__(self, fault: Fault, hung: bool) -> None:
        super().__init__(fault.summary)
        self.fault = fault
        self.hung = hung


class BotProcess:
    """One process. One thread sends and receives; any thread may `close`."""

    def __init__(
        self,
        log: Path | None,
        *,
        folder: Path | None = None,
        environment: dict[str, str] | None = None,
        timer: type[Timer] = WallTimer,
        tick: float = _TICK,
    ) -> None:
        self._log = OutputLog(log)
        variables = (os.environ.copy() if environment is None else environment) | _ENVIRONMENT
        try:
            self._group = ProcessGroup([sys.executable, *_COMMAND], variables, folder)
        except OSError as error:
            self._log.close()
            raise Problem(f"cannot start a process for the bots: {error}") from None
        process = self._group.process
        self._requests = cast(IO[bytes], process.stdin)
        self._replies = cast(IO[bytes], process.stdout)
        self._read_line = partial(self._replies.readline, _MAX_REPLY)
        self._encoder = RequestEncoder()
        self._watchdog = Watchdog(process.pid, timer, tick)
        self._hung = False
        self._closing = threading.Lock()
        self.closed = False
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._copier = threading.Thread(target=self._log.copy, args=(process.stderr,), daemon=True)
        self._supervisor.start()
        self._copier.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self, kind: type[Reply], seconds: float, request: Callable[..., object], *arguments: object
    ) -> Reply:
        self.send(seconds, request, *arguments)
        return self.receive(kind, seconds)

    def send(self, seconds: float, request: Callable[..., object], *arguments: object) -> None:
        """Have the process run `request(server, *arguments)`."""
        message = self._encoder.encode((request, arguments))
        self._watchdog.begin(seconds)
        try:
            self._requests.write(message)
            self._requests.flush()
        except (OSError, ValueError):  # the process has gone, as `receive` will find
            pass

    def receive(self, kind: type[Reply], seconds: float) -> Reply:
        """Return the next reply. Raise `Lost` if none comes in time, or `BadBot` if refused."""
        self._watchdog.begin(seconds)
        line = b""
        try:
            line = interruptibly(self._read_line)
            reply: Reply = _decoder(cast(Any, kind)).decode(line)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            garbled = line.endswith(b"\n") or len(line) == _MAX_REPLY
            raise self._lost(seconds, garbled) from None
        finally:
            self._watchdog.end()
        if isinstance(reply, Refusal):
            raise BadBot(printable(reply.text))
        return reply

    def close(self) -> None:
        """Kill the process and all that it started. A blocked `receive` raises `Lost`."""
        with self._closing:
            if not self.closed:
                self.closed = True
                self._group.kill()
                self._watchdog.stop()

    def wait_until_gone(self) -> None:
        """After `close`, give the system a moment to release the process's files."""
        self._supervisor.join(1)

    def _lost(self, seconds: float, garbled: bool) -> Lost:
        self._watchdog.end()
        self.close()
        self._supervisor.join(5)
        self._copier.join(1)  # longer only if a process that left the group holds the pipe
        if self._hung:
            summary = late(seconds)
        elif garbled:
            summary = "wrote something else to the pipe that carries its moves"
        else:
            summary = _ending(self._group.process.returncode or 0)
        return Lost(Fault(summary, self._log.stack_dump()), self._hung)

    def _supervise(self) -> None:
        # Killing the process closes its pipes, which frees whoever is blocked on them.
        self._hung = self._watchdog.run()
        self.close()
        self._group.reap()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()


def late(seconds: float) -> str:
    return f"took more than {seconds:g} s"


def _ending(code: int) -> str:
    if code >= 0xC0000000:  # how Windows reports a crash
        return f"crashed with status 0x{code:X}"
    return f"crashed with signal {-code}" if code < 0 else f"exited with code {code}"


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind | Refusal)
