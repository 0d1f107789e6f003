"""The fixed baseline, which also moves for any bot that fails to. Ties go to the first move."""

from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.games import Move, View
from p2pcats.games.happy import Discard, HappyView, Play, Take, Tile
from p2pcats.games.trophy import Swap, TrophyView, score

_TILE_WORTH = {"key": 3, "ball": 2, "card": 1}


class Greedy(Bot):
    """Takes whatever is best right now."""

    def choose(self, view: View[Any]) -> Move:
        return greedy_move(view)


def greedy_move(view: View[Any]) -> Move:
    if isinstance(view, TrophyView):
        return _lowest_hand(view)
    if isinstance(view, HappyView):
        return max(view.legal_moves, key=lambda move: _worth(move, view))
    return view.legal_moves[0]


def _lowest_hand(view: TrophyView) -> Move:
    hand = view.hand
    without = {give: [card for card in hand if card != give] for give in hand}

    def cost(move: Move) -> int:
        return score([*without[move.give], move.take] if isinstance(move, Swap) else hand)

    # Knocking is listed first, so it wins the tie with a swap that gains nothing.
    return min(view.legal_moves, key=cost)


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
