"""Each game's view as plain JSON for the page, which holds no rules.

A game with no drawing of its own is shown in words, with a button for each legal move.
"""

from collections.abc import Callable, Sequence
from typing import Any

from p2pcats.games import Game, View
from p2pcats.ui.phone.boards import happy, trophy, words
from p2pcats.ui.phone.boards.choices import Json

_DRAWN: dict[str, Callable[[Any, Sequence[str]], Json]] = {
    "happy": happy.board,
    "trophy": trophy.board,
}


def board(game: Game, view: View[Any], names: Sequence[str]) -> Json:
    """It is made from `view` alone, so it holds nothing that the view's seat may not know."""
    drawn = (
        _DRAWN[game.name](view, names) if game.name in _DRAWN else words.board(game, view, names)
    )
    return {"seat": view.seat, "to_move": view.to_move, "playing": view.seats, **drawn}
