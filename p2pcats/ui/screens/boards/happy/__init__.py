"""Happy Cats on the screen."""

from p2pcats.ui.screens.boards.happy.board import HappyBoard

BOARD = HappyBoard
