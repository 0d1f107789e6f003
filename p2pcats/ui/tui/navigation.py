"""Which screen comes when: a name, the lobby, and then whatever the client's phase calls for.

The first screen must not wait for the cryptography, so a table's screens are imported later.
"""

import asyncio
import importlib

from p2pcats.app import Client, requests
from p2pcats.errors import Problem
from p2pcats.ui.tui.screens.home import HomeScreen
from p2pcats.ui.tui.screens.wait import Wait
from p2pcats.ui.tui.screens.welcome import Welcome
from p2pcats.ui.tui.terminal import Terminal


class Navigator:
    def __init__(self, terminal: Terminal, client: Client) -> None:
        self._terminal = terminal
        self._client = client
        self._session = client.connect()

    async def run(self, first: requests.TableRequest | None) -> None:
        loading = asyncio.create_task(self._load())
        try:
            if await self._has_name(first):
                await (self._visit(first) if first else self._from_the_lobby())
        finally:
            loading.cancel()

    async def _load(self) -> None:
        """Import all that a game needs, on a thread, so that keys work in the meantime."""
        await asyncio.sleep(0)
        await self._terminal.painted()
        await self._client.load()
        await asyncio.to_thread(importlib.import_module, "p2pcats.ui.tui.screens.table")

    async def _has_name(self, first: requests.TableRequest | None) -> bool:
        """Ask once, if a name is needed. False means that the player would rather leave."""
        client, session = self._client, self._session
        if session.snapshot.names or client.options.phones or isinstance(first, requests.Resume):
            return True
        name = await self._terminal.show(Welcome(client.profile.usual_name))
        if name is not None:
            session.send(requests.SetName(name))
        return name is not None

    async def _from_the_lobby(self) -> None:
        trouble = self._client.profile.trouble
        while request := await self._terminal.show(
            HomeScreen(self._client, self._session, trouble)
        ):
            trouble = None
            try:
                await self._visit(request)
            except Problem as problem:
                trouble = str(problem)

    async def _visit(self, request: requests.TableRequest) -> None:
        """Stay at a table until the player leaves it. Being put out of it is a `Problem`."""
        session = self._session
        if not await self._perform("Getting the table ready…", request):
            if session.snapshot.phase != "looking":
                await session.perform(requests.Leave())
            return
        from p2pcats.ui.phone import Phones
        from p2pcats.ui.tui.screens.table import TableScreen
        from p2pcats.ui.tui.screens.waiting_room import WaitingRoomScreen

        phones = Phones(self._client, session, self._terminal.redraw)
        async with phones.running():
            while session.snapshot.phase != "looking":
                screen = TableScreen if session.snapshot.game else WaitingRoomScreen
                if leave := await self._terminal.show(screen(self._client, session, phones)):
                    await self._perform("Leaving the table…", leave)
                    return
        if session.snapshot.problem:
            raise Problem(session.snapshot.problem)

    async def _perform(self, title: str, request: requests.SlowRequest) -> bool:
        """Return False if the player stopped waiting for it."""
        session = self._session

        async def perform() -> bool:
            with session.listening(self._terminal.redraw):
                await session.perform(request)
            return True

        return bool(
            await self._terminal.show(Wait(title, perform, lambda: session.snapshot.status))
        )
