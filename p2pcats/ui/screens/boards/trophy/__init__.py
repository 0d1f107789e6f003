"""Cat Ass Trophy on the screen."""

from p2pcats.ui.screens.boards.trophy.board import TrophyBoard

BOARD = TrophyBoard
