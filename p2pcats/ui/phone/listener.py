"""Accepts TCP connections, within limits, and hands them to aiohttp.

aiohttp itself accepts any number, and waits for ever on one that sends nothing.
"""

import asyncio
import errno
from collections.abc import Callable, Iterable
from typing import cast

from p2pcats.errors import Problem

#: Just above the ports that tables use, so that one firewall rule can cover both.
PORTS = range(22903, 22911)
MAX_CONNECTIONS = 128
#: A browser opens six at once, and its socket.
MAX_CONNECTIONS_PER_ADDRESS = 24
#: How long a connection lasts, unless it shows a seat's token.
ANONYMOUS_SECONDS = 15.0

_BUSY = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n"
    b"This laptop has too many connections. Try again in a moment."
)


class Listener:
    def __init__(self, make_handler: Callable[[], asyncio.Protocol]) -> None:
        self.port = 0
        #: Whether anything has connected, which shows that the network lets phones through.
        self.reached = False
        self._make_handler = make_handler
        self._server: asyncio.Server | None = None
        #: Each connection, with the timer that will end it.
        self._deadlines: dict[asyncio.Transport, asyncio.TimerHandle] = {}

    async def open(self, interface: str | None, ports: Iterable[int]) -> None:
        """Listen on the first of `ports` that is free."""
        loop = asyncio.get_running_loop()
        for port in ports:
            try:
                self._server = await loop.create_server(
                    lambda: _Arrival(self._admit), interface or "0.0.0.0", port
                )
            except OSError as error:
                # Windows refuses a port that it has reserved with EACCES.
                if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                    raise Problem(
                        f"Cannot listen for phones on {interface or 'this laptop'}: "
                        f"{error.strerror or error}. `p2pcats doctor` lists its addresses."
                    ) from None
            else:
                self.port = self._server.sockets[0].getsockname()[1]
                return
        raise Problem(
            f"Cannot listen for phones: ports {PORTS[0]} to {PORTS[-1]} are all taken. "
            "Close another copy of p2pcats, and try again."
        )

    def keep(self, transport: asyncio.Transport | None) -> None:
        """Let a connection stay, now that it has shown a seat's token."""
        if transport in self._deadlines:
            self._deadlines[transport].cancel()

    def close(self) -> None:
        if self._server:
            self._server.close()
        for transport, deadline in self._deadlines.items():
            deadline.cancel()
            transport.abort()

    def _admit(self, transport: asyncio.Transport) -> None:
        self.reached = True
        for closed in [each for each in self._deadlines if each.is_closing()]:
            self._deadlines.pop(closed).cancel()
            closed.abort()  # it may be waiting to flush to a reader that has stopped
        same = sum(_address(each) == _address(transport) for each in self._deadlines)
        if len(self._deadlines) >= MAX_CONNECTIONS or same >= MAX_CONNECTIONS_PER_ADDRESS:
            transport.write(_BUSY)
            transport.close()
            return
        loop = asyncio.get_running_loop()
        self._deadlines[transport] = loop.call_later(ANONYMOUS_SECONDS, transport.abort)
        handler = self._make_handler()
        transport.set_protocol(handler)
        handler.connection_made(transport)


class _Arrival(asyncio.Protocol):
    def __init__(self, admit: Callable[[asyncio.Transport], None]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._admit(cast(asyncio.Transport, transport))


def _address(transport: asyncio.Transport) -> str:
    """Empty for a connection that was reset before it was accepted."""
    return str((transport.get_extra_info("peername") or ("",))[0])
