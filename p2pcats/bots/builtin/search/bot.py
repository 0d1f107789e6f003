"""The `search` bot: how long it may think."""

import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.bots.builtin.search.lookahead import search
from p2pcats.games import Move, View

#: The share of `move_time` that it uses at most. The rest is for messages and a busy machine.
_SHARE = 0.5


class Search(Bot):
    """Looks ahead through games sampled from its view.

    It thinks for at most `time` seconds a move. Given `samples`, it tries at most that many
    games instead and never reads the clock, so a seed fixes its play.
    """

    games = ("happy", "trophy")
    #: Seconds since any fixed moment. A benchmark may prefer CPU time.
    clock: Callable[[], float] = staticmethod(perf_counter)

    def __init__(self, time: float = 0.5, samples: int | None = None) -> None:
        if not isinstance(time, int | float) or not time >= 0:
            raise ValueError(f"time must be a number of seconds, not {time!r}")
        if samples is not None and (not isinstance(samples, int) or samples < 0):
            raise ValueError(f"samples must be a whole number, not {samples!r}")
        self.time = time
        self.samples = samples

    def choose(self, view: View[Any]) -> Move:
        if self.samples is not None:
            return search(view, self.rng, self.samples, late=lambda: False)
        deadline = self.clock() + min(self.time, self.move_time * _SHARE)
        return search(view, self.rng, sys.maxsize, late=lambda: self.clock() >= deadline)


def suggest(view: View[Any], seconds: float) -> Move:
    """A good move for the seat that is due to make one, found within `seconds`."""
    return Search(seconds).choose(view)
