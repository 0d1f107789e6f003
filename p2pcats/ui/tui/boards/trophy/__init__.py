"""Cat Ass Trophy on the screen."""

from p2pcats.ui.tui.boards.trophy.board import TrophyBoard

BOARD = TrophyBoard
