"""Each game drawn as a table. A board is `BOARD` in the module or package named for its game."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from p2pcats.games import Game
from p2pcats.ui.tui.boards.board import Beat, Board, Scene
from p2pcats.ui.tui.boards.text import TextBoard

__all__ = ["Beat", "Board", "Scene", "board_for"]


def board_for(game: Game) -> type[Board[Any]]:
    module = f"{__name__}.{game.name}"
    board: type[Board[Any]] = import_module(module).BOARD if find_spec(module) else TextBoard
    return board
