"""A saved game between bots, with every hand open: one on the board, and the others below it."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any

from p2pcats.bots.arena.saved import rules_of
from p2pcats.bots.arena.story import Story
from p2pcats.games import Event, View
from p2pcats.games.view_text import secrets_to_text
from p2pcats.ui.tui.screens import pages
from p2pcats.ui.tui.screens.stepping import SteppingScreen
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import Pager
from p2pcats.ui.tui.widgets.frame import Frame
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.screen import title_bar
from p2pcats.ui.tui.widgets.spans import Text, flowed, shortened, width


class SavedGameScreen(SteppingScreen):
    """With no `seat`, the board is that of whoever is about to move."""

    def __init__(self, story: Story, seat: int | None) -> None:
        self._story = story
        self._seat = seat
        super().__init__(story.game, story.names, len(story.saved.moves) + 1)

    def _load_step(self, number: int) -> tuple[View[Any], Sequence[Event]]:
        self._position = position = next(self._story.positions(first=number + 1))
        seat = position.seat or 0 if self._seat is None else self._seat
        return position.views[seat], position.events

    def _next_seat(self) -> None:
        self._seat = ((self._board.view.seat or 0) + 1) % len(self._names)
        self._step(0)

    def _next_fault(self) -> None:
        steps = [(fault.move or self._last + 1) - 1 for fault in self._story.saved.faults]
        self._step(min((step for step in steps if step > self._at), default=min(steps)) - self._at)

    def _faults_page(self) -> list[Text]:
        return [line for fault in self._story.first_faults() for line in (*fault.splitlines(), "")]

    def standing_keys(self) -> list[KeyBinding]:
        rules = partial(pages.rules, self._game, rules_of(self._story.saved), len(self._names))
        faults = [
            KeyBinding("n", "next fault", self._next_fault),
            KeyBinding(
                "t", "trace", lambda: self.terminal.show(Pager("Faults", self._faults_page))
            ),
        ]
        return [
            *pages.keys(
                self.terminal, rules=rules, points=self._board.score_sheet, log=self._history.page
            ),
            KeyBinding("s", "next seat", self._next_seat),
            *(faults if self._story.saved.faults else ()),
            KeyBinding("q escape", "close", partial(self.finish, None)),
        ]

    def draw(self, canvas: Canvas) -> None:
        story, position, board = self._story, self._position, self._board
        title_bar(canvas, f"{self._game.title} · game {story.saved.number} · {board.heading()}")
        step = (theme.ACCENT, f"Step {self._at + 1} of {self._last + 1} ")
        # A fault can push the move off this line, so the move comes first and the cause below.
        deed = story.deed(position) if position.move else "The game is over."
        body = canvas.part(0, 1)
        frame = Frame(
            board, [step, (theme.BOLD, f" {deed}")], "all hands open", self._history, None
        )
        stage = frame.draw(body)
        panel = body.part(1, stage.height + 2, stage.width - 2)
        panel.fill("", " ")
        notes = [story.fault_at(position)] if position.move else [story.result()]
        below = panel.part(0, self._draw_hands(panel) if position.move else 0)
        below.lines(0, 0, flowed([*filter(None, notes), self._history.latest], below.width))
        canvas.forget_clicks()

    def _draw_hands(self, panel: Canvas) -> int:
        """Return how many rows they take."""
        others = [seat for seat in range(len(self._names)) if seat != self._board.view.seat]
        rows = len(others) if len(others) <= panel.height else ceil(len(others) / 2)
        columns = panel.width // ceil(len(others) / rows)
        for place, seat in enumerate(others):
            secrets = f" {secrets_to_text(self._position.views[seat])}"
            name = shortened(self._names[seat], max(columns - width(secrets) - 1, 6))
            cell = panel.part(place // rows * columns, place % rows, columns, 1)
            cell.put(0, 0, [(theme.BOLD, name), ("", secrets)])
        return rows
