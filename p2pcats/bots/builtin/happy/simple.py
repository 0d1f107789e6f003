"""Two ways to play Happy Cats that never save a card for later."""

import random

from p2pcats.games import Move
from p2pcats.games.happy import Discard, HappyView, Play, Take, Tile

_TILE_WORTH = {"key": 3, "ball": 2, "card": 1}


def greedy(view: HappyView) -> Move:
    """The highest card, its own colour, and the key before a ball before a card."""
    return max(view.legal_moves, key=lambda move: _worth(move, view))


def beginner(view: HappyView, rng: random.Random) -> Move:
    """As `greedy`, but it forgets its secret colour when it takes balls."""
    if isinstance(view.legal_moves[0], Take):
        return rng.choice(view.legal_moves)
    return greedy(view)


def _worth(move: Move, view: HappyView) -> int:
    match move:
        case Play(number):
            return number
        case Discard(number):
            return -number
        case Take(balls):
            return balls.count(view.colour)
        case Tile(kind):
            return _TILE_WORTH[kind]
    return 0
