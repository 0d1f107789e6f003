"""Where everything goes around a board, at any size, in a live game or a replay."""

from dataclasses import dataclass
from typing import Any

from p2pcats.app.snapshots import Outcome
from p2pcats.text import listed
from p2pcats.ui.tui.boards import Board
from p2pcats.ui.tui.boards.board import BIG_COLUMNS
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.spans import Span, Text, flowed, shortened, wrapped

_SMALL_COLUMNS = 80
_SIDE_COLUMNS = 40
_PANEL_ROWS = 3


@dataclass(frozen=True)
class Speech:
    mood: Mood
    paragraphs: list[Text]


@dataclass(frozen=True)
class Frame:
    board: Board[Any]
    #: The one line under the board that says what is wanted now.
    prompt: Text
    status: str
    history: GameLog
    #: What the cat has to say. It takes the history's place if there is no room for both.
    speech: Speech | None

    def draw(self, canvas: Canvas) -> Canvas:
        """Return the part that the board is in."""
        room = canvas.height - 2 - _PANEL_ROWS
        self.board.arrange(canvas.width, room)
        needed = BIG_COLUMNS if self.board.big else _SMALL_COLUMNS
        columns = needed if canvas.width >= needed + _SIDE_COLUMNS else canvas.width
        rows = min(self.board.arrange(columns, room), canvas.height - 2)
        stage = canvas.part(0, 0, columns, rows)
        self.board.draw(stage)
        canvas.part(1, rows, columns - 2).put(0, 0, self.prompt)

        panel = canvas.part(1, rows + 2, columns - 2)
        if self.speech:
            panel = panel.part(0, self._draw_speech(panel, self.speech) + 1)
        if columns < canvas.width:
            if panel.height > 2 * len(self.board.names):
                panel.lines(0, 0, flowed(self.board.score_sheet(), panel.width))
            side = canvas.part(columns + 1, 0)
            panel = side.box().part(1, 0, side.width - 4)
            side.put(2, 0, " History ", theme.QUIET)
        shown, remark = self._draw_history(panel), self.history.fresh_remark
        rule = canvas.part(0, rows + 1, columns, 1)
        rule.fill(theme.QUIET, "─")
        if remark and remark not in shown:
            rule.put(1, 0, [("", " "), remark, ("", " ")])
        else:
            rule.right(0, f" {self.status} ─", theme.QUIET)
        return stage

    def _draw_speech(self, panel: Canvas, speech: Speech) -> int:
        if panel.height >= _PANEL_ROWS:
            return cats.says(panel, speech.mood, speech.paragraphs)
        panel.lines(0, 0, flowed(speech.paragraphs, panel.width))
        return panel.height

    def _draw_history(self, panel: Canvas) -> list[Span]:
        """Return the entries that there was room for."""
        recent = self.history.lines[-panel.height :] if panel.height else []
        lines = [
            [(style, "  " * bool(number) + line)]
            for style, words in recent
            for number, line in enumerate(wrapped(words, panel.width - 2))
        ]
        panel.lines(0, 0, lines[max(0, len(lines) - panel.height) :])
        return recent


def verdict(outcome: Outcome, me: str | None) -> Speech:
    """How a game ended, told to the player called `me`."""
    if outcome.verdict != "fair":
        cheated = outcome.verdict == "cheated"
        headline = f"{outcome.culprit} cheated." if cheated else "This game was not finished."
        mood = Mood.CROSS if cheated else Mood.SLEEPY
        return Speech(mood, [[(theme.BAD, headline)], outcome.reason or ""])
    winners = ["You" if name == me else name for name in outcome.winners]
    won = "share the win" if winners[1:] else "win" if winners == ["You"] else "wins"
    scores = ", ".join(
        f"{shortened(name, 16)} left" if score is None else f"{score} for {shortened(name, 16)}"
        for name, score in zip(outcome.players, outcome.scores, strict=True)
    )
    headline = f" ★ {listed([shortened(name, 20) for name in winners])} {won}! ★ "
    return Speech(Mood.GLAD, [[(theme.CHOSEN, headline), ("", "")], f"Final scores: {scores}."])
