"""A checked record, stepped through both ways."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from p2pcats.app import Damaged, DataFolder, Replay, Review
from p2pcats.errors import Problem
from p2pcats.games import Event, View
from p2pcats.ui import wording
from p2pcats.ui.tui.screens import pages
from p2pcats.ui.tui.screens.review import mark_after, mark_at, marked_move, summary
from p2pcats.ui.tui.screens.stepping import SteppingScreen
from p2pcats.ui.tui.screens.wait import wait_for
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import Page
from p2pcats.ui.tui.widgets.frame import Frame, verdict
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.screen import title_bar
from p2pcats.ui.tui.widgets.spans import shortened


async def open_replay(
    terminal: Terminal, home: DataFolder, record: Path, name: str | None, *, review: bool = False
) -> None:
    """Check a record on a thread, and then step through it."""
    try:
        replay = await wait_for(
            terminal, "Checking the record…", partial(Replay, home, record, name)
        )
    except Damaged as damage:
        raise Problem(f"{record} is damaged: {damage}.") from None
    if replay:
        await terminal.show(ReplayScreen(replay, review=review))


class ReplayScreen(SteppingScreen):
    """With `review`, it goes to the costliest move as soon as that is known."""

    def __init__(self, replay: Replay, *, review: bool = False) -> None:
        self._review: Review | None = None
        self._starts_review = review
        self._replay = replay
        super().__init__(replay.game, replay.names, len(replay))

    async def live(self) -> None:
        if self._starts_review:
            self.spawn(self._run_review())
        await super().live()

    def _load_step(self, number: int) -> tuple[View[Any], Sequence[Event]]:
        moment = self._replay[number]
        return moment.views[self._replay.seat], moment.events

    async def _run_review(self) -> None:
        self._review, at = Review(self._replay), self._at
        await self._review.run(self.terminal.redraw)
        if self._at == at and self._review.marks:
            self._step(self._review.marks[0].step - at)

    def _review_keys(self) -> list[KeyBinding]:
        review = self._review
        if review is None and self._replay.seat is not None:
            return [KeyBinding("v", "review my moves", self._run_review)]
        if review and review.marks:
            ahead = mark_after(review, self._at).step - self._at
            return [KeyBinding("v", "next costly move", partial(self._step, ahead))]
        return []

    def standing_keys(self) -> list[KeyBinding]:
        replay = self._replay
        reading = pages.keys(
            self.terminal,
            rules=partial(pages.rules, replay.game, replay.rules, len(replay.names)),
            points=self._board.score_sheet,
            log=self._history.page,
            fairness=self._fairness_page,
        )
        return [
            *reading,
            *self._review_keys(),
            KeyBinding("q escape", "close", partial(self.finish, None)),
        ]

    def _fairness_page(self) -> Page:
        replay = self._replay
        luck = replay.game.luck(replay[-1].views[None], replay.names)
        return partial(pages.fairness, replay.outcome.tally, "", luck)

    def draw(self, canvas: Canvas) -> None:
        replay, outcome = self._replay, self._replay.outcome
        me = None if replay.seat is None else replay.names[replay.seat]
        viewer = shortened(me or "a spectator", 20)
        title_bar(
            canvas,
            f"{replay.game.title} · {self._board.heading()} · as {viewer} saw it",
        )
        prompt = [
            (theme.ACCENT, f"Step {self._at + 1} of {self._last + 1} "),
            (theme.BOLD, f" {self._history.latest}"),
        ]
        stayed = len(outcome.players) - len(outcome.dropped)
        speech = verdict(outcome, me) if self._at == self._last else None
        status = wording.proof_status(outcome.tally, stayed)
        board = self._board
        if self._review and (mark := mark_at(self._review, self._at)):
            board, speech = marked_move(replay, self._review, mark)
        elif self._review and not speech:
            speech = summary(self._review)
        Frame(board, prompt, status, self._history, speech).draw(canvas.part(0, 1))
        canvas.forget_clicks()
