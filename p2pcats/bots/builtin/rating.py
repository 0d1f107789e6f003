"""What a game's look-ahead is given, and what it returns."""

import random
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from p2pcats.games import Move


class Budget(NamedTuple):
    """A look-ahead ends after `samples` sampled games, or when no seconds are left."""

    samples: int = sys.maxsize
    seconds_left: Callable[[], float] = lambda: float("inf")


class Rating(NamedTuple):
    move: Move
    #: In the strategy's unit, and more is better. Only differences within one view mean anything.
    worth: float
    #: How often to make this move. Where picks are secret, several moves have a share.
    share: float


#: Rates every legal move of a view, best first.
RateMoves: TypeAlias = Callable[[Any, random.Random, Budget], list[Rating]]
