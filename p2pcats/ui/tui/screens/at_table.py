"""What the waiting room and a game's screen share: following the client, chat and phones."""

import asyncio
from abc import abstractmethod
from typing import TypeVar

from p2pcats.app import Client, Session, requests
from p2pcats.text import MAX_CHAT
from p2pcats.ui.phone import Phones
from p2pcats.ui.tui.screens.invitation import InvitationScreen
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import InputDialog
from p2pcats.ui.tui.widgets.keys import KeyBinding, draw_keys
from p2pcats.ui.tui.widgets.screen import Screen

T = TypeVar("T")


class AtTable(Screen[requests.Leave | None]):
    """The answer is how the player wants to leave, or None when another screen is due."""

    def __init__(self, client: Client, session: Session, phones: Phones) -> None:
        super().__init__()
        self.client = client
        self.session = session
        self.phones = phones
        self._typing = False

    @abstractmethod
    def changed(self) -> None:
        """Called at first, and whenever the session's snapshot has changed."""

    async def live(self) -> None:
        with self.session.listening(self.changed):
            self.changed()
            await asyncio.Event().wait()

    def move_on(self) -> None:
        """Let the next screen show, but not in mid-sentence: the rest would be taken for keys."""
        if not self._typing:
            self.finish(None)

    async def show_typing(self, dialog: Screen[T]) -> T:
        """Show a dialog that takes text."""
        self._typing = True
        try:
            return await self.terminal.show(dialog)
        finally:
            self._typing = False
            self.changed()

    def talk_key(self, *, networked: bool) -> KeyBinding:
        """It is on show only if there is another screen to read the chat on."""
        return KeyBinding("t", "talk" * bool(networked or self.phones.people), self._talk)

    async def show_phones(self) -> None:
        await self.terminal.show(InvitationScreen(self.phones, self.session))

    async def _talk(self) -> None:
        if text := await self.show_typing(_ChatLine()):
            self.session.send(requests.Say(text))


class _ChatLine(InputDialog):
    """Takes the place of the keys, so that the table stays in sight."""

    def __init__(self) -> None:
        super().__init__("", limit=MAX_CHAT)

    def draw(self, canvas: Canvas) -> None:
        foot = canvas.part(1, canvas.height - 2)
        self._draw_field(foot, "Say: ")
        draw_keys(foot, 1, self.keys())
