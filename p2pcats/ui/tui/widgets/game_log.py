"""What has happened and been said at a table, in the order that this screen showed it."""

import time
from collections.abc import Sequence

from p2pcats.app import LogLine
from p2pcats.games import Event, Game
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.spans import Span, Text

MAX_LINES = 1500
_MAX_CHAT = 50
FRESH_SECONDS = 12.0


def log_span(line: LogLine) -> Span:
    if line.speaker is None:
        return theme.QUIET, line.text
    # The mark and the style keep chat from passing for a move.
    return theme.CHAT, f"» {line.speaker} says: {line.text}"


class GameLog:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.lines: list[Span] = []
        #: What people have said, without what happened in between.
        self.chat: list[Span] = []
        #: The last sentence about the game itself.
        self.latest = ""
        self._remark: tuple[Span | None, float] = None, 0.0
        self._heard = -1
        self._game = game
        self._names = names

    def tell(self, events: Sequence[Event]) -> None:
        for event in events[-MAX_LINES:]:
            for sentence in self._game.narrate(event, self._names):
                self.latest = sentence
                self._add("", sentence)

    def hear(self, log: Sequence[LogLine]) -> bool:
        """Add the table's chat and notes that are new. Return whether there were any."""
        new = [line for line in log if line.number > self._heard]
        for line in new:
            style, words = log_span(line)
            self.note(words, style)
            if line.speaker is not None:
                self.chat = [*self.chat[-_MAX_CHAT:], self.lines[-1]]
            self._heard = line.number
        return bool(new)

    def note(self, words: str, style: str = theme.QUIET) -> None:
        self._add(style, words)
        self._remark = self.lines[-1], time.monotonic()

    @property
    def fresh_remark(self) -> Span | None:
        """The latest chat or note, for as long as it should stay in sight."""
        line, when = self._remark
        return line if time.monotonic() - when < FRESH_SECONDS else None

    def page(self) -> list[Text]:
        return [[line] for line in self.lines] or ["Nothing has happened yet."]

    def _add(self, style: str, words: str) -> None:
        self.lines.append((style, words))
        del self.lines[:-MAX_LINES]
