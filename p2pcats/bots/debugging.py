"""For `--debug`, where bots run in this process."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

_ONE_AT_A_TIME = threading.RLock()


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep standard output for the program. Bots take turns, as they share it and the debugger."""
    with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):
        _flush()
        saved = os.dup(1)
        os.dup2(2, 1)
        try:
            yield
        finally:
            _flush()
            os.dup2(saved, 1)
            os.close(saved)


def _flush() -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
