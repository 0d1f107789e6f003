"""Each game drawn as a table. A board is `BOARD` in the module or package named for its game."""

import importlib
from typing import Any

from p2pcats.games import Game
from p2pcats.ui.tui.boards.board import Beat, Board, Scene

__all__ = ["Beat", "Board", "Scene", "board_for"]


def board_for(game: Game) -> type[Board[Any]]:
    board: type[Board[Any]] = importlib.import_module(f"{__name__}.{game.name}").BOARD
    return board
