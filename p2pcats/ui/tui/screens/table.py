"""A live game's keys: moves, hints, pages to read, and what comes after the result."""

import asyncio
from functools import partial
from typing import Any

from p2pcats.app import Client, GameReport, GameSnapshot, Moment, Session, requests
from p2pcats.games import IllegalMove, Move
from p2pcats.ui.phone import Phones
from p2pcats.ui.tui.boards import Board
from p2pcats.ui.tui.screens import leaving, pages, peers
from p2pcats.ui.tui.screens.at_table import AtTable
from p2pcats.ui.tui.screens.live_boards import LiveBoards
from p2pcats.ui.tui.screens.pacing import Pacer
from p2pcats.ui.tui.screens.replay import open_replay
from p2pcats.ui.tui.screens.table_layout import TableLayout
from p2pcats.ui.tui.widgets.canvas import Action, Canvas
from p2pcats.ui.tui.widgets.dialogs import Menu, Page
from p2pcats.ui.tui.widgets.game_log import FRESH_SECONDS, GameLog
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Text


class TableScreen(AtTable):
    """Shows the game in the session's snapshot, until there is none or it is another."""

    def __init__(self, client: Client, session: Session, phones: Phones) -> None:
        super().__init__(client, session, phones)
        game = session.snapshot.game
        assert game
        self._pacer = Pacer(session, game, self.changed, self._tell)
        self._boards = LiveBoards(game, self._pacer, self._play)
        self._history = GameLog(game.game, game.names)
        self._hint = ""
        self._cards_shown = self._begun = self._muted = self._leaving = False
        self._rung_for: bytes | None = None

    @property
    def _game(self) -> GameSnapshot:
        return self._boards.game

    async def live(self) -> None:
        self.spawn(self._pacer.run())
        await super().live()

    def changed(self) -> None:
        snapshot = self.session.snapshot
        game = snapshot.game
        if game is None or game.id != self._game.id:
            self.move_on()
            return
        self._boards.game = game
        self._boards.hidden &= game.holder is not None
        if self._history.hear(snapshot.log):
            self.spawn(asyncio.sleep(FRESH_SECONDS))  # a job that ends redraws the screen
        self._pacer.wake()
        next_game = bool(snapshot.room and snapshot.room.starting)
        if (self._boards.mover is not None or next_game) and self._rung_for != game.turn:
            self._rung_for, self._hint, self.refusal = game.turn, "", ""
            if not self._muted:
                self.terminal.bell()
        self.terminal.redraw()

    def _tell(self, moment: Moment) -> None:
        # A resumed game begins with a past that is in no moment's events.
        self._history.tell(moment.events if self._begun else moment.views[None].events)
        self._begun = True

    def _ended(self) -> GameReport | None:
        """The report, once it may be shown. Only a fair ending waits for its last moves."""
        report = self._game.report
        waits = report and report.outcome.verdict == "fair" and not self._pacer.caught_up
        return None if waits else report

    # Keys.

    def keys(self) -> list[KeyBinding]:
        game, session = self._game, self.session
        if report := self._ended():
            return self._result_keys(report)
        return [
            *peers.keys(game, session, self.terminal),
            *leaving.take_back_keys(session, self.terminal),
            *self._playing_keys(),
        ]

    def _playing_keys(self) -> list[KeyBinding]:
        boards, pacer, board = self._boards, self._pacer, self._boards.board()
        if pacer.stopped:
            return [KeyBinding("enter space", "go on", pacer.skip)]
        skip = KeyBinding("space", "skip ahead", pacer.skip)
        if boards.passing_to is not None or boards.hidden:
            # Not Enter or Space: one press too many would show the next player's hand.
            show = KeyBinding("m", "show my hand", self._show_hand)
            return [show] if boards.mover is not None else [show, skip]
        if board and boards.my_turn:
            hint = KeyBinding("h", "hint" * self._game.hints, partial(self._ask_hint, board))
            return [*board.keys(), hint]
        resting = self._game.holder in self._game.bot_plays
        return [*(board.keys() if board and not resting else ()), skip]

    def _result_keys(self, report: GameReport) -> list[KeyBinding]:
        keys = [KeyBinding("enter r", "next game", self._back_to_room)]
        if report.record and self._game.people and not report.outcome.culprit:
            keys.append(KeyBinding("v", "review my moves", partial(self._review, report)))
        if report.outcome.winners:
            label = "show the ranking" if self._cards_shown else "show the cards"
            keys.append(KeyBinding("s", label, self._toggle_cards))
        return keys

    def standing_keys(self) -> list[KeyBinding]:
        game = self._game
        keys = pages.keys(
            self.terminal,
            rules=partial(pages.rules, game.game, game.rules, len(game.names)),
            points=self._score_sheet,
            log=lambda: [*self._history.page(), *self._game.alerts],
            fairness=self._fairness_page,
        )
        keys += [KeyBinding("b", "", self._toggle_bell), self.talk_key(networked=game.networked)]
        if game.people and not self._ended():
            if game.holder is not None and not self._boards.hidden:
                keys.append(KeyBinding("m", "hide hand", self._hide_hand))
            guide = partial(self.session.send, requests.SetGuide(not game.guided))
            keys.append(
                KeyBinding("g", "no guide" * (game.guided and not self.phones.people), guide)
            )
        if self.phones.people:
            keys.append(KeyBinding("i", "phones", self.show_phones))
        return [*keys, KeyBinding("q", "leave", self._leave)]

    def do(self, action: Action) -> None:
        self._hint = ""
        super().do(action)

    def interrupted(self) -> bool:
        if self._leaving or not self._game.unfinished:
            return False
        self.do(self._quit)
        return True

    def _play(self, move: Move) -> None:
        board = self._boards.board()
        if self.terminal.repeated and board and len(board.view.legal_moves) > 1:
            raise IllegalMove("That was a double press. If you mean it, press once more.")
        self.session.send(requests.MakeMove(self._game.turn, move))
        self._pacer.moved()

    def _show_hand(self) -> None:
        self._boards.hidden = False
        if self._boards.passing_to is not None:
            self.session.send(requests.ShowHand())

    def _hide_hand(self) -> None:
        self._boards.hidden = True

    async def _ask_hint(self, board: Board[Any]) -> None:
        view, self._hint = board.view, "Let me think…"
        try:
            move = await self.session.hint()
        finally:
            self._hint = ""
        if self._boards.board() is board and board.view is view and self._boards.my_turn:
            self._hint = f"I would {board.advise(move)}. Enter does that."

    def _score_sheet(self) -> list[Text]:
        board = self._boards.board()
        return board.score_sheet() if board else ["Nothing has been dealt yet."]

    def _fairness_page(self) -> Page:
        game, moment = self._game, self._pacer.moment
        luck = game.game.luck(moment.views[None], game.names) if moment else []
        return lambda: pages.fairness(self._game.progress.tally, game.words, luck)

    def _toggle_cards(self) -> None:
        self._cards_shown = not self._cards_shown

    def _toggle_bell(self) -> None:
        self._muted = not self._muted
        self._history.note(f"The bell is {'off' if self._muted else 'on'}.")

    def _back_to_room(self) -> None:
        if not self.terminal.repeated:
            self.session.send(requests.BackToRoom())

    async def _review(self, report: GameReport) -> None:
        names = [self._game.names[seat] for seat in self._game.people]
        name: str | None = names[0]
        if names[1:]:
            name = await self.terminal.show(Menu("Review", "Whose moves?", {n: n for n in names}))
        if name and report.record:
            home = self.client.options.home
            await open_replay(self.terminal, home, report.record, name, review=True)

    async def _ask_to_leave(self) -> requests.Leave | None:
        self._leaving = True
        try:
            return await leaving.ask_to_leave(self._game, self.session, self.terminal)
        finally:
            self._leaving = False

    async def _leave(self) -> None:
        if leave := await self._ask_to_leave():
            self.finish(leave)

    async def _quit(self) -> None:
        leave = await self._ask_to_leave()
        if leave and leave.for_good:
            self.finish(leave)
        elif leave:
            self.terminal.quit()

    def draw(self, canvas: Canvas) -> None:
        layout = TableLayout(
            self._boards,
            self._history,
            report=self._ended(),
            room=self.session.snapshot.room,
            refusal=self.refusal,
            hint=self._hint,
            cards_shown=self._cards_shown,
            show_hand=self._show_hand,
        )
        layout.draw(canvas)
