"""A long job's progress, on standard error."""

import sys
import time
from typing import Self

# A job that ends sooner than this shows nothing.
DELAY = 0.5
# Away from a terminal each report is a line of its own, so there are fewer.
LINE_INTERVAL = 5.0


class ProgressLine:
    """A progress callback. At a terminal it is one line that counts up, and is erased on exit."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (DELAY if self._terminal else LINE_INTERVAL)
        self._shown = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal and self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)

    def __call__(self, done: int, total: int) -> None:
        text = f"{self._label}: {100 * done // total}%"
        if text == self._shown or time.monotonic() < self._due:
            return
        self._shown = text
        if self._terminal:
            print(f"\r{text}", end="", file=sys.stderr, flush=True)
        else:
            print(text, file=sys.stderr, flush=True)
            self._due = time.monotonic() + LINE_INTERVAL
