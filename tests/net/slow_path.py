"""A port on loopback that passes TCP and UDP on to another, slowly."""

import asyncio
import contextlib
import socket

from tests.net.loopback import LOOPBACK, closing


class SlowPath(asyncio.DatagramProtocol):
    def __init__(self, port, round_trip):
        self._far = LOOPBACK, port
        self._near = None
        self._delay = round_trip / 2
        self._loop = asyncio.get_running_loop()
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def open(self):
        while True:
            server = closing(await asyncio.start_server(self._connect, LOOPBACK, 0))
            self.address = server.sockets[0].getsockname()
            with contextlib.suppress(OSError):  # the same port is taken for UDP
                self._udp, _ = await self._loop.create_datagram_endpoint(
                    lambda: self, self.address, family=socket.AF_INET
                )
                closing(self._udp)
                return self

    def datagram_received(self, data, source):
        if source != self._far:
            self._near = source
        target = self._near if source == self._far else self._far
        self._loop.call_later(self._delay, self._send, data, target)

    def _send(self, data, target):
        if not self._udp.is_closing():
            self._udp.sendto(data, target)

    async def _connect(self, near_reader, near_writer):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(near_writer):
            await asyncio.sleep(2 * self._delay)  # TCP's own handshake
            far_reader, far_writer = await asyncio.open_connection(*self._far)
            await asyncio.gather(
                self._carry(near_reader, far_writer), self._carry(far_reader, near_writer)
            )

    async def _carry(self, reader, writer):
        while data := await reader.read(65536):
            await self.flowing.wait()
            self._loop.call_later(self._delay, _write, writer, data)
        self._loop.call_later(self._delay, writer.close)


def _write(writer, data):
    if not writer.is_closing():
        writer.write(data)
