"""How a long job reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

#: Called often, on the job's thread, with (done, total). Only their ratio has a meaning.
#: An exception raised here stops the job.
OnProgress: TypeAlias = Callable[[int, int], None]


def ignore_progress(done: int, total: int) -> None:
    """The callback of a job that nobody is watching."""
