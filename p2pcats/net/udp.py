"""One UDP socket on the event loop, which hands on only well-formed datagrams, within limits."""

import asyncio
import logging
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable

from p2pcats.net.addresses import Address, is_loopback
from p2pcats.net.datagrams import MAX_DATAGRAM, Datagram, parse
from p2pcats.net.log import RateLimitedLog
from p2pcats.net.rate_limit import TokenBucket

READS_PER_SECOND = 5000
PER_SENDER = 100
_BATCH = 32
_REST = 0.02

OnDatagram = Callable[[Datagram, Address, "Udp"], None]


class Udp:
    """Binds at once, or raises OSError. Many processes can hold a `shared` address together."""

    def __init__(self, address: Address, on_datagram: OnDatagram, *, shared: bool = False) -> None:
        self._loop = asyncio.get_running_loop()
        self._socket = _bind(address, shared)
        self.address: Address = self._socket.getsockname()
        self.shared = shared
        self._on_datagram = on_datagram
        self._reads = TokenBucket(READS_PER_SECOND, READS_PER_SECOND / 10)
        self._log = RateLimitedLog(logging.getLogger(__name__))
        self._second = 0
        self._senders: Counter[object] = Counter()
        self._closed = False
        self._listen()

    def send(self, datagram: Datagram, address: Address) -> OSError | None:
        """Return the error instead of raising it: networks come and go."""
        try:
            self._socket.sendto(bytes(datagram), address)
        except OSError as error:
            return error
        return None

    def close(self) -> None:
        self._closed = True
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()

    def _listen(self) -> None:
        if not self._closed:
            self._loop.add_reader(self._socket.fileno(), self._read)

    def _read(self) -> None:
        for _ in range(_BATCH):
            if self._closed:
                return
            if not self._reads.take():
                self._log.info("UDP %s:%d is flooded, so datagrams are lost", *self.address)
                # Let the kernel drop a flood, which costs us nothing.
                self._loop.remove_reader(self._socket.fileno())
                self._loop.call_later(_REST, self._listen)
                return
            try:
                data, source = self._socket.recvfrom(MAX_DATAGRAM + 1)
            except BlockingIOError:
                return
            except OSError:
                # Windows reports oversized datagrams and earlier sends to closed ports here.
                continue
            datagram = parse(data)
            if datagram is None:
                self._log.info(
                    "dropped %d bytes from %s: malformed or unknown", len(data), source[0]
                )
            elif not self._within_share(source, type(datagram)):
                self._log.info("dropped a %s from %s: too many", type(datagram).__name__, source[0])
            else:
                self._on_datagram(datagram, source, self)

    def _within_share(self, source: Address, kind: type) -> bool:
        second = int(time.monotonic())
        if second != self._second:
            self._second = second
            self._senders.clear()
        # Every program on this machine has the same loopback address, so its port tells it apart.
        sender = (source if is_loopback(source[0]) else source[0], kind)
        self._senders[sender] += 1
        return self._senders[sender] <= PER_SENDER


def _bind(address: Address, shared: bool) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.setblocking(False)
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        if shared:
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if sys.platform != "win32":
                udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        udp.bind(address)
    except OSError:
        udp.close()
        raise
    return udp
