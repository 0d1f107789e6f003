"""The outside of a bot's process: sends errands, waits a limited time, and keeps the log."""

import math
import os
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, TypeVar, cast

import msgspec

from p2pcats.bots.faults import BadBot, Fault, authors_frames, printable
from p2pcats.bots.process.group import ProcessGroup
from p2pcats.bots.process.pickling import RequestEncoder
from p2pcats.bots.process.server import Refusal
from p2pcats.errors import Problem

Reply = TypeVar("Reply")

#: Seconds for a process to start, import a plugin and make its bot.
LOAD_TIME = 30.0
MAX_LOG = 10_000_000
_MAX_REPLY = 32_000_000  # the longest game that house rules allow, with a fault at every move
_MAX_LAST_WORDS = 30_000
_GRACE = 0.075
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

    def __init__(self, log: Path | None) -> None:
        file = _open_log(log)
        try:
            self._tethered = ProcessGroup([sys.executable, *_COMMAND], os.environ | _ENVIRONMENT)
        except OSError as error:
            file.close()
            raise Problem(f"cannot start a process for the bots: {error}") from None
        process = self._tethered.process
        self._errands = cast(IO[bytes], process.stdin)
        self._replies = cast(IO[bytes], process.stdout)
        self._encoder = RequestEncoder()
        self._deadline = math.inf
        self._hung = False
        self._last_words = b""
        self._closing = threading.Lock()
        self._closed = threading.Event()
        self._changed = threading.Event()
        self._threads = [
            threading.Thread(target=self._watch, daemon=True),
            threading.Thread(target=self._copy, args=(process.stderr, file), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self, kind: type[Reply], seconds: float, errand: Callable[..., object], *arguments: object
    ) -> Reply:
        self.send(seconds, errand, *arguments)
        return self.receive(kind, seconds)

    def send(self, seconds: float, errand: Callable[..., object], *arguments: object) -> None:
        """Have the process run `errand(child, *arguments)`."""
        message = self._encoder.encode((errand, arguments))
        self._allow(seconds)
        with suppress(OSError, ValueError):  # the process has gone, as `receive` will find
            self._errands.write(message)
            self._errands.flush()

    def receive(self, kind: type[Reply], seconds: float) -> Reply:
        """Return the next reply. Raise `Lost` if none comes in time, or `BadBot` if refused."""
        self._allow(seconds)
        try:
            line = self._replies.readline(_MAX_REPLY)
            reply: Reply = msgspec.json.decode(line, type=cast(Any, kind) | Refusal)
        except (OSError, ValueError, msgspec.DecodeError):
            raise self._lost(seconds) from None
        finally:
            self._deadline = math.inf
        if isinstance(reply, Refusal):
            raise BadBot(printable(reply.text))
        return reply

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        """Kill the process and all that it started. A blocked `receive` raises `Lost`."""
        with self._closing:
            if not self._closed.is_set():
                self._tethered.kill()
                self._closed.set()
                self._changed.set()

    def _allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._changed.set()

    def _lost(self, seconds: float) -> Lost:
        self.close()
        for thread in self._threads:
            thread.join(1)
        code = self._tethered.process.returncode or 0
        ending = f"crashed with signal {-code}" if code < 0 else f"exited with code {code}"
        # faulthandler opens its dumps with one of these. What came before is the bot's own output.
        dump = re.search(rb"(Timeout \(|Fatal Python error).*", self._last_words, re.DOTALL)
        detail = authors_frames(dump[0].decode(errors="replace")) if dump else ""
        return Lost(Fault(late(seconds) if self._hung else ending, detail), self._hung)

    def _watch(self) -> None:
        # Killing the process closes its pipes, which frees whoever is blocked on them.
        # The grace lets the process log where it is stuck.
        while not self._closed.is_set():
            left = self._deadline + _GRACE - time.monotonic()
            if left <= 0:
                self._hung = True
                self.close()
            self._changed.wait(min(max(left, 0), 60))
            self._changed.clear()
        self._tethered.reap()
        for pipe in (self._errands, self._replies):
            with suppress(OSError):
                pipe.close()

    def _copy(self, output: IO[bytes], log: IO[bytes]) -> None:
        with output, log:
            while chunk := os.read(output.fileno(), 65536):
                self._last_words = (self._last_words + chunk)[-_MAX_LAST_WORDS:]
                with suppress(OSError):  # a full disk must not stall the bot
                    if log.tell() > MAX_LOG:
                        log.truncate(0)
                    log.write(chunk)


def late(seconds: float) -> str:
    return f"took more than {seconds:g} s"


def _open_log(path: Path | None) -> IO[bytes]:
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        return open(path or os.devnull, "ab", buffering=0)
    except OSError as error:
        raise Problem(f"cannot write the bots' log, {path}: {error.strerror}") from None
