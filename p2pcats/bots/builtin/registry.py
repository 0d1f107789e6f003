"""What the built-in bots, hints and review know about each game. No other shared code names one.

A game that is not in `STRATEGIES` gets the defaults of `Strategy`, which need only its rules.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from p2pcats.bots.builtin import default
from p2pcats.bots.builtin.happy import simple as happy
from p2pcats.bots.builtin.rating import RateMoves
from p2pcats.bots.builtin.trophy import simple as trophy
from p2pcats.games import Move


@dataclass(frozen=True)
class Strategy:
    #: The `greedy` bot. It is quick, and depends on the view alone.
    greedy: Callable[[Any], Move] = default.greedy
    #: A weak move that looks sensible.
    beginner: Callable[[Any, random.Random], Move] = default.beginner
    #: Imports and returns the look-ahead, so that only those who use it wait for its imports.
    load: Callable[[], RateMoves] = lambda: default.rate_moves
    #: For levels 1 to 4 of `search`, the share of moves that it rates. The rest are a beginner's.
    care: tuple[float, float, float, float] = (0, 0.3, 0.6, 0.8)
    #: The samples with which those levels rate a move.
    quick_samples: int = 20
    #: What a rating's worth counts, in the singular, and the least loss that review mentions.
    unit: str = "percentage point"
    least_mistake: float = 15


def _trophy_search() -> RateMoves:
    from p2pcats.bots.builtin.trophy.search import rate_moves

    return rate_moves


def _happy_search() -> RateMoves:
    from p2pcats.bots.builtin.happy.search import rate_moves

    return rate_moves


STRATEGIES = {
    "trophy": Strategy(
        trophy.greedy,
        trophy.beginner,
        _trophy_search,
        care=(0, 0.36, 0.62, 0.82),
        quick_samples=0,
        unit="point",
        least_mistake=1,
    ),
    "happy": Strategy(
        happy.greedy,
        happy.beginner,
        _happy_search,
        care=(0, 0.3, 0.58, 0.82),
        quick_samples=0,
        unit="point",
        least_mistake=0.75,
    ),
}


def strategy_for(game: str) -> Strategy:
    return STRATEGIES.get(game, Strategy())
