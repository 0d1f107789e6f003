"""The `search` bot and hints: how long they think, and how well each level plays."""

import random
import time
from collections.abc import Callable
from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.bots.builtin.registry import STRATEGIES, strategy_for
from p2pcats.games import IllegalMove, Move, View

#: The share of `move_time` that it uses at most. The rest is for messages and a busy machine.
_SHARE = 0.5
_TOP_LEVEL = len(OPPONENTS)


class Search(Bot):
    """Looks ahead through games sampled from its view.

    It thinks for at most `time` seconds a move. Given `samples`, it tries at most that many
    games instead and never reads the clock, so a seed fixes its play. Below the top `level` it
    thinks little, and makes some moves as a beginner would.
    """

    #: Seconds since any fixed moment. A benchmark may prefer CPU time.
    clock: Callable[[], float] = staticmethod(time.perf_counter)

    def __init__(
        self, time: float = 0.5, samples: int | None = None, level: int = _TOP_LEVEL
    ) -> None:
        if not isinstance(time, int | float) or not time >= 0:
            raise ValueError(f"time must be a number of seconds, not {time!r}")
        if samples is not None and (not isinstance(samples, int) or samples < 0):
            raise ValueError(f"samples must be a whole number, not {samples!r}")
        if not isinstance(level, int) or not 1 <= level <= _TOP_LEVEL:
            raise ValueError(f"level must be from 1 to {_TOP_LEVEL}, not {level!r}")
        self.time = time
        self.samples = samples
        self.level = level
        for strategy in STRATEGIES.values():
            strategy.load()  # now, so that no move's time goes on imports

    def choose(self, view: View[Any]) -> Move:
        strategy = strategy_for(view.game)
        if self.samples is None:
            budget = _within(min(self.time, self.move_time * _SHARE), self.clock)
        else:
            budget = Budget(self.samples)
        if self.level < _TOP_LEVEL and view.legal_moves:
            if self.rng.random() >= strategy.care[self.level - 1]:
                return strategy.beginner(view, self.rng)
            budget = budget._replace(samples=min(budget.samples, strategy.quick_samples))
        ratings = rate_moves(view, self.rng, budget)
        return self.rng.choices(ratings, [rating.share for rating in ratings])[0].move


def suggest(view: View[Any], seconds: float) -> Move:
    """A good move for the seat that is due to make one, found within `seconds`."""
    return rate_moves(view, random.Random(), _within(seconds, time.perf_counter))[0].move


def rate_moves(view: View[Any], rng: random.Random, budget: Budget) -> list[Rating]:
    """Every legal move, best first."""
    if not view.legal_moves:
        raise IllegalMove("it is not your turn")
    if len(view.legal_moves) == 1:
        return [Rating(view.legal_moves[0], 0, 1)]
    return strategy_for(view.game).load()(view, rng, budget)


def _within(seconds: float, clock: Callable[[], float]) -> Budget:
    deadline = clock() + seconds
    return Budget(seconds_left=lambda: deadline - clock())
