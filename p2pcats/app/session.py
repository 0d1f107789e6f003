"""One front end's connection to the client: the keyboard's, or one phone's.

What must stay true: a session is given no view but the public one and those of its own people.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from p2pcats.app import requests
from p2pcats.app.snapshots import GameSnapshot, Moment, Snapshot, Views
from p2pcats.errors import Problem
from p2pcats.games import Event, IllegalMove, Move
from p2pcats.games.history import History

if TYPE_CHECKING:
    from p2pcats.app.client import Client
    from p2pcats.app.game.live import LiveGame

#: A front end that is further behind than this skips the oldest moments, but none of their events.
MAX_MOMENTS = 200


class Session:
    """`person` is whose phone this is. With None, it serves everyone at the keyboard."""

    def __init__(self, client: "Client", person: bytes | None) -> None:
        self.person = person
        self._client = client
        self._listeners: list[Callable[[], None]] = []
        self._changed = asyncio.Event()
        self._game: LiveGame | None = None
        self._moments: deque[Views] = deque(maxlen=MAX_MOMENTS)
        self._history: History[Event] | None = None  # as of the last moment taken
        self._showing: int | None = None
        self._has_laptop: int | None = None
        self._guided = False
        self._seen_result = False
        self.snapshot = self._take_snapshot()

    # What a front end reads.

    async def changed(self) -> None:
        """Wait until the snapshot or the backlog has changed since the last such wait ended."""
        await self._changed.wait()
        self._changed.clear()

    @contextlib.contextmanager
    def listening(self, on_change: Callable[[], None]) -> Iterator[None]:
        """Have `on_change` called at each such change."""
        self._listeners.append(on_change)
        try:
            yield
        finally:
            self._listeners.remove(on_change)

    @property
    def backlog(self) -> int:
        """How many moments of `snapshot.game` are waiting to be shown."""
        return len(self._moments)

    def next_moment(self) -> Moment | None:
        """The oldest moment not yet taken. The first has no events: it is how we found things."""
        if not self._moments:
            return None
        views = self._moments.popleft()
        history = views[None].events
        if self._history is not None:
            # Not simply its length, as a drop can cancel steps that had already been shown.
            events = history[history.shared_length(self._history) :]
        else:
            # A spectator who comes late is told the game so far.
            events = () if self._game and self._game.here else history[:]
        self._history = history
        if not self._moments:
            self.refresh()
        return Moment(views, events)

    async def hint(self) -> Move:
        """A good move for the person whose turn it is."""
        game = self.snapshot.game
        if not (self._game and game and game.holder is not None and game.my_turn):
            raise Problem("There is no hint, as it is not your turn.")
        return await self._game.hint(game.holder)

    # What a front end asks.

    def send(self, request: requests.Request) -> None:
        """Raise a `Problem` if it is refused. Otherwise `snapshot` already shows its effect."""
        if not isinstance(request, requests.SeatRequest):
            self._check_is_keyboard()
        game = self.snapshot.game
        match request:
            case requests.MakeMove(turn, move):
                if not (self._game and game and game.holder is not None and game.my_turn):
                    raise IllegalMove("it is not your turn")
                self._game.make_move(turn, game.holder, move)
                self._showing = None
            case requests.ShowHand():
                if game and game.mover is not None:
                    self._showing = self._has_laptop = game.mover
            case requests.SetGuide(shown):
                self._guided = shown
                if game and not shown and self.person is None:
                    self._client.profile.set_taught(game.game)
            case _:
                self._client.handle(request, self._asker(request))
                self._seen_result |= isinstance(request, requests.BackToRoom)
        self._client.refresh()

    async def perform(self, request: requests.SlowRequest) -> None:
        """Like `send`. Until it is done, `snapshot.status` says what it is waiting for."""
        self._check_is_keyboard()
        await self._client.perform(request)

    def close(self) -> None:
        self._client.sessions.remove(self)

    # For the client.

    def add_moment(self, game: "LiveGame", views: Views) -> None:
        if game is self._game:
            seats = (None, *game.seats_of(self.person))
            self._moments.append({seat: views[seat] for seat in seats})
            self._notify()

    def refresh(self) -> None:
        snapshot = self._take_snapshot()
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self._notify()

    def _notify(self) -> None:
        self._changed.set()
        for listener in self._listeners:
            listener()

    def _check_is_keyboard(self) -> None:
        if self.person is not None:
            raise Problem("Only the laptop can do that.")

    def _asker(self, request: requests.Request) -> bytes | None:
        """The person on whose behalf a request is made, if it is known."""
        if isinstance(request, requests.LetBotPlay) and request.person not in (None, self.person):
            self._check_is_keyboard()
            return request.person
        if self.person is None and self._game and self._has_laptop is not None:
            return self._game.person_at(self._has_laptop)
        return self.person

    def _take_snapshot(self) -> Snapshot:
        snapshot = self._client.snapshot()
        self._follow(self._client.game)
        if self.person is not None:
            mine = tuple(person for person in snapshot.people if person.id == self.person)
            room = snapshot.room and replace(
                snapshot.room, code=None, is_opener=False, awaits_start=False
            )
            snapshot = replace(snapshot, names=(), tables=(), unfinished=(), people=mine, room=room)
        if snapshot.phase == "result" and self._seen_result:
            self._moments.clear()
            return replace(snapshot, phase="waiting", game=None)
        if self._game and snapshot.game:
            return replace(snapshot, game=self._for_my_people(self._game, snapshot.game))
        return snapshot

    def _follow(self, game: "LiveGame | None") -> None:
        if game is self._game:
            return
        self._game = game
        self._moments.clear()
        self._history = self._showing = self._has_laptop = None
        if game:
            seats = game.seats_of(self.person)
            # A phone that arrives after a game has no result to read.
            self._seen_result = self.person is not None and not seats and game.report is not None
            taught = self.person is None and self._client.profile.is_taught(game.terms.game)
            self._guided = bool(seats) and not taught and not self._client.options.script
            if game.views:
                self._moments.append({seat: game.views[seat] for seat in (None, *seats)})

    def _for_my_people(self, live: "LiveGame", game: GameSnapshot) -> GameSnapshot:
        people = live.seats_of(self.person)
        due = [] if self._moments else [seat for seat in live.choosing if seat in people]
        # Whoever holds the laptop is asked first, which saves passing it.
        mover = self._has_laptop if self._has_laptop in due else next(iter(due), None)
        if mover != self._showing:
            self._showing = None
        holder = people[0] if len(people) == 1 else self._showing
        game = replace(
            game,
            people=people,
            mover=mover,
            holder=holder,
            has_laptop=self._has_laptop,
            guided=self._guided,
        )
        if self.person is not None:
            return replace(game, ballot=(), vote_due=False, knocking=())
        return game
