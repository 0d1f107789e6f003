"""Takes a client to a table: a new one, somebody else's, or that of an unfinished game."""

import asyncio
import contextlib
import importlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from p2pcats.app import requests
from p2pcats.app.actions import TableActions, check_bots
from p2pcats.app.clock import Clock
from p2pcats.app.context import TableContext
from p2pcats.app.diagnostics import logging_to_file
from p2pcats.app.evening import Evening
from p2pcats.app.game.worker import NodeWorker
from p2pcats.app.lobby.browser import TableBrowser
from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.lobby.listing import Listing
from p2pcats.app.lobby.plan import RoomPlan, most_seats
from p2pcats.app.lobby.seating import LocalPlayers
from p2pcats.app.packets import Greeting
from p2pcats.app.presence import Presence
from p2pcats.app.snapshots import TableInfo, Unfinished
from p2pcats.app.storage.files import check_writable, explained, remove_old_drafts
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import Journal, UnreadableJournal
from p2pcats.app.system import System
from p2pcats.errors import Problem
from p2pcats.games import GAMES, game_named
from p2pcats.net.words import new_code
from p2pcats.table.terms import Terms, unused_name
from p2pcats.text import listed

if TYPE_CHECKING:
    from p2pcats.app.client import Client
    from p2pcats.app.transport import Transport

#: A code is tried at this many private tables at most, as each try lets a false one guess once.
MOST_TRIES = 4


