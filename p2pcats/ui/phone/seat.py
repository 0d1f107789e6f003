"""One phone's seat: what it is sent, and what it may ask. It outlasts any one connection.

What must stay true: all that is sent comes from this person's own session, and so do all requests.
"""

import asyncio
import contextlib
import copy
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from p2pcats.app import Moment, Session, requests
from p2pcats.errors import Problem
from p2pcats.games import IllegalMove, Move
from p2pcats.ui.phone import messages
from p2pcats.ui.phone.boards.choices import Json
from p2pcats.ui.phone.messages import CloseCode
from p2pcats.ui.phone.state import moment_json, state

#: A reload is over sooner than this, and is not worth telling the table about.
AWAY_AFTER = 2.0


class PhoneConnection:
    """The seat's side of one socket."""

    def __init__(self) -> None:
        #: Set whenever there may be something to send.
        self.woken = asyncio.Event()
        self.ending: tuple[CloseCode, str] | None = None

    def end(self, code: CloseCode, reason: str) -> None:
        self.ending = self.ending or (code, reason)
        self.woken.set()


class PhoneSeat:
    def __init__(self, session: Session, stand_up: Callable[[], None]) -> None:
        self._session = session
        self._stand_up = stand_up
        self._connection: PhoneConnection | None = None
        #: The latest moment taken, and the id of its game.
        self._latest: tuple[bytes, Moment] | None = None
        self._unsent: list[Moment] = []
        self._away_timer = self._start_away_timer()

    @property
    def connected(self) -> bool:
        return self._connection is not None

    def disconnect(self, code: CloseCode, reason: str) -> None:
        if self._connection:
            self._connection.end(code, reason)
            self._connection = None
            self._away_timer = self._start_away_timer()

    def close(self, code: CloseCode, reason: str) -> None:
        self.disconnect(code, reason)
        self._away_timer.cancel()
        self._session.close()

    @contextlib.asynccontextmanager
    async def connect(self) -> AsyncIterator[PhoneConnection]:
        """The newest connection has the seat: an older one may be dead without knowing it."""
        self.disconnect(CloseCode.OPEN_ELSEWHERE, "Only one tab at a time can have your seat.")
        self._connection = connection = PhoneConnection()
        self._away_timer.cancel()
        self._set_away(False)
        try:
            with self._session.listening(connection.woken.set):
                yield connection
        finally:
            if self._connection is connection:
                self.disconnect(CloseCode.TRY_AGAIN, "")

    def _start_away_timer(self) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(AWAY_AFTER, self._set_away, True)

    def _set_away(self, away: bool) -> None:
        with contextlib.suppress(Problem):  # the laptop may be leaving the table
            self._session.send(requests.SetAway(away))

    # To the phone.

    async def updates(self, connection: PhoneConnection) -> AsyncIterator[Json | bytes]:
        """Everything at first, and then what changes. A finished game's record goes as bytes."""
        sent: Json = {}
        record: Path | None = None
        while not connection.ending:
            connection.woken.clear()
            moments = self._take_moments(afresh=not sent)
            snapshot = self._session.snapshot
            now = state(snapshot, snapshot.people[0]) if snapshot.people else None
            changes = {k: v for k, v in (now or {}).items() if k not in sent or sent[k] != v}
            sent |= changes
            if changes or moments:
                yield {"type": "update", "state": changes, "moments": moments}
            report = snapshot.game and snapshot.game.report
            if report and report.record and report.record != record:
                record = report.record
                with contextlib.suppress(OSError):  # then the page offers no download
                    yield await asyncio.to_thread(record.read_bytes)
            await connection.woken.wait()

    def _take_moments(self, *, afresh: bool) -> list[Json]:
        game = self._session.snapshot.game
        taken, self._unsent = [*self._unsent, *iter(self._session.next_moment, None)], []
        if not (game and game.people):
            return []
        if taken:
            self._latest = game.id, taken[-1]
        if afresh and self._latest and self._latest[0] == game.id:
            return [moment_json(game, self._latest[1], retell=True)]
        return [moment_json(game, moment, retell=False) for moment in taken]

    # From the phone.

    async def handle(self, message: messages.SeatMessage) -> Json | None:
        """Return the answer, if there is one. A refusal is a `Problem`."""
        session, game = self._session, self._session.snapshot.game
        match message:
            case messages.Ping():
                return {"type": "pong"}
            case messages.MoveMessage(turn, text):
                if not game or turn != game.turn.hex():
                    raise IllegalMove("that move was for an earlier turn")
                if text not in game.game.moves_by_text:
                    raise IllegalMove("that is not a move of this game")
                session.send(requests.MakeMove(game.turn, move := game.game.moves_by_text[text]))
                self._show_pick(game.people[0], move)
            case messages.Hint():
                move = await session.hint()
                return {"type": "hint", "turn": game and game.turn.hex(), "move": str(move)}
            case messages.Luck() if game and self._latest and self._latest[0] == game.id:
                sections = game.game.luck(self._latest[1].views[None], game.names)
                return {"type": "luck", "sections": [[each.title, each.lines] for each in sections]}
            case messages.ChatMessage(text):
                session.send(requests.Say(text))
            case messages.BotMessage(wanted):
                session.send(requests.LetBotPlay(wanted))
            case messages.Back():
                session.send(requests.BackToRoom())
            case messages.Stand():
                self._stand_up()
        return None

    def _show_pick(self, seat: int, move: Move) -> None:
        """A secret pick is no event, so no moment shows it until everyone has picked."""
        assert self._latest
        game_id, moment = self._latest
        view = copy.copy(moment.views[seat])
        if len(view.to_move) > 1:
            view.picked, view.legal_moves = move, ()
            self._latest = game_id, Moment({**moment.views, seat: view}, ())
            self._unsent.append(self._latest[1])
