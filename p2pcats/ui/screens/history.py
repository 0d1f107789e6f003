"""What has happened and been said at a table, in the order that this screen showed it."""

from collections.abc import Iterable, Sequence

from p2pcats.app.scene import Remark
from p2pcats.games import Event, Game
from p2pcats.ui.screens import ink
from p2pcats.ui.screens.typeset import Span, Text

MAX_LINES = 1500


class History:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.lines: list[Span] = []
        #: The last sentence about the game itself.
        self.latest = ""
        self._game = game
        self._names = names

    def tell(self, events: Iterable[Event]) -> None:
        for event in events:
            for sentence in self._game.narrate(event, self._names):
                self.latest = sentence
                self._add("", sentence)

    def hear(self, remark: Remark) -> None:
        if remark.seat is None:
            self.note(remark.text)
        else:
            # The mark and the colour keep chat from passing for a move.
            self._add(ink.CHAT, f"» {self._names[remark.seat]} says: {remark.text}")

    def note(self, words: str) -> None:
        self._add(ink.QUIET, words)

    def page(self) -> list[Text]:
        return [[line] for line in self.lines] or ["Nothing has happened yet."]

    def _add(self, style: str, words: str) -> None:
        self.lines.append((style, words))
        del self.lines[:-MAX_LINES]
