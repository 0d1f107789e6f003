"""A station that speaks in packets, and that outlasts a waiting room or a game."""

import secrets
from collections.abc import Callable
from typing import Protocol

from p2pcats.app.lobby.browser import TableInfo
from p2pcats.app.packets import (
    Greeting,
    Notice,
    OtherVersion,
    Packet,
    read_greeting,
    read_packet,
    versioned,
)
from p2pcats.errors import Problem
from p2pcats.net.admission import NoAnswer
from p2pcats.net.endpoint import Endpoint
from p2pcats.table.terms import PROTOCOL
from p2pcats.table.wire import Malformed, pack

_MOST_DOORS = 4


class PacketHandler(Protocol):
    def hear(self, sender: bytes, packet: Packet, size: int) -> None: ...

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        """True to let the key in, a reason to refuse it, or None to keep it waiting."""


class Transport:
    def __init__(
        self,
        interface: str | None,
        *,
        secret: bytes | None = None,
        port: int | None = None,
        prefer: int | None = None,
        code: str | None = None,
    ) -> None:
        self.secret = secret or secrets.token_bytes(32)
        #: The room or game that is using the line now.
        self.listener: PacketHandler | None = None
        self.endpoint = Endpoint(
            self.secret,
            interface=interface,
            port=port,
            prefer=prefer,
            code=code,
            on_frame=self._frame,
            on_knock=self._knocked,
        )
        self.key = self.endpoint.key
        self.endpoint.open()

    def send(self, key: bytes, packet: Packet) -> None:
        self.endpoint.send(key, pack(packet))

    def announce(self, notice: Notice | None) -> None:
        self.endpoint.notice = versioned(notice) if notice else None

    async def enter(
        self, table: TableInfo, greeting: Greeting, code: str | None, tell: Callable[[str], None]
    ) -> bytes:
        """Knock at a table until let in. Return the key of whoever opened the door."""
        if table.mismatch:
            raise Problem(f"The table at {table.address} cannot be joined. {table.mismatch}")
        *spares, last = table.sightings[:_MOST_DOORS]
        for sighting in [*spares, last]:
            try:
                await self.endpoint.knock(sighting, versioned(greeting), code)
                break
            except NoAnswer as silence:
                if sighting is last:
                    raise
                tell(str(silence))
        self.endpoint.code = code
        return sighting.key

    def _frame(self, sender: bytes, data: bytes) -> None:
        try:
            packet = read_packet(data)
        except Malformed:
            return
        if self.listener:
            self.listener.hear(sender, packet, len(data))

    def _knocked(self, key: bytes, data: bytes) -> bool | str | None:
        try:
            greeting = read_greeting(data)
        except Malformed:
            return "The table could not read your greeting."
        except OtherVersion as other:
            if other.theirs > PROTOCOL:
                return "That table runs an older p2pcats: its players should upgrade."
            return "That table runs a newer p2pcats: upgrade yours."
        return self.listener.knocked(key, greeting) if self.listener else None
