"""What a replay shows of a review: its progress, and each costly move beside the better one."""

from typing import Any

from p2pcats.app import Mark, Replay, Review
from p2pcats.text import counted, listed
from p2pcats.ui.tui.boards import Board, Scene, board_for
from p2pcats.ui.tui.screens.wait import progress_bar
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.frame import Speech


def mark_at(review: Review, step: int) -> Mark | None:
    return next((mark for mark in review.marks if mark.step == step), None)


def mark_after(review: Review, step: int) -> Mark:
    """The next costliest or, from a step that has no mark, the costliest."""
    mark, marks = mark_at(review, step), review.marks
    return marks[(marks.index(mark) + 1) % len(marks) if mark else 0]


def marked_move(replay: Replay, review: Review, mark: Mark) -> tuple[Board[Any], Speech]:
    """The board as it was then, with the cursor on the better move, and what to say about it."""
    board = board_for(replay.game)(replay.names, lambda move: None)
    board.look(Scene(replay[mark.step].views[replay.seat], my_turn=True))
    made, better = board.point_at(mark.move), board.point_at(mark.better)
    rank = f"Costly move {review.marks.index(mark) + 1} of {len(review.marks)}"
    return board, Speech(
        Mood.PUZZLED,
        [
            [(theme.BOLD, f"{rank}: you chose to {made}.")],
            f"Better, by {mark.worth}: {better}.",
            [(theme.QUIET, "Judged only on what you could see then.")],
        ],
    )


def summary(review: Review) -> Speech:
    if not review.finished:
        bar = progress_bar(review.done, review.total)
        return Speech(Mood.SLEEPY, [[(theme.BOLD, "Looking over your moves…")], bar])
    if not review.marks:
        moves = counted(review.total, "move")
        return Speech(Mood.GLAD, [f"I found nothing costly in your {moves}. Well played!"])
    steps = listed([str(mark.step + 1) for mark in review.marks])
    return Speech(Mood.CALM, [f"Your costliest moves, the worst first, are at step {steps}."])
