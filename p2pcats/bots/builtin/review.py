"""Finds a player's costliest moves, judged only on the views that the player had."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from p2pcats.bots.builtin.rating import Budget
from p2pcats.bots.builtin.registry import strategy_for
from p2pcats.bots.builtin.search import rate_moves
from p2pcats.games import IllegalMove, Move, View
from p2pcats.text import counted

#: For each move. A count and not a time, so that a game gets the same review every time.
_SAMPLES = 32


@dataclass(frozen=True)
class Mistake:
    #: Its place in the decisions given to `review`, from 0.
    index: int
    move: Move
    better: Move
    #: How much more `better` was worth on average, in `unit`s.
    cost: float
    unit: str

    @property
    def worth(self) -> str:
        """The cost in words: "about 3 points"."""
        return f"about {counted(round(self.cost), self.unit)}"


@dataclass(frozen=True)
class ReviewProgress:
    done: int
    total: int
    #: The costliest so far, worst first.
    mistakes: tuple[Mistake, ...]


def review(decisions: Sequence[tuple[View[Any], Move]], most: int = 3) -> Iterator[ReviewProgress]:
    """Judge each move from the view in which it was made, and keep the `most` costliest.

    Yields before any work and after each decision, so the last value is the result. To cancel,
    stop iterating. A step takes up to a few tenths of a second, so a screen runs it on a thread.
    """
    worst: list[Mistake] = []
    yield ReviewProgress(0, len(decisions), ())
    for index, (view, move) in enumerate(decisions):
        if mistake := _mistake(index, view, move):
            worst = sorted([*worst, mistake], key=lambda each: -each.cost)[:most]
        yield ReviewProgress(index + 1, len(decisions), tuple(worst))


def _mistake(index: int, view: View[Any], move: Move) -> Mistake | None:
    if move not in view.legal_moves:
        raise IllegalMove(f"cannot review '{move}': {view.objection(move) or 'it is not legal'}")
    strategy = strategy_for(view.game)
    ratings = rate_moves(view, random.Random(0), Budget(_SAMPLES))
    best, mine = ratings[0], next(rating for rating in ratings if rating.move == move)
    cost = best.worth - mine.worth
    if cost < strategy.least_mistake:
        return None
    return Mistake(index, move, best.move, cost, strategy.unit)
