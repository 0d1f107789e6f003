"""A checked record, stepped through both ways."""

import asyncio
from functools import partial
from typing import Any

from p2pcats.app.storage.records import Replay
from p2pcats.ui.tui.boards import Board, Scene, board_for
from p2pcats.ui.tui.screens import pages
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.frame import Frame, verdict
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.keys import KeyBinding, across, up_down
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import shortened

_LEAP = 10


class ReplayScreen(Screen[None]):
    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay = replay
        self._last = len(replay) - 1
        self._board: Board[Any] = board_for(replay.game)(replay.names, lambda move: None)
        self._rolling = asyncio.Event()
        self._go_to(0)

    async def live(self) -> None:
        while await self._rolling.wait():
            if self._at == self._last:
                self._rolling.clear()
            else:
                self._go_to(self._at + 1)
            self.terminal.redraw()
            await asyncio.sleep(1)

    def _go_to(self, number: int) -> None:
        replay = self._replay
        self._at = max(0, min(number, self._last))
        moment = replay[self._at]
        view = moment.views[replay.seat]
        self._board.look(Scene(view, moment.events, read_only=True))
        self._history = GameLog(replay.game, replay.names)
        self._history.tell(view.history)

    def _step(self, by: int) -> None:
        self._rolling.clear()
        self._go_to(self._at + by)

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

    def standing_keys(self) -> list[KeyBinding]:
        replay = self._replay
        reading = pages.keys(
            self.terminal,
            rules=partial(pages.rules, replay.game, replay.rules, len(replay.names)),
            points=self._board.score_sheet,
            log=self._history.page,
            fairness=partial(pages.fairness, replay.outcome.tally, None),
        )
        return [*reading, KeyBinding("q escape", "quit", partial(self.finish, None))]

    def draw(self, canvas: Canvas) -> None:
        replay, outcome = self._replay, self._replay.outcome
        me = None if replay.seat is None else replay.names[replay.seat]
        eyes = shortened(me or "a spectator", 20)
        title_bar(
            canvas,
            f"{replay.game.title} · {self._board.heading()} · as {eyes} saw it",
        )
        prompt = [
            (theme.ACCENT, f"Step {self._at + 1} of {self._last + 1} "),
            (theme.BOLD, f" {self._history.latest}"),
        ]
        stayed = len(outcome.players) - len(outcome.dropped)
        speech = verdict(outcome, me) if self._at == self._last else None
        status = pages.status(outcome.tally, stayed)
        Frame(self._board, prompt, status, self._history, speech).draw(canvas.part(0, 1))
        canvas.forget_clicks()
