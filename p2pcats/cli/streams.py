"""Standard streams that are closed, full or in another encoding never stop a game."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    """After a write fails, says so once and drops the rest: the other players still need us."""

    failed = False

    def write(self, data: "ReadableBuffer") -> int:
        if not self.failed:
            try:
                return super().write(data)
            except OSError as error:
                self.failed = True
                if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                    message = f"Error: Cannot write to standard output: {error.strerror}."
                    print(message, file=sys.stderr)
        return memoryview(data).nbytes


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Set up the streams for a command. If its output was lost, it does not exit with 0."""
    _open_closed_streams()
    if sys.platform == "win32" and _is_null_device(sys.stdin):
        sys.stdin = io.StringIO()
    stdout, _ = _guard("stdout"), _guard("stderr")
    try:
        yield
    except SystemExit as ending:
        sys.stdout.flush()
        if stdout and stdout.failed and not ending.code:
            raise SystemExit(1) from None
        raise


def _open_closed_streams() -> None:
    """In order, so that each gets its own number. Otherwise a journal or a socket would."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            null = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(null, True)
            setattr(sys, name, os.fdopen(null, mode, closefd=False))


def _is_null_device(stream: object) -> bool:
    """Windows calls NUL a terminal, so a script's empty input would be taken for a person's."""
    legacy_console = os.environ.get("PYTHONLEGACYWINDOWSSTDIO")
    return _is_file(stream) and stream.isatty() and not legacy_console


def _is_file(stream: object) -> TypeGuard[io.TextIOWrapper]:
    """A Windows console is not one."""
    buffer = getattr(stream, "buffer", None)
    return isinstance(getattr(buffer, "raw", buffer), io.FileIO)


def _guard(name: str) -> _Output | None:
    stream = getattr(sys, name)
    if not isinstance(stream, io.TextIOWrapper):
        return None
    # Pipes are read as UTF-8, so they are written so. A terminal may lack a name's characters.
    keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
    stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="replace")
    # A program that calls `main` may have streams of its own.
    if not _is_file(stream) or stream is not getattr(sys, f"__{name}__"):
        return None
    output = _Output(stream.fileno(), "w", closefd=False)
    by_line = stream.line_buffering or stream.write_through
    buffer = io.BufferedWriter(output)
    setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, "replace", None, by_line))
    return output
