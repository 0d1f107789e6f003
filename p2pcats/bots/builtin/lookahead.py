"""Refines the network's first impression of the best moves by trying them in sampled games."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from threadpoolctl import ThreadpoolController

from p2pcats.bots.builtin.network import POINTS, Array, utility
from p2pcats.bots.builtin.rating import Budget, RateMoves, Rating
from p2pcats.games import Move

#: (the indexes of some moves, a number of samples) to each move's mean value in those samples.
TryMoves: TypeAlias = Callable[[Array, int], Array]

_RUNNERS = 5
#: A move that looks this much worse than the best, in utility, is not worth a sample.
_HOPELESS = 0.8
#: The samples that it takes to earn half of their full trust.
_HALFWAY = 30
#: Past this many, more samples hardly ever change the move.
_ENOUGH = 512
#: Samples tried at once: few at first, to learn how long they take.
_FIRST_BATCH, _LARGEST_BATCH = 8, 256
#: The seconds that the first batch may need. With fewer, it does not look ahead.
_FIRST_BATCH_TIME = 0.025

#: A decorator. Products this small gain nothing from threads, which would starve other bots.
on_one_thread: Callable[[RateMoves], RateMoves]
on_one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


def refined(
    values: Array, open_ended: Array, try_moves: TryMoves, budget: Budget, trust: float = 0.7
) -> Array:
    """Better values for the moves that look best, of those that are `open_ended`.

    `trust` is how far the samples can outweigh the first impression.
    """
    utilities = utility(values)
    ranked = (-utilities).argsort(kind="stable")[:_RUNNERS]
    runners = ranked[open_ended[ranked] & (utilities[ranked] > utilities.max() - _HOPELESS)]
    totals, done, batch = np.zeros((len(runners), 2), np.float32), 0, _FIRST_BATCH
    while len(runners) > 1 and (batch := min(batch, budget.samples - done, _ENOUGH - done)) > 0:
        if (before := budget.seconds_left()) <= (0 if done else _FIRST_BATCH_TIME):
            break
        totals += batch * try_moves(runners, batch)
        done += batch
        left = budget.seconds_left()
        if left < before:  # only as many as fit, at the speed of the last batch
            batch = int(batch * left / (before - left))
            batch = min(batch, _LARGEST_BATCH) if batch >= _FIRST_BATCH else 0
        else:
            batch = _LARGEST_BATCH
    if not done:
        return values
    # Guessed hands are not quite like real ones, which shifts every move alike. Remove that shift.
    changes = totals / done - values[runners]
    values = values.copy()
    values[runners] += trust * done / (done + _HALFWAY) * (changes - changes.mean(axis=0))
    return values


def ratings(moves: Sequence[Move], values: Array, shares: Array | None = None) -> list[Rating]:
    """Best first. Unless there are `shares`, the best has the whole share."""
    ranked = (-(utility(values) if shares is None else shares)).argsort(kind="stable")
    if shares is None:
        shares = np.arange(len(moves)) == ranked[0]
    return [Rating(moves[n], float(values[n, POINTS]), float(shares[n])) for n in ranked]
