"""The neural network that values moves, many at a time. `scripts/train` fits its weights.

A move's *value* is two numbers: the points that I expect to gain on the average rival before the
next scoring, and my chance to win the game. Its *utility* is the blend of them that is maximised.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Kind: TypeAlias = Literal["values", "policy"]

POINTS, CHANCE = 0, 1
#: Points count beside the chance, so that it still plays well in a game that is as good as over.
_UTILITY = np.array([0.2, 13], np.float32)
#: Moves valued in one product. More would not fit the processor's cache.
_BLOCK = 512


class Features(NamedTuple):
    """What the network is told, a row for each feature."""

    #: A column for each game.
    shared: Array
    #: A column for each move.
    own: Array
    #: For each move, its game's column.
    game: Array


def stacked(rows: Sequence[Any], shape: tuple[int, ...]) -> Array:
    """Rows of features, from numbers, arrays of `shape` and stacks of such arrays."""
    heights = [len(row) if np.ndim(row) > len(shape) else 1 for row in rows]
    table = np.empty((sum(heights), *shape), np.float32)
    start = 0
    for row, height in zip(rows, heights, strict=True):
        table[start : start + height] = row
        start += height
    return table.reshape(start, -1)


@dataclass(frozen=True)
class Network:
    """Two layers of rectified units. The first shared feature is 1, which is the first bias."""

    shared: Array
    own: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @property
    def outputs(self) -> int:
        return len(self.output_bias)

    def __call__(self, features: Features) -> Array:
        """For each move a value or, from a policy, the logit of its share."""
        shared = features.shared.T @ self.shared
        values = np.empty((len(features.game), self.outputs), np.float32)
        for start in range(0, len(values), _BLOCK):
            block = slice(start, start + _BLOCK)
            units = features.own[:, block].T @ self.own
            units += shared.take(features.game[block], axis=0)
            units = _rectified(units) @ self.hidden
            units += self.hidden_bias
            values[block] = _rectified(units) @ self.output
        values += self.output_bias
        return values


def _rectified(units: Array) -> Array:
    # Against an array numpy uses vector instructions, and against a plain 0 it does not.
    return np.maximum(units, np.zeros(units.shape[1], np.float32), out=units)


def weights_file(players: int, kind: Kind = "values") -> str:
    return f"{kind}-{'two' if players == 2 else 'many'}.npz"


@cache
def trained(package: str, file: str) -> Network:
    with files(package).joinpath(file).open("rb") as stream, np.load(stream) as arrays:
        return Network(**arrays)


def utility(values: Array) -> Array:
    result: Array = values @ _UTILITY
    return result


def softmax(utilities: Array, temperature: float) -> Array:
    """Shares that add up to 1 down each column, and favour the higher utilities."""
    odds = np.exp((utilities - utilities.max(axis=0)) / np.float32(temperature))
    shares: Array = odds / odds.sum(axis=0)
    return shares


def sampled(weights: Array, luck: Array) -> Array:
    """For each column, a row drawn in proportion to `weights` by a number from 0 to below 1."""
    bounds = weights.cumsum(axis=0)
    rows: Array = (bounds <= luck * bounds[-1]).sum(axis=0)
    return rows


def win_chances(totals: Array, doubt: Array | float) -> Array:
    """By seat, from totals where more is better, if leads may yet change by about `doubt`."""
    # 1.7 gives the logistic curve that is nearest to a normal one.
    return softmax(totals * np.float32(1.7) / np.maximum(doubt, 0.01), 1)
