"""A small fitted network that is quick in pure Python."""

import json
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from operator import mul
from typing import TypeAlias

#: Whole numbers, in groups. Moves share most of their groups, which the network remembers.
Features: TypeAlias = tuple[tuple[int, ...], ...]

#: Weights are whole numbers of 1/SCALE points.
SCALE = 4096
_LANE = 26
_REMEMBERED = 4096


class Network:
    """Features in, one layer of rectified units, points out: half the units less the other half.

    `rows` has a row of weights for each feature and a column for each unit. A row is packed into
    one long integer, a lane of bits to a unit, so that one operation serves every unit at once.
    """

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self._rows = [_packed(row) for row in rows]
        self._half = len(rows[0]) // 2 * _LANE
        # A lane that starts halfway never borrows from the next, and its top bit is its sign.
        self._tops = _packed([1 << _LANE - 1] * len(rows[0]))
        self._weighed = lru_cache(_REMEMBERED)(self._weigh)

    def __call__(self, features: Features) -> float:
        units, start = self._tops, 0
        for group in features:
            units += self._weighed(start, group)
            start += len(group)
        positive = units & self._tops
        units &= positive - (positive >> _LANE - 1)
        against = units >> self._half
        # Casting out nines, in base 2**_LANE, adds the lanes up.
        nine = (1 << _LANE) - 1
        return (units % nine - 2 * (against % nine)) / SCALE

    def _weigh(self, start: int, group: tuple[int, ...]) -> int:
        total: int = sum(map(mul, group, self._rows[start : start + len(group)]))
        return total


@cache
def fitted(name: str) -> Network:
    """The network that `benchmarks/fit.py` saved under this name."""
    saved = files(__package__).joinpath("weights", f"{name}.json").read_text("ascii")
    return Network(json.loads(saved))


def _packed(row: Iterable[int]) -> int:
    return sum([weight << _LANE * place for place, weight in enumerate(row)])
