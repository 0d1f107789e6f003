"""A live game: the board, whose turn it is, and all the help and talk around it."""

import asyncio
import contextlib
import time
from functools import partial
from typing import Any

from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.snapshots import Moment, Outcome
from p2pcats.errors import Problem
from p2pcats.ui.tui.boards import Board
from p2pcats.ui.tui.boards.cards import card_size
from p2pcats.ui.tui.screens import pages, peers
from p2pcats.ui.tui.screens.hot_seat import SLOW_AFTER, HotSeat
from p2pcats.ui.tui.screens.pacing import Pacer
from p2pcats.ui.tui.screens.peers import ChatLine, named
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Action, Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import Confirm
from p2pcats.ui.tui.widgets.frame import Frame, Speech, verdict
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.ranking import draw_ranking
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text


class TableScreen(Screen[bool]):
    """The answer is whether the player wants a rematch."""

    def __init__(self, sitting: LiveGame) -> None:
        super().__init__()
        self._sitting = sitting
        self._pacer = Pacer(sitting, self._changed, self._tell)
        self._history = GameLog(sitting.game, sitting.names)
        self._hot_seat = HotSeat(sitting, self._pacer)
        self._guided = sitting.game.name not in sitting.options.home.settings().taught
        self._outcome: Outcome | None = None
        self._hint = ""
        self._remarks = 0
        self._cards_shown = self._begun = self._muted = self._leaving = False
        self._rung_for: object = None

    async def live(self) -> None:
        self._sitting.on_change = self._changed
        self.spawn(self._pacer.run())
        self.spawn(self._keep_time())
        self._outcome = await self._sitting.run()
        if self._sitting.people and self._outcome.verdict == "fair":
            # Seeing the guide once more is better than losing the result to a full disk.
            with contextlib.suppress(Problem):
                self._graduate()

    async def _keep_time(self) -> None:
        """Redraw when the passing of time changes something, and not merely as it passes."""
        stages = None
        while True:
            await asyncio.sleep(1)
            waited = time.monotonic() - self._sitting.moved_at
            now = waited > SLOW_AFTER, waited > peers.STALLED_AFTER, self._history.fresh_remark
            if now != stages:
                stages = now
                self.terminal.redraw()

    def _changed(self) -> None:
        sitting = self._sitting
        for remark in sitting.remarks_after(self._remarks):
            self._history.hear(remark)
        self._remarks = sitting.remarked
        self._pacer.wake()
        mover, turn = self._hot_seat.mover, sitting.progress.head
        if mover is not None and self._rung_for != turn:
            self._rung_for, self._hint, self.refusal = turn, "", ""
            if not self._muted:
                self.terminal.bell()
        self.terminal.redraw()

    def _tell(self, moment: Moment) -> None:
        # A resumed game begins with a past that is in no moment's events.
        self._history.tell(moment.events if self._begun else moment.views[None].history)
        self._begun = True

    def _ended(self) -> Outcome | None:
        """The outcome, once it may be shown. A cheat is not kept waiting for."""
        outcome = self._outcome
        return outcome if outcome and (outcome.culprit or self._pacer.caught_up) else None

    # Keys.

    def keys(self) -> list[KeyBinding]:
        sitting, pacer, board = self._sitting, self._pacer, self._hot_seat.board()
        if ended := self._ended():
            again = not ended.culprit and set(sitting.people) & set(sitting.progress.seats)
            keys = [KeyBinding("r", "rematch", partial(self.finish, True))] if again else []
            label = "show the ranking" if self._cards_shown else "show the cards"
            return [*keys, KeyBinding("s", label, self._toggle_cards)]
        if pacer.stopped:
            keys = [KeyBinding("enter space", "go on", pacer.skip)]
        elif (seat := self._hot_seat.passing_to) is not None:
            # Not Enter or Space: one press too many would show the next player's hand.
            keys = [KeyBinding("m", "show my hand", partial(self._hot_seat.hand_to, seat))]
        else:
            keys = board.keys() if board else []
            if board and self._hot_seat.mine:
                keys.append(KeyBinding("h", "hint", partial(self._ask_hint, board)))
            else:
                keys.append(KeyBinding("space", "skip ahead", pacer.skip))
        return [*peers.keys(sitting, self.terminal), *keys]

    def standing_keys(self) -> list[KeyBinding]:
        sitting = self._sitting
        words = sitting.words if sitting.company else None
        keys = pages.keys(
            self.terminal,
            rules=partial(pages.rules, sitting.game, sitting.rules, len(sitting.names)),
            points=self._score_sheet,
            log=self._history.page,
            fairness=lambda: pages.fairness(sitting.progress.tally, words),
        )
        keys.append(KeyBinding("b", "", self._toggle_bell))
        if sitting.people:
            keys.append(KeyBinding("t", "talk" * bool(sitting.company), self._talk))
            if not self._ended():
                keys.append(
                    KeyBinding("g", "hide guide" if self._guided else "guide", self._toggle_guide)
                )
        return [*keys, KeyBinding("q", "leave", self._leave)]

    def do(self, action: Action) -> None:
        self._hint = ""
        super().do(action)

    def interrupted(self) -> bool:
        if self._leaving or not self._needs_us():
            return False
        self.do(self._quit)
        return True

    async def _ask_hint(self, board: Board[Any]) -> None:
        view, self._hint = board.view, "Let me think…"
        move = await self._sitting.hint(view)
        if self._hot_seat.board() is board and board.view is view and self._hot_seat.mine:
            self._hint = f"I would {board.point_at(move)}. Enter does that."

    def _score_sheet(self) -> list[Text]:
        board = self._hot_seat.board()
        return board.score_sheet() if board else ["Nothing has been dealt yet."]

    async def _talk(self) -> None:
        if text := await self.terminal.show(ChatLine()):
            self._sitting.say(text, self._hot_seat.holder)

    def _toggle_cards(self) -> None:
        self._cards_shown = not self._cards_shown

    def _toggle_bell(self) -> None:
        self._muted = not self._muted
        self._history.note(f"The bell is {'off' if self._muted else 'on'}.")

    def _toggle_guide(self) -> None:
        self._guided = not self._guided
        if not self._guided:
            self._graduate()

    def _graduate(self) -> None:
        home, game = self._sitting.options.home, self._sitting.game.name
        settings = home.settings()
        if game not in settings.taught:
            settings.taught.append(game)
            home.save_settings(settings)

    def _needs_us(self) -> bool:
        progress = self._sitting.progress
        return not progress.outcome and not set(self._sitting.here).isdisjoint(progress.seats)

    async def _may_leave(self) -> bool:
        if not self._needs_us():
            return True
        words = ["The game is saved. The lobby, or `p2pcats resume`, brings you back to it."]
        if self._sitting.company:
            words += ["", "The others must wait for you, or vote to go on without you."]
        self._leaving = True
        try:
            return await self.terminal.show(Confirm("Leave the game?", *words, mood=Mood.PUZZLED))
        finally:
            self._leaving = False

    async def _leave(self) -> None:
        if await self._may_leave():
            self.finish(False)

    async def _quit(self) -> None:
        if await self._may_leave():
            self.terminal.quit()

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        sitting, board, ended = self._sitting, self._hot_seat.board(), self._ended()
        heading = f" · {board.heading()}" if board else ""
        title_bar(canvas, sitting.game.title + heading, sitting.words if sitting.company else "")
        middle = canvas.part(2, 3, canvas.width - 4)
        if ended and ended.culprit:
            cats.says(middle, Mood.CROSS, pages.cheating(ended, sitting.record))
        elif board is None:
            cats.says(middle, Mood.SLEEPY, [[(theme.BOLD, "Getting the table ready…")]])
        else:
            status = pages.status(sitting.progress.tally, len(sitting.progress.seats))
            status += f" · {sitting.spectators} watching" * bool(sitting.spectators)
            ranking = None
            if ended and ended.winners and not self._cards_shown:
                me = None if board.view.seat is None else sitting.names[board.view.seat]
                ranking = partial(draw_ranking, outcome=ended, me=me)
            prompt, speech = self._prompt(board), self._speech(board)
            frame = Frame(board, prompt, status, self._history, speech, ranking)
            stage = frame.draw(canvas.part(0, 1))
            if (seat := self._hot_seat.passing_to) is not None:
                hand = card_size(board.big)[1] + 1
                self._draw_curtain(stage.part(1, stage.height - hand, stage.width - 2), seat)

    def _draw_curtain(self, curtain: Canvas, seat: int) -> None:
        """It lies where the hand will be. The board under it was given only the public view."""
        name = named(self._sitting, [seat])
        curtain.on_click(partial(self._hot_seat.hand_to, seat))
        words: list[Text] = [
            [(theme.BOLD, f"Pass the laptop to {name}.")],
            f"No peeking! {name}, press m when only you can see.",
        ]
        cats.says(curtain.box(theme.ACCENT).part(1, 0), Mood.SLEEPY, words)

    def _prompt(self, board: Board[Any]) -> Text:
        if self.refusal:
            mood, style, words = Mood.PUZZLED, theme.BAD, self.refusal
        elif self._hot_seat.mine:
            mood, style, words = Mood.GLAD, theme.BOLD, self._hint or board.prompt()
        elif self._ended():
            offer = " A rematch is on offer: press r to join!" * self._sitting.rematch_offered
            mood, style, words = Mood.CALM, theme.BOLD, f"Game over.{offer}"
        else:
            mood, style, words = Mood.CALM, "", self._hot_seat.waiting() or self._history.latest
        return [
            (theme.CHOSEN if self._hot_seat.mine else theme.ACCENT, mood.face),
            (style, f" {words}"),
        ]

    def _speech(self, board: Board[Any]) -> Speech | None:
        me = self._hot_seat.holder
        if ended := self._ended():
            return verdict(ended, None if me is None else self._sitting.names[me])
        if news := list(peers.news(self._sitting)):
            return Speech(Mood.PUZZLED, news)
        if self._guided and me in board.view.seats:
            return Speech(Mood.CALM, [board.lesson()], can_wait=True)
        return None
