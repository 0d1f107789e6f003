"""What has happened and been said at a table, in the order that this screen showed it."""

import time
from collections.abc import Sequence

from p2pcats.app.old.snapshots import LogLine
from p2pcats.games import Event, Game
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.spans import Span, Text

MAX_LINES = 1500
_MAX_CHAT = 50
_FRESH_SECONDS = 12.0


class GameLog:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.lines: list[Span] = []
        #: What people have said, without what happened in between.
        self.chat: list[Span] = []
        #: The last sentence about the game itself.
        self.latest = ""
        self._remark: tuple[Span | None, float] = None, 0.0
        self._game = game
        self._names = names

    def tell(self, events: Sequence[Event]) -> None:
        for event in events[-MAX_LINES:]:
            for sentence in self._game.narrate(event, self._names):
                self.latest = sentence
                self._add("", sentence)

    def hear(self, remark: LogLine) -> None:
        if remark.seat is None:
            self.note(remark.text)
        else:
            # The mark and the style keep chat from passing for a move.
            self.note(f"» {self._names[remark.seat]} says: {remark.text}", theme.CHAT)
            self.chat = [*self.chat[-_MAX_CHAT:], self.lines[-1]]

    def note(self, words: str, style: str = theme.QUIET) -> None:
        self._add(style, words)
        self._remark = self.lines[-1], time.monotonic()

    @property
    def fresh_remark(self) -> Span | None:
        """The latest chat or note, for as long as it should stay in sight."""
        line, when = self._remark
        return line if time.monotonic() - when < _FRESH_SECONDS else None

    def page(self) -> list[Text]:
        return [[line] for line in self.lines] or ["Nothing has happened yet."]

    def _add(self, style: str, words: str) -> None:
        self.lines.append((style, words))
        del self.lines[:-MAX_LINES]
