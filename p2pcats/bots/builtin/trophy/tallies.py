"""Facts about sets of Cat Ass Trophy cards that depend only on their numbers, from tables.

A *tally* says how many cards there are of each number, up to `_ROOM`, as the digits of one index.
"""

from itertools import product

import numpy as np

from p2pcats.bots.builtin.network import Array
from p2pcats.bots.builtin.trophy.model import SET
from p2pcats.games.trophy.cards import HAND, NUMBERS

#: Beside a set, a hand has room for this many cards.
_ROOM = HAND - SET
_DIGITS = range(_ROOM + 1)


def cheapest(cards: Array) -> Array:
    """The least that those of `cards` which are kept beside a set can cost."""
    return _CHEAPEST.take(_tally(cards))


def dearest_single(cards: Array) -> Array:
    """The highest number that is there exactly once, which is what one swap can be rid of."""
    return _DEAREST_SINGLE.take(_tally(cards))


def _tally(cards: Array) -> Array:
    parts = _OCTAL.take(np.ascontiguousarray(cards).view(np.uint16).reshape(*cards.shape, 4))
    counts = parts[..., 0] + parts[..., 1] + parts[..., 2] + parts[..., 3]
    tally: Array = _HALF.take(counts & 0o7777) + _HALF.take(counts >> 12) * len(_DIGITS) ** 4
    return tally


def _by_tally() -> tuple[Array, Array]:
    """The two answers for every tally, built up one number at a time."""
    # By how many cards are kept, the least cost, or a large one if there are too few.
    costs = [np.array([99 * (kept > 0)], np.int8) for kept in _DIGITS]
    all_kept = single = np.zeros(1, np.int8)
    for number in NUMBERS:
        costs = [
            np.concatenate([np.minimum(cost, number + costs[max(kept - n, 0)]) for n in _DIGITS])
            for kept, cost in enumerate(costs)
        ]
        all_kept = np.concatenate([all_kept + number * (n > 0) for n in _DIGITS])
        single = np.concatenate([single * (n != 1) + number * (n == 1) for n in _DIGITS])
    return np.minimum(costs[_ROOM], all_kept), single


_ONE_COLOUR = (np.arange(256)[:, None] >> np.arange(8) & 1) @ 8 ** np.arange(8)
#: Two colours' cards to their count of each number, an octal digit each.
_OCTAL = (_ONE_COLOUR[:, None] + _ONE_COLOUR).ravel().astype(np.int32)
#: Four of those digits to half of a tally.
_HALF = (
    np.array([*product(range(8), repeat=4)]).clip(max=_ROOM) @ len(_DIGITS) ** np.arange(4)[::-1]
)
_CHEAPEST, _DEAREST_SINGLE = _by_tally()
