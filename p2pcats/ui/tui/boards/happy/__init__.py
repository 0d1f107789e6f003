"""Happy Cats on the screen."""

from p2pcats.ui.tui.boards.happy.board import HappyBoard

BOARD = HappyBoard
