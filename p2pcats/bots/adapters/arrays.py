"""Views as vectors and moves as action ids, the same for every adapter and for a seated model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from p2pcats.games import GAMES, Move, View

__all__ = ["ACTIONS", "MOVES", "action_mask", "observe"]

#: By game, the move that each action id stands for.
MOVES: dict[str, tuple[Move, ...]] = {name: game.moves for name, game in GAMES.items()}
#: By game, each move's action id.
ACTIONS = {name: {move: id_ for id_, move in enumerate(moves)} for name, moves in MOVES.items()}


def action_mask(view: View[Any]) -> NDArray[np.int8]:
    """By action id, 1 for a legal move and 0 for any other."""
    actions = ACTIONS[view.game]
    mask = np.zeros(len(actions), np.int8)
    mask[[actions[move] for move in view.legal_moves]] = 1
    return mask


def observe(view: View[Any]) -> NDArray[np.float32]:
    """The table as numbers from 0 to 1, of one length per game. Seats count from the viewer's."""
    game, me = GAMES[view.game], view.seat or 0
    seats: list[int | None] = [(me + step) % view.players for step in range(view.players)]
    seats += [None] * (game.players[-1] - view.players)
    return np.array(game.encode(view, seats), np.float32).clip(0, 1)
