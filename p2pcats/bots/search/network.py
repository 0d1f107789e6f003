"""A small fitted network that is quick in pure Python."""

import json
import struct
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul

#: Weights are whole numbers of 1/SCALE.
SCALE = 4096
_LANE = 32


class Network:
    """Whole-number features in, one hidden layer of rectified units, points out.

    `rows` has a row of weights for each feature and a column for each unit. A row is packed into
    one long integer, 32 bits to a unit, so that one multiplication feeds every unit at once.
    """

    def __init__(self, rows: Sequence[Sequence[int]], output: Sequence[int]) -> None:
        self._rows = [_packed(row) for row in rows]
        self._output = [weight / SCALE**2 for weight in output]
        self._lanes = struct.Struct(f"<{len(output)}i")
        # Starting each lane halfway keeps a negative sum from borrowing from the next lane.
        self._halfway = _packed([1 << _LANE - 1] * len(output))

    def __call__(self, features: Sequence[int]) -> float:
        packed = sum(map(mul, features, self._rows), self._halfway) ^ self._halfway
        units = self._lanes.unpack(packed.to_bytes(self._lanes.size, "little"))
        return sum([unit * w for unit, w in zip(units, self._output, strict=True) if unit > 0], 0.0)


@cache
def fitted(name: str) -> Network:
    """The network that `benchmarks/fit.py` saved under this name."""
    saved = files(__package__).joinpath("weights", f"{name}.json").read_text("ascii")
    *rows, output = json.loads(saved)
    return Network(rows, output)


def _packed(row: Sequence[int]) -> int:
    return sum([weight << _LANE * place for place, weight in enumerate(row)])
