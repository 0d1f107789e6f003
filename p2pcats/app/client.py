"""The client: one laptop's whole evening, for any number of front ends.

    looking → waiting → starting → playing → result
       ↑         ↑─────────┴───────────────────┤
       └───────────────── Leave ───────────────┘

It alone closes the transport and, through its `Evening`, the journals. An error in any of its
tasks or network callbacks is raised in its `TaskGroup`, and so ends the `async with` block.

The first screen imports this module, so all that is slow to import is behind `load`.
"""

import asyncio
import contextlib
import importlib
import logging
from collections import deque
from collections.abc import Coroutine, Iterator
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from p2pcats.app import requests
from p2pcats.app.options import Options
from p2pcats.app.profile import Profile
from p2pcats.app.session import Session
from p2pcats.app.snapshots import GameReport, LogLine, Phase, Snapshot, Views
from p2pcats.errors import Problem
from p2pcats.text import MAX_NAME, clean

if TYPE_CHECKING:
    from p2pcats.app.actions import TableActions
    from p2pcats.app.connector import Connector
    from p2pcats.app.evening import Evening
    from p2pcats.app.game.live import LiveGame
    from p2pcats.app.lobby.listing import Listing
    from p2pcats.app.packets import Greeting, Packet
    from p2pcats.app.system import System
    from p2pcats.app.transport import Transport

MAX_LOG_LINES = 200
#: How long a finished game stays up for a player who has not confirmed the end.
LINGER = 45.0
#: Long enough to say twice that we are leaving for good, in case the first is lost.
_FAREWELL = 1.1
_POLL = 0.1

logger = logging.getLogger(__name__)


