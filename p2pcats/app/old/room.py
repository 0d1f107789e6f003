"""What the opener's waiting room and a guest's have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.seating import PendingSeat, set_up, table_words
from p2pcats.app.old.snapshots import Member, Roster
from p2pcats.app.options import Options
from p2pcats.app.packets import Greeting, Packet, Seating
from p2pcats.app.storage.journal import Journal
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.table.terms import Terms, shown_names

if TYPE_CHECKING:
    from p2pcats.app.old.transport import Transport


class Room(ABC):
    """A screen awaits `sitting`, redraws at `on_change`, and calls `close` if it leaves first."""

    def __init__(self, options: Options, line: "Transport | None") -> None:
        self.options = options
        self.line = line
        #: None until the opener has been heard from.
        self.roster: Roster | None = None
        #: Something to tell the player now, such as that the opener does not answer.
        self.warning: str | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._key = line.key if line else bytes(32)
        self._chairs: list[PendingSeat] = []
        self._started: asyncio.Future[LiveGame] = asyncio.get_running_loop().create_future()
        self._handed_over = False
        self._timer: asyncio.TimerHandle | None = None

    @property
    def code(self) -> str | None:
        """What others must know to join, if the table is private."""
        return self.line.endpoint.code if self.line else None

    @property
    def addresses(self) -> list[str]:
        """Each HOST:PORT by which someone who sees no beacons could join."""
        return [f"{ip}:{port}" for ip, port in self.line.endpoint.addresses()] if self.line else []

    async def sitting(self) -> LiveGame:
        """Wait for the game to start. Raise a `Problem` if it will not start for us."""
        sitting = await asyncio.shield(self._started)
        self._handed_over = True
        return sitting

    async def close(self) -> None:
        """Leave the room. A game that `sitting` has returned is the caller's to close."""
        started = self._started
        if started.done() and not started.cancelled() and not started.exception():
            if not self._handed_over:
                await started.result().close()
            return
        started.cancel()
        self.vacate()
        if self.line:
            self._farewell()
            await self.line.endpoint.close()

    def vacate(self) -> None:
        """Stop using the line."""
        if self._timer:
            self._timer.cancel()
        if self.line and self.line.listener is self:
            self.line.listener = None

    @abstractmethod
    def hear(self, sender: bytes, packet: Packet, size: int) -> None: ...

    @abstractmethod
    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None: ...

    @abstractmethod
    def _every_second(self) -> None: ...

    @abstractmethod
    def _farewell(self) -> None: ...

    def _open(self) -> None:
        if self.line:
            self.line.listener = self
            self._tick()

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(1, self._tick)
        self._every_second()

    def _show(self, seating: Seating) -> None:
        game = GAMES[seating.game]
        mine = {chair.player.nonce for chair in self._chairs}
        members = tuple(
            Member(player.key, name, player.key in seating.bots, player.nonce in mine)
            for player, name in zip(seating.players, shown_names(seating.players), strict=True)
        )
        changes = tuple(game.rules.read(seating.rules).changes(seating.seats))
        words = table_words(seating.players) if self.line else ""
        roster = Roster(game, changes, seating.seats, members, seating.starter, words)
        if roster != self.roster:
            self.roster = roster
            self.on_change()

    def _sit(
        self, terms: Terms, opener: str, addresses: Mapping[int, tuple[str, int] | None]
    ) -> None:
        self.vacate()
        try:
            setup = set_up(self.options, terms, self._chairs, opener, self.line, addresses)
            journal = Journal.create(self.options.home, setup) if setup.places else None
            self._started.set_result(LiveGame(self.options, setup, journal, self.line))
        except Problem as problem:
            self._fail(problem)

    def _fail(self, problem: Problem) -> None:
        self.vacate()
        self._started.set_exception(problem)
