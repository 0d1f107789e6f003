"""Everything that joins us to one peer: its connections, its addresses and what waits to be sent.

A connection is one that we dialled or one that the peer did; they are equally good. Each is
pinged, and is live while it is heard. Data stays on the first that was heard until that one falls
silent, which keeps it in order. Addresses are only dialled while no connection is live, so a false
one can never disturb a live link.

After an outage a fresh socket connects much sooner than an old one retries, but on a slow network a
handshake outlasts several of those. So a silent address has one patient connection, and beside it
one that is replaced every `SILENCE` seconds.
"""

import asyncio
import logging
import math
import random
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import zmq

from p2pcats.net.addresses import Address
from p2pcats.net.log import RateLimitedLog, short
from p2pcats.net.rate_limit import TokenBucket
from p2pcats.net.zmq_socket import ZmqSocket

MAX_FRAME = 60_000
PING, DATA = b"\0", b"\1"
SILENCE = 2.0
#: A new connection is first heard after about six round trips.
CONNECT_PATIENCE = 10.0

BYTES_PER_SECOND = 4_000_000
MIN_COST = 500
MAX_BACKLOG = 2_000_000
BACKLOG_LIFE = CONNECT_PATIENCE
MAX_ROUTES = 8
MAX_HINTS = 16
HINT_LIFE = 5.0
HINTS_DIALLED = 4

_BACKLOG_OVERHEAD = 100
_RETRY_WHEN_FULL = 0.005
_JUST_NOW = 0.1

Dial = Callable[[bytes, Address, Callable[[list[zmq.Frame]], None]], ZmqSocket | None]


@dataclass(eq=False)
class _Connection:
    channel: ZmqSocket
    route: bytes | None
    """The listener's name for it, or None if we dialled it and so own the socket."""
    address: Address | None
    patience: float = SILENCE
    """How long it may be silent before it is closed."""
    active: float = field(default_factory=time.monotonic)
    carried: float = -math.inf
    """When data last went on it."""

    def send(self, frame: bytes) -> None:
        if self.route is None:
            self.channel.send(frame)
        else:
            self.channel.send(self.route, frame)