class Client:
    def __init__(self, options: Options, system: "System | None" = None) -> None:
        self.profile = Profile(options.home)
        if not options.names and not options.phones and self.profile.name:
            options = replace(options, names=(self.profile.name,))
        self.options = options
        self.sessions: list[Session] = []
        self.transport: Transport | None = None
        self._system = system
        self._connector: Connector | None = None
        self._listing: Listing | None = None
        self._table: TableActions | None = None
        self._closing: asyncio.Task[None] | None = None
        self._reports: dict[bytes, GameReport] = {}
        self._log: deque[LogLine] = deque(maxlen=MAX_LOG_LINES)
        self._lines = 0
        self._status = ""
        self._problem: str | None = None
        self._connecting = self._update_due = False
        self._log_file = contextlib.ExitStack()
        self._group = asyncio.TaskGroup()
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        await self._group.__aenter__()
        self._group.create_task(self._raise_failure())
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        try:
            self._stop_listing()
            await self._leave_table()
        finally:
            for task in self._tasks:
                task.cancel()
            self._failure.cancel()
            self._log_file.close()
            # The caller's own error goes on as it is, and not in a group.
            cancelled = isinstance(error, asyncio.CancelledError)
            await self._group.__aexit__(
                *((kind, error, trace) if cancelled else (None, None, None))
            )

    # For front ends.

    @property
    def phase(self) -> Phase:
        return self._evening.phase if self._evening else "looking"

    @property
    def reports(self) -> list[GameReport]:
        """Each game that ended or was left, oldest first."""
        return list(self._reports.values())

    def connect(self, person: bytes | None = None) -> Session:
        """A session for the keyboard, or for one person's phone."""
        self.sessions.append(Session(self, person))
        return self.sessions[-1]

    def seat_phone(self, name: str, token: str) -> bytes:
        """Seat a person on a phone, and return their id. Raise a `Problem` if there is no seat."""
        player = self._at_table().seat(name, token=token)
        self.refresh()
        return player.id

    async def bot_names(self) -> list[str]:
        """The bots that can play the waiting room's game."""
        return await self._at_table().bot_names()

    async def load(self) -> "Connector":
        """Import, on a thread, all that a table needs. Slow requests do so by themselves."""
        if self._connector is None:
            await asyncio.to_thread(importlib.import_module, "p2pcats.app.connector")
            from p2pcats.app.connector import Connector

            if self._connector is None:
                self._connector = Connector(self, self._system)
                self._log_file.enter_context(self._connector.log_file())
        return self._connector

    # For sessions.

    @property
    def game(self) -> "LiveGame | None":
        """The game that is on show."""
        return self._evening.game if self._evening and self.phase in ("playing", "result") else None

    def snapshot(self) -> Snapshot:
        base = Snapshot(
            "looking", self.options.names, self._status, self._problem, log=(*self._log,)
        )
        if self._table:
            return self._table.snapshot(base)
        return self._listing.snapshot(base) if self._listing else base

    def handle(self, request: requests.Request, asker: bytes | None) -> None:
        self._wake()
        match request:
            case requests.SetName(name):
                name = clean(name, MAX_NAME) or self.profile.usual_name
                self.profile.set_name(name)
                self.options = replace(self.options, names=(name, *self.options.names[1:]))
            case requests.SetLevel(level):
                self.profile.set_level(level)
            case _:
                self._at_table().handle(request, asker)

    async def perform(self, request: requests.SlowRequest) -> None:
        connector = await self.load()
        self._wake()
        try:
            match request:
                case requests.Browse():
                    if not self._table:
                        self._stop_listing()
                        self._listing = connector.listing()
                case requests.Abandon(game):
                    await connector.abandon(game)
                    if self._listing:
                        self._listing.read_unfinished()
                case requests.AddBots(bots):
                    self.set_status("Waking the bot...")
                    await self._at_table().add_bots(bots)
                case requests.Leave(for_good):
                    await self._leave(for_good)
                case _:
                    await self._go_to_table(connector, request)
        finally:
            self.set_status("")

    def refresh(self) -> None:
        """Let the phase move on if it is time, and give every session its new snapshot."""
        self._update_due = False
        if evening := self._evening:
            evening.update()
            if evening.problem and not self._closing:
                self._closing = self.spawn(self._close_table(str(evening.problem)))
        for session in list(self.sessions):
            session.refresh()

    # For the transport.

    def hear(self, sender: bytes, packet: "Packet", size: int) -> None:
        with self._keeping_errors():
            if self._table:
                self._table.idle.hear(packet)
            if self._evening and self._evening.hear(sender, packet, size):
                self.changed()

    def knocked(self, key: bytes, greeting: "Greeting") -> bool | str | None:
        with self._keeping_errors():
            if self._evening:
                self.changed()
                return self._evening.knocked(key, greeting)
        return None

    def tick(self, whole_second: bool) -> None:
        with self._keeping_errors():
            if self._table and not self._table.idle.take(whole_second):
                self._table.evening.tick(whole_second)
                self.refresh()

    # For the evening and its games.

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self._fail(error)

        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def changed(self) -> None:
        """Refresh soon, and once however much changes until then."""

        def refresh() -> None:
            with self._keeping_errors():
                if self._update_due:
                    self.refresh()

        self._wake()
        if not self._update_due:
            self._update_due = True
            asyncio.get_running_loop().call_soon(refresh)

    def set_status(self, status: str) -> None:
        self._status = status
        self.refresh()

    def add_line(self, speaker: str | None, text: str) -> None:
        self._lines += 1
        self._log.append(LogLine(self._lines, speaker, text))
        self.changed()

    def add_moment(self, game: "LiveGame", views: Views) -> None:
        if game is not self.game and game.begun:
            self.refresh()  # it has begun just now, and sessions start from its first moment
        for session in self.sessions:
            session.add_moment(game, views)

    def add_report(self, report: GameReport) -> None:
        self._reports[report.id] = report
        game, fair = self.game, report.outcome.verdict == "fair" and not self.options.script
        if fair and game and game.terms.id == report.id and game.seats_of(None):
            self.profile.set_taught(game.terms.game)

    # Coming and going.

    @property
    def _evening(self) -> "Evening | None":
        return self._table.evening if self._table else None

    def _wake(self) -> None:
        if self._table:
            self._table.idle.wake()

    def _at_table(self) -> "TableActions":
        if self._table is None:
            raise Problem("This laptop is not at a table.")
        return self._table

    async def _go_to_table(self, connector: "Connector", request: requests.TableRequest) -> None:
        if self._table or self._connecting:
            raise Problem("Leave this table first.")
        self._stop_listing()
        self._log.clear()
        self._problem, self._connecting = None, True
        try:
            self._table = await connector.connect(request)
        except BaseException:
            await self._leave_table()
            raise
        finally:
            self._connecting = False
        logger.info("at a table, by %s", type(request).__name__)
        if self.profile.trouble:
            self.add_line(None, self.profile.trouble)
        if self.transport is None:
            self.spawn(self._refresh_while_loading())

    async def _refresh_while_loading(self) -> None:
        """With no transport there are no ticks, and a long game takes a while to read."""
        while self.phase == "starting":
            await asyncio.sleep(_POLL)
            self.refresh()

    async def _leave(self, for_good: bool) -> None:
        try:
            if (evening := self._evening) and not self._closing:
                if for_good and evening.leave_for_good():
                    evening.say_goodbye()
                    await asyncio.sleep(_FAREWELL)
                evening.leave_room()
                for polls in range(int(LINGER / _POLL)):
                    if not evening.needed:
                        break
                    if polls == int(2 / _POLL):
                        self.set_status(
                            "Staying a little, until everyone has the end of the game..."
                        )
                    await asyncio.sleep(_POLL)
        finally:
            await self._leave_table()

    async def _leave_table(self) -> None:
        """Once begun, this is finished even if whoever asked for it is cancelled."""
        self._closing = self._closing or self.spawn(self._close_table(None))
        await asyncio.shield(self._closing)

    async def _close_table(self, problem: str | None) -> None:
        try:
            if self._evening:
                await self._evening.close()
        finally:
            transport, self.transport = self.transport, None
            if transport:
                await transport.close()
            if self._table:
                logger.info("phase: looking")
                self._problem = problem
            self._table = self._closing = None
            self.refresh()

    def _stop_listing(self) -> None:
        if self._listing:
            self._listing.close()
            self._listing = None

    @contextlib.contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        logger.error("failed with %s", type(error).__name__)
        if not self._failure.done():
            self._failure.set_exception(error)

    async def _raise_failure(self) -> None:
        await self._failure
