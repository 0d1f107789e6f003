"""Where everything goes around a board, at any size, in a live game or a replay."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from p2pcats.app import Outcome
from p2pcats.ui import wording
from p2pcats.ui.tui.boards import Board
from p2pcats.ui.tui.boards.board import BIG_COLUMNS
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.panels import draw_latest, titled_box
from p2pcats.ui.tui.widgets.spans import Span, Text, flowed, shortened, wrapped

_SMALL_COLUMNS = 80
_SIDE_COLUMNS = 40
_WIDEST_BOARD = 118
_PANEL_ROWS = 3
_CHAT_ROWS = 2


@dataclass(frozen=True)
class Speech:
    mood: Mood
    paragraphs: list[Text]
    #: Whether a long chat message may take its place for a while.
    can_wait: bool = False


@dataclass(frozen=True)
class Frame:
    board: Board[Any]
    #: The one line under the board that says what is wanted now.
    prompt: Text
    status: str
    history: GameLog
    #: What the cat has to say. It takes the history's place if there is no room for both.
    speech: Speech | None
    #: Draws something else, such as the final ranking, where the board would be.
    cover: Callable[[Canvas], None] | None = None

    def draw(self, canvas: Canvas) -> Canvas:
        """Return the part that the board is in."""
        columns, rows = self._arrange(canvas)
        stage = canvas.part(0, 0, columns, rows)
        (self.cover or self.board.draw)(stage)
        canvas.part(1, rows, columns - 2).put(0, 0, self.prompt)

        panel = canvas.part(1, rows + 2, columns - 2)
        if columns < canvas.width:
            self._draw_side(canvas.part(columns + 1, 0))
            panel = self._draw_speech(panel)
            if panel.height > 2 * len(self.board.names):
                panel.lines(0, 0, flowed(self.board.score_sheet(brief=True), panel.width))
            unseen = None
        else:
            unseen = self._draw_below(panel)
        rule = canvas.part(0, rows + 1, columns, 1)
        rule.fill(theme.QUIET, "─")
        if unseen:
            rule.put(1, 0, [("", " "), unseen, ("", " ")])
        else:
            rule.right(0, f" {self.status} ─", theme.QUIET)
        return stage

    def _arrange(self, canvas: Canvas) -> tuple[int, int]:
        """Lay out the board, and return its size."""
        chat_rows = _CHAT_ROWS * bool(self.history.chat)
        room = canvas.height - 2 - _PANEL_ROWS
        self.board.arrange(canvas.width, room)
        needed = BIG_COLUMNS if self.board.big else _SMALL_COLUMNS
        if canvas.width >= needed + _SIDE_COLUMNS:
            columns = min(canvas.width - _SIDE_COLUMNS, _WIDEST_BOARD if self.board.big else needed)
        else:
            columns, room = canvas.width, room - chat_rows
        return columns, min(self.board.arrange(columns, room), canvas.height - 2)

    def _draw_side(self, side: Canvas) -> None:
        chat = self.history.chat
        split = side.height - side.height // 3 * bool(chat)
        moves = [line for line in self.history.lines[-2 * side.height :] if line not in chat]
        draw_latest(titled_box(side.part(0, 0, rows=split), "History"), moves)
        if chat:
            draw_latest(titled_box(side.part(0, split), "Chat"), chat)

    def _draw_below(self, panel: Canvas) -> Span | None:
        """Draw the cat's words and the history. Return a remark that must go in the rule."""
        history, fresh = self.history, self.history.fresh_remark
        if not self.speech:
            return None if fresh in draw_latest(panel, history.lines) else fresh
        remark = fresh or next(reversed(history.chat), None)
        # A long message that has just come is read first, if the cat's words can wait.
        rows = len(wrapped(fresh[1], panel.width - 2)) if fresh in history.chat and fresh else 0
        if self.speech.can_wait and rows > max(1, panel.height - _PANEL_ROWS):
            draw_latest(panel, history.chat)
            return None
        rest = self._draw_speech(panel, gap=not history.chat)
        return None if remark in draw_latest(rest, history.chat or history.lines) else remark

    def _draw_speech(self, panel: Canvas, *, gap: bool = True) -> Canvas:
        """Return what is left of the panel."""
        if not self.speech:
            return panel
        mood, paragraphs = self.speech.mood, self.speech.paragraphs
        if panel.height >= max(_PANEL_ROWS, len(flowed(paragraphs, panel.width - cats.INDENT))):
            return panel.part(0, cats.says(panel, mood, paragraphs) + gap)
        lines = flowed(paragraphs, panel.width)
        panel.lines(0, 0, lines)
        if len(lines) > panel.height:
            panel.right(panel.height - 1, "… press l for the rest", theme.QUIET)
        return panel.part(0, len(lines))


def verdict(outcome: Outcome, me: str | None) -> Speech:
    """How a game ended, told to the player called `me`."""
    headline = wording.headline(outcome, me)
    if outcome.verdict != "fair":
        mood = Mood.CROSS if outcome.culprit else Mood.SLEEPY
        return Speech(mood, [[(theme.BAD, headline)], outcome.reason or ""])
    scores = ", ".join(
        f"{shortened(name, 16)} left" if score is None else f"{score} for {shortened(name, 16)}"
        for name, score in zip(outcome.players, outcome.scores, strict=True)
    )
    banner = [(theme.CHOSEN, f" ★ {headline} ★ "), ("", "")]
    return Speech(Mood.GLAD, [banner, f"Final scores: {scores}."])
