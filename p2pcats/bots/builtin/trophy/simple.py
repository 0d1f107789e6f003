"""Two ways to play Cat Ass Trophy that look only at the score of the hand."""

import random

from p2pcats.games import Move
from p2pcats.games.trophy import Swap, TrophyView, score


def greedy(view: TrophyView) -> Move:
    """The swap that lowers the score most, or else a knock."""
    costs = _costs(view)
    # Knocking is listed first, so it wins the tie with a swap that gains nothing.
    return view.legal_moves[costs.index(min(costs))]


def beginner(view: TrophyView, rng: random.Random) -> Move:
    """Any swap that lowers the score, or else a knock. It never misses a score of 0."""
    costs = _costs(view)
    moves = zip(view.legal_moves, costs, strict=True)
    better = [move for move, cost in moves if cost < costs[0]]
    if better and min(costs) > 0:
        return rng.choice(better)
    return greedy(view)


def _costs(view: TrophyView) -> list[int]:
    """The score of the hand after each legal move."""
    hand = view.hand
    without = {give: [card for card in hand if card != give] for give in hand}
    return [
        score([*without[move.give], move.take] if isinstance(move, Swap) else hand)
        for move in view.legal_moves
    ]
