"""What every replay shares: a board and its history, stepped through or played by itself."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from p2pcats.games import Event, Game, View
from p2pcats.ui.tui.boards import Board, Scene, board_for
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.keys import KeyBinding, across, up_down
from p2pcats.ui.tui.widgets.screen import Screen

_LEAP = 10


class SteppingScreen(Screen[None]):
    def __init__(self, game: Game, names: Sequence[str], steps: int) -> None:
        super().__init__()
        self._game = game
        self._names = names
        self._last = steps - 1
        self._board: Board[Any] = board_for(game)(names, lambda move: None)
        self._rolling = asyncio.Event()
        self._go_to(0)

    @abstractmethod
    def _load_step(self, number: int) -> tuple[View[Any], Sequence[Event]]:
        """The view to draw at this step, and what has just happened."""

    async def live(self) -> None:
        while await self._rolling.wait():
            if self._at == self._last:
                self._rolling.clear()
            else:
                self._go_to(self._at + 1)
            self.terminal.redraw()
            await asyncio.sleep(1)

    def keys(self) -> list[KeyBinding]:
        rolling = self._rolling.is_set()
        return [
            *across("step", self._step),
            *up_down(f"{_LEAP} steps", lambda by: self._step(by * _LEAP)),
            KeyBinding("home", "start", partial(self._step, -self._last)),
            KeyBinding("end", "end", partial(self._step, self._last)),
            KeyBinding(
                "space enter",
                "pause" if rolling else "play",
                self._rolling.clear if rolling else self._rolling.set,
            ),
        ]

    def _step(self, by: int) -> None:
        self._rolling.clear()
        self._go_to(self._at + by)

    def _go_to(self, number: int) -> None:
        self._at = max(0, min(number, self._last))
        view, events = self._load_step(self._at)
        self._board.look(Scene(view, events, read_only=True))
        self._history = GameLog(self._game, self._names)
        self._history.tell(view.events)
