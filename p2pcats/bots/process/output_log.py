"""Copies what a bot's process prints to a log of bounded size, and remembers how it ended."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import IO

from p2pcats.bots.faults import authors_frames
from p2pcats.errors import Problem

MAX_LOG = 10_000_000
_MAX_TAIL = 30_000
# faulthandler opens its dumps with one of these. What came before is the bot's own output.
_DUMP = re.compile(rb"(Timeout \(|Fatal Python error|Windows fatal exception).*", re.DOTALL)


class OutputLog:
    def __init__(self, path: Path | None) -> None:
        self._tail = b""
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._file = open(path or os.devnull, "ab", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise Problem(f"cannot write the bots' log, {path}: {error.strerror}") from None

    def copy(self, output: IO[bytes]) -> None:
        """Block until `output` ends, and then close both."""
        with output, self._file as file:
            while chunk := os.read(output.fileno(), 65536):
                self._tail = (self._tail + chunk)[-_MAX_TAIL:]
                with suppress(OSError):  # a full disk must not stall the bot
                    if file.tell() > MAX_LOG:
                        file.truncate(0)
                    file.write(chunk)

    def stack_dump(self) -> str:
        """Where the bot was when its process crashed or hung, if that was printed."""
        dump = _DUMP.search(self._tail)
        return authors_frames(dump[0].decode(errors="replace")) if dump else ""

    def close(self) -> None:
        self._file.close()