class Link:
    def __init__(
        self, key: bytes, own_port: int, dial: Dial, on_frame: Callable[[bytes, bytes], None]
    ) -> None:
        self.key = key
        self.heard = -math.inf
        self.handshakes = TokenBucket(4, 16)
        self._ping = PING + own_port.to_bytes(2)
        self._dial = dial
        self._on_frame = on_frame
        self._intake = TokenBucket(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND)
        self._log = RateLimitedLog(logging.getLogger(__name__))
        self._drop_log = RateLimitedLog(logging.getLogger(__name__))
        self._kept = False
        self._given: Address | None = None
        self._worked: Address | None = None
        # One for each IP, so that a forger crowds out nobody but itself.
        self._hints: dict[str, tuple[int, float]] = {}
        self._dialled: list[_Connection] = []
        self._routes: dict[bytes, _Connection] = {}
        self._live: list[_Connection] = []
        self._backlog: deque[tuple[float, bytes]] = deque()
        self._backlog_size = 0
        self._retry: asyncio.TimerHandle | None = None

    @property
    def address(self) -> Address | None:
        return self._worked or self._given

    @property
    def flushing(self) -> bool:
        """Whether data is waiting that still has a chance of leaving."""
        return bool(self._backlog and (self._live or self._dialled))

    def keep(self, address: Address | None) -> None:
        self._kept = True
        self._given = address or self._given
        self._search()

    def hint(self, address: Address) -> None:
        ip, port = address
        if ip not in self._hints and len(self._hints) >= MAX_HINTS:
            del self._hints[random.choice(list(self._hints))]
        self._hints[ip] = (port, time.monotonic())
        self._search()

    def send(self, data: bytes) -> None:
        self._backlog.append((time.monotonic(), data))
        self._backlog_size += len(data) + _BACKLOG_OVERHEAD
        while self._backlog_size > MAX_BACKLOG:
            self._dropped("for", "too much is waiting", self._shift())
        if self._retry is None:
            self._flush()

    def receive(self, listener: ZmqSocket, route: bytes, ip: str, frame: bytes) -> None:
        """Take a frame from a connection that the peer dialled."""
        connection = self._routes.get(route)
        if connection is None:
            if len(self._routes) >= MAX_ROUTES:
                self._dropped("from", "too many connections", frame)
                return
            connection = self._routes[route] = _Connection(listener, route, None)
        if len(frame) == 3 and frame[:1] == PING and (port := int.from_bytes(frame[1:])):
            connection.address = (ip, port)
        self._hear(connection, frame)

    def tick(self, *, ping: bool) -> None:
        now = time.monotonic()
        for connection in [*self._dialled, *self._routes.values()]:
            silent = now - connection.active
            if silent >= SILENCE:
                self._lose(connection)
            if silent >= connection.patience:
                self._drop(connection)
            elif ping and now - connection.carried > _JUST_NOW:
                self._send_ping(connection)
        while self._backlog and now - self._backlog[0][0] > BACKLOG_LIFE:
            self._dropped("for", "no connection", self._shift())
        self._hints = {ip: hint for ip, hint in self._hints.items() if now - hint[1] < HINT_LIFE}
        self._search()

    def close(self, linger: float) -> None:
        if self._retry:
            self._retry.cancel()
        for connection in self._dialled:
            connection.channel.close(linger if connection in self._live else 0)

    def _search(self) -> None:
        if self._live or not self._kept:
            return
        trusted = {address for address in (self._worked, self._given) if address}
        hinted = {(ip, port) for ip, (port, _) in self._hints.items()}
        now = time.monotonic()
        fresh = {each.address for each in self._dialled if now - each.active < SILENCE}
        untried = list(hinted - trusted - fresh)
        room = max(0, HINTS_DIALLED - len(fresh - trusted))
        for address in trusted - fresh:
            self._connect(address)
        for address in random.sample(untried, min(room, len(untried))):
            self._connect(address)

    def _connect(self, address: Address) -> None:
        def on_message(parts: list[zmq.Frame]) -> None:
            if len(parts) == 1:
                self._hear(connection, parts[0].bytes)
            else:
                self._dropped("from", "one of several in a message", parts[0].bytes)

        waiting = any(each.address == address and each.patience > SILENCE for each in self._dialled)
        if channel := self._dial(self.key, address, on_message):
            connection = _Connection(
                channel, None, address, SILENCE if waiting else CONNECT_PATIENCE
            )
            self._dialled.append(connection)
            self._send_ping(connection)

    def _hear(self, connection: _Connection, frame: bytes) -> None:
        self.heard = connection.active = time.monotonic()
        if connection not in self._live:
            if not self._live:
                self._log.info("link to %s is up, at %s", short(self.key), connection.address)
            self._live.append(connection)
            if connection.route is None:
                connection.patience = CONNECT_PATIENCE
            else:
                # The dialler sends no data until it has heard us.
                self._send_ping(connection)
            if self._retry is None:
                self._flush()
        if self._live and connection is self._live[0]:
            self._worked = connection.address or self._worked
        if not self._intake.take(max(len(frame), MIN_COST)):
            self._dropped("from", "too many", frame)
        elif frame[:1] == DATA and len(frame) <= 1 + MAX_FRAME:
            self._on_frame(self.key, frame[1:])
        elif frame[:1] != PING:
            self._dropped("from", "too long or of an unknown kind", frame)

    def _dropped(self, direction: str, why: str, frame: bytes) -> None:
        self._drop_log.info(
            "dropped %d bytes %s %s: %s", len(frame), direction, short(self.key), why
        )

    def _send_ping(self, connection: _Connection) -> None:
        try:
            connection.send(self._ping)
        except zmq.Again:
            pass
        except zmq.ZMQError:
            self._drop(connection)

    def _flush(self) -> None:
        self._retry = None
        while self._backlog and self._live:
            try:
                self._live[0].send(DATA + self._backlog[0][1])
            except zmq.Again:
                # The listener cannot say which of its connections has room again.
                self._retry = asyncio.get_running_loop().call_later(_RETRY_WHEN_FULL, self._flush)
                return
            except zmq.ZMQError:
                self._drop(self._live[0])
            else:
                self._live[0].carried = time.monotonic()
                self._shift()

    def _shift(self) -> bytes:
        _, data = self._backlog.popleft()
        self._backlog_size -= len(data) + _BACKLOG_OVERHEAD
        return data

    def _lose(self, connection: _Connection) -> None:
        if connection in self._live:
            self._live.remove(connection)
            if not self._live:
                self._log.info("link to %s is down", short(self.key))

    def _drop(self, connection: _Connection) -> None:
        self._lose(connection)
        if connection.route is not None:
            del self._routes[connection.route]
        else:
            self._dialled.remove(connection)
            connection.channel.close()
