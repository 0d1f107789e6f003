"""An endpoint that speaks in packets. One lasts for as long as this laptop is at a table."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable
from typing import Protocol

from p2pcats.app.packets import (
    Address,
    Greeting,
    Notice,
    OtherVersion,
    Packet,
    fitted,
    read_greeting,
    read_packet,
    versioned,
)
from p2pcats.app.snapshots import TableInfo
from p2pcats.errors import Problem
from p2pcats.net.admission import NoAnswer, WrongCode
from p2pcats.net.endpoint import Endpoint
from p2pcats.table.terms import PROTOCOL
from p2pcats.table.wire import Malformed, pack

_MOST_DOORS = 4

logger = logging.getLogger(__name__)


class PacketHandler(Protocol):
    def hear(self, sender: bytes, packet: Packet, size: int) -> None: ...

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        """True to let the key in, a reason to refuse it, or None to keep it waiting."""

    def tick(self, whole_second: bool) -> None: ...


class Transport:
    def __init__(
        self,
        handler: PacketHandler,
        interface: str | None,
        *,
        secret: bytes | None = None,
        port: int | None = None,
        prefer: int | None = None,
        code: str | None = None,
        endpoint: type[Endpoint] | None = None,
    ) -> None:
        self.secret = secret or secrets.token_bytes(32)
        self.endpoint = (endpoint or Endpoint)(
            self.secret,
            interface=interface,
            port=port,
            prefer=prefer,
            code=code,
            on_frame=self._frame,
            on_knock=self._knocked,
        )
        self.key = self.endpoint.key
        self._handler = handler
        self._notice: Notice | None = None
        self._dropped: Counter[str] = Counter()
        self.endpoint.open()
        self.endpoint.on_tick = handler.tick

    async def close(self) -> None:
        self.announce(None)
        await self.endpoint.close()

    def send(self, key: bytes, packet: Packet) -> None:
        self.endpoint.send(key, pack(packet))

    def announce(self, notice: Notice | None) -> None:
        if notice != self._notice:
            self._notice = notice
            # One empty notice takes the table off everyone's list at once.
            self.endpoint.notice = fitted(notice) if notice else b""
            if notice is None:
                self.endpoint.notice = None

    async def enter(
        self, table: TableInfo, greeting: Greeting, code: str | None, tell: Callable[[str], None]
    ) -> tuple[bytes, Address]:
        """Knock at a table until let in. Return the link and address of whoever let us in."""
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
        return sighting.key, sighting.address

    async def enter_any(
        self,
        tables: list[tuple[TableInfo, Greeting]],
        code: str | None,
        tell: Callable[[str], None],
    ) -> tuple[TableInfo, bytes, Address]:
        """Enter the first of these that takes the code."""
        for table, greeting in tables:
            waiting = "the players to let you in" if table.playing else "the game to start"
            watching = f"Found {table}. Waiting for {waiting}..."
            tell(f"Joining {table}..." if greeting.wish == "play" else watching)
            try:
                return table, *await self.enter(table, greeting, code, tell)
            except WrongCode:
                if table is tables[-1][0]:
                    raise
        raise Problem("There is no such table.")

    def _frame(self, sender: bytes, data: bytes) -> None:
        try:
            packet = read_packet(data)
        except Malformed:
            link = sender[:4].hex()
            self._dropped[link] += 1
            if self._dropped[link].bit_count() == 1:  # ever more seldom, in case of a flood
                logger.info("dropped %d unreadable packets from %s", self._dropped[link], link)
            return
        self._handler.hear(sender, packet, len(data))

    def _knocked(self, key: bytes, data: bytes) -> bool | str | None:
        try:
            greeting = read_greeting(data)
        except Malformed:
            return "The table could not read your greeting."
        except OtherVersion as other:
            if other.theirs > PROTOCOL:
                return "That table runs an older p2pcats: its players should upgrade."
            return "That table runs a newer p2pcats: upgrade yours."
        return self._handler.knocked(key, greeting)
