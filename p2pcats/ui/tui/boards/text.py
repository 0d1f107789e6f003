"""The board of a game that has none of its own: the game's words, and its moves as a list."""

from collections.abc import Callable, Sequence
from functools import partial

from p2pcats.games import GAMES, Event, Game, Move, View
from p2pcats.ui.tui.boards.board import Beat, Board
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.spans import Text, flowed

_ROWS = 12
_MOVE_COLUMNS = 24


class TextBoard(Board[View]):
    def __init__(self, names: Sequence[str], submit: Callable[[Move], None]) -> None:
        super().__init__(names, submit)
        self._steps = 0

    @property
    def _game(self) -> Game:
        return GAMES[self.view.game]

    @property
    def _cursor(self) -> int:
        return self._steps % max(len(self.view.legal_moves), 1)

    @staticmethod
    def beat(events: Sequence[Event]) -> Beat:
        return Beat()

    def rows(self) -> int:
        return _ROWS

    def draw(self, canvas: Canvas) -> None:
        left = canvas.width - _MOVE_COLUMNS
        seats: list[Text] = [
            [*self.name_tag(seat), self.winner_mark(seat)] for seat in range(len(self.names))
        ]
        words = flowed(self._game.describe(self.view, self.names), left - 2)
        canvas.part(0, 0, left, _ROWS).lines(0, 0, [*seats, "", *words])
        if self.scene.my_turn and not self.scene.read_only:
            first = self._cursor - self._cursor % _ROWS
            moves = list(enumerate(self._game.phrases(self.view)))[first : first + _ROWS]
            for place, phrase in moves:
                row, chosen = canvas.part(left, place - first, rows=1), place == self._cursor
                row.put(0, 0, f"{'▸' if chosen else ' '} {phrase}", theme.CHOSEN * chosen)
                row.on_click(partial(self._click, place))

    def keys(self) -> list[KeyBinding]:
        if not self.view.legal_moves:
            return []
        return [*up_down("choose", self._step), KeyBinding("enter", "play", self._play)]

    def shows_scoring(self) -> bool:
        return self.view.over

    def heading(self) -> str:
        return ""

    def prompt(self) -> str:
        return "Choose a move."

    def lesson(self) -> str:
        return self._game.lesson(self.view, self.scene.events)

    def point_at(self, move: Move) -> str:
        self._steps = self.view.legal_moves.index(move)
        return self._game.phrases(self.view)[self._steps]

    def score_sheet(self, *, brief: bool = False) -> list[Text]:
        return [f"{self.names[seat]}: {self.view.scores[seat]}" for seat in self.view.seats]

    def _step(self, by: int) -> None:
        self._steps = self._cursor + by

    def _play(self) -> None:
        self.play(self.view.legal_moves[self._cursor])

    def _click(self, place: int) -> None:
        self._steps = place
        if self.clicked_again(place):
            self._play()
