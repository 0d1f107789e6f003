"""A whole visit: a name, the lobby, a waiting room, a game, and perhaps another.

The first screen must not wait for the cryptography to be imported. So this module and the lobby
import `ways` and the table's screens only after `load`.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from p2pcats.app.old.requests import ShowStatus, TableRequest
from p2pcats.app.options import Options
from p2pcats.errors import Problem
from p2pcats.ui.tui.screens.home import HomeScreen
from p2pcats.ui.tui.screens.welcome import ask_name, load
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import MessageDialog, Wait

if TYPE_CHECKING:
    from p2pcats.app.old.live import LiveGame
    from p2pcats.app.old.room import Room


class Navigator:
    def __init__(self, terminal: Terminal, options: Options) -> None:
        self._terminal = terminal
        self._options = options
        #: The latest game.
        self.sitting: LiveGame | None = None

    async def make(self, errand: TableRequest | None) -> None:
        if not self._options.names:
            home = self._options.home
            name = home.settings().name or await ask_name(self._terminal, self._options)
            if not name:
                return
            self._options = replace(self._options, names=(name,))
        if errand:
            await self._follow(errand)
        else:
            await self._from_the_lobby()

    async def _from_the_lobby(self) -> None:
        trouble = ""
        while True:
            lobby = HomeScreen(self._options, trouble)
            errand = await self._terminal.show(lobby)
            if errand is None:
                return
            self._options, trouble = lobby.options, ""
            try:
                await self._follow(errand)
            except Problem as problem:
                trouble = str(problem)

    async def _follow(self, errand: TableRequest) -> None:
        async def go(tell: ShowStatus) -> "Room | LiveGame":
            await load(self._terminal)
            return await errand(self._options, tell)

        place = await self._terminal.show(Wait("Getting the table ready…", go))
        sitting = place and await self._sit_down(place)
        while sitting and await self._play(sitting):
            sitting = await self._rematch(sitting)

    async def _sit_down(self, place: "Room | LiveGame") -> "LiveGame | None":
        from p2pcats.app.old.room import Room
        from p2pcats.ui.tui.screens.waiting_room import WaitingRoomScreen

        if not isinstance(place, Room):
            return place
        try:
            return await self._terminal.show(WaitingRoomScreen(place))
        finally:
            await place.close()

    async def _play(self, sitting: "LiveGame") -> bool:
        """Return whether a rematch is wanted. If not, the sitting has been closed."""
        from p2pcats.ui.tui.screens.table import TableScreen

        self.sitting = sitting
        again = False
        try:
            again = await self._terminal.show(TableScreen(sitting))
            if not again and sitting.needed:
                stay = "Staying a little, until everyone has the end of the game…"
                await self._terminal.show(Wait(stay, lambda tell: sitting.linger()))
        finally:
            if not again:
                await sitting.close()
        return again

    async def _rematch(self, sitting: "LiveGame") -> "LiveGame | None":
        from p2pcats.app.old import actions

        try:
            offer = Wait("Offering a rematch…", lambda tell: actions.rematch(sitting))
            room = await self._terminal.show(offer)
            return await self._sit_down(room) if room else None
        except Problem as problem:
            await self._terminal.show(MessageDialog("No rematch", str(problem), mood=Mood.PUZZLED))
            return None
        finally:
            await sitting.close()