class Connector:
    def __init__(self, client: "Client", system: System | None) -> None:
        self.system = system or System()
        self._client = client
        remove_old_drafts(client.options.home.path)

    async def connect(self, request: requests.TableRequest) -> TableActions:
        """Return once at the table. If that fails, the client closes any transport it opened."""
        if record := self._client.options.record:
            check_writable(record)
        match request:
            case requests.PlayNow():
                return await self._play_now(request.game)
            case requests.OpenRoom():
                return await self._open_room(request)
            case requests.JoinTable():
                return await self._join(request)
            case requests.Resume():
                return await self._resume(request.game)

    def log_file(self) -> contextlib.AbstractContextManager[None]:
        return logging_to_file(self._client.options.home)

    def listing(self) -> Listing:
        return Listing(self._client.options, self.system.discovery, self._client.changed)

    async def abandon(self, game: Unfinished) -> None:
        await asyncio.to_thread(_abandon, self._client.options.home, game)

    async def _play_now(self, name: str) -> TableActions:
        game, profile, script = game_named(name), self._client.profile, self._client.options.script
        first = not (script or profile.is_taught(game))
        opponent = profile.opponent(script=script)
        rules = game.rules.read(dict(game.first_game)) if first else None
        seats = len(self._names()) + self._client.options.phones + 1
        request = requests.OpenRoom(name, False, False, seats, (opponent,), rules, None, None, True)
        return await self._open_room(request, newcomer=first)

    async def _open_room(
        self, request: requests.OpenRoom, *, newcomer: bool = False
    ) -> TableActions:
        options, profile = self._client.options, self._client.profile
        game = game_named(request.game)
        usual = game.rules.read({}) if options.script else profile.rules(game)
        rules = request.rules or usual
        seats = most_seats(game, rules) if request.seats is None else request.seats
        game.check(seats, rules)
        wanted = len(self._names()) + options.phones + len(request.bots)
        if wanted > seats:
            raise Problem(f"This table has {seats} seats, and that makes {wanted} players.")
        transport = None
        if request.networked:
            code = new_code() if request.private else None
            transport = await self._open_transport(port=request.port, code=code)
        actions = self._new_evening(transport)
        evening = actions.evening
        plan = RoomPlan(evening.context.presence.key, evening.name, game, rules, seats)
        stand_in = [options.stand_in] if options.stand_in else []
        names = await check_bots(self.system.bot_pool, options, plan, [*request.bots, *stand_in])
        room = evening.host(replace(plan, hints=request.hints))
        for name in self._names():
            actions.seat(name)
        actions.seat_bots(names[: len(request.bots)], request.bots)
        if newcomer:
            evening.later_rules = usual
            for player in evening.context.players.people[:1]:
                actions.handle(requests.SetStarter(player.id), None)
        room.start_when_full = request.start_when_full
        return actions

    async def _join(self, request: requests.JoinTable) -> TableActions:
        client, options = self._client, self._client.options
        tables = await self._find(request)
        name = self._laptop_name()
        # A person who comes during a game watches it, and is seated afterwards.
        greetings = [
            (
                table,
                Greeting(
                    "watch" if request.watch or (table.playing and not options.script) else "play",
                    name,
                ),
            )
            for table in tables
        ]
        for table in tables if options.stand_in else ():
            if not table.mismatch and options.stand_in:
                game = GAMES[table.game]
                plan = RoomPlan(b"", table.name, game, game.rules.read({}), table.seats)
                await check_bots(self.system.bot_pool, options, plan, [options.stand_in])
        transport = await self._open_transport()
        table, link, address = await transport.enter_any(greetings, request.code, client.set_status)
        actions = self._new_evening(transport)
        context = actions.evening.context
        context.presence.dial(link, address)
        actions.evening.room = GuestRoom(context, link, table.name, None, table.game)
        if table.playing and not request.watch:
            context.note("A game is on. You can watch it, and will have a seat in the next.")
        for name in () if request.watch else self._names():
            actions.seat(name)
        return actions

    async def _find(self, request: requests.JoinTable) -> list[TableInfo]:
        client = self._client
        if isinstance(request.table, TableInfo):
            return [request.table]
        client.set_status("Looking for the table...")
        with TableBrowser(client.options.interface, discovery=self.system.discovery) as browser:
            tables = await browser.find(
                request.table,
                to_play=not request.watch,
                private=bool(request.code),
                tell=client.set_status,
                latecomer=not client.options.script,
            )
        if len(tables) > (MOST_TRIES if request.code else 1):
            choices = listed([str(table) for table in tables[:8]])
            raise Problem(
                f"There are several tables: {choices}. Give the name, id or address of one."
            )
        return tables

    async def _resume(self, game: Unfinished) -> TableActions:
        journal = Journal(game.path)
        header, record = journal.setup, self._client.options.record
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(journal.close)
            if record:
                header.record = str(record.absolute())
            transport = None
            if header.link:
                transport = await self._open_transport(
                    secret=header.link, prefer=header.port, code=header.code
                )
            actions = self._new_evening(transport, next(iter(game.mine), None))
            actions.evening.resume(journal)
            on_failure.pop_all()
        return actions

    def _names(self) -> tuple[str, ...]:
        options = self._client.options
        return options.names or (() if options.phones else (self._client.profile.usual_name,))

    def _laptop_name(self) -> str:
        return unused_name(next(iter(self._names()), self._client.profile.usual_name), ())

    async def _open_transport(self, **details: Any) -> "Transport":
        # A game at one laptop never loads ZeroMQ.
        await asyncio.to_thread(importlib.import_module, "p2pcats.app.transport")
        from p2pcats.app.transport import Transport

        client = self._client
        interface = client.options.interface
        client.transport = Transport(client, interface, endpoint=self.system.endpoint, **details)
        return client.transport

    def _new_evening(self, transport: "Transport | None", name: str | None = None) -> TableActions:
        client, clock = self._client, Clock(ticking=transport is not None)
        presence = Presence(transport, clock)
        players = LocalPlayers(client.options, presence.key)
        context = TableContext(
            client.options, clock, presence, players, lambda text: client.add_line(None, text)
        )
        evening = Evening(context, client, name or self._laptop_name(), self.system.bot_pool)
        return TableActions(evening, client.profile, self.system.bot_pool)


def _abandon(home: DataFolder, game: Unfinished) -> None:
    """Give a game up for good. Its record is kept, and its secrets are deleted. This blocks."""
    try:
        journal = Journal(game.path)
    except UnreadableJournal:
        with explained("set aside", game.path):
            game.path.replace(game.path.with_suffix(".unreadable"))
        return
    with contextlib.closing(journal):
        journal.setup.record = None
        worker = NodeWorker(home, Terms(journal.setup.terms), journal.setup, journal, ())
        worker.open()
        worker.write_record()
        journal.destroy()
