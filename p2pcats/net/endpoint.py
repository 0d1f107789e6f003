"""One process's presence at one table: its beacon, its admission and its links."""

import asyncio
import contextlib
import logging
import math
import random
import time
from collections.abc import Callable

from nacl.bindings import crypto_scalarmult_base

from p2pcats.errors import Problem
from p2pcats.net.addresses import ENDPOINT_PORTS, Address, is_ip
from p2pcats.net.admission import AdmissionClient, AdmissionServer, NoAnswer, OnKnock
from p2pcats.net.advice import explain, why_no_answer
from p2pcats.net.curve_sockets import LINGER, CurveSockets
from p2pcats.net.datagrams import (
    KEY_SIZE,
    MAX_NOTICE,
    Beacon,
    Datagram,
    KnockDatagram,
    Query,
    Reply,
    Verdict,
)
from p2pcats.net.discovery import SeenBeacon
from p2pcats.net.interfaces import UdpInterfaces
from p2pcats.net.link import MAX_FRAME, SILENCE, Link
from p2pcats.net.log import short
from p2pcats.net.rate_limit import TokenBucket
from p2pcats.net.udp import Udp

__all__ = ["MAX_FRAME", "Endpoint"]

ANSWERS_PER_SECOND = 300
KNOCK_EVERY = 0.25
# At a round trip of a second, this allows for ARP and for several knocks to be lost.
KNOCK_PATIENCE = 6.0
# Silence is checked at every tick; pings and beacons go out at every other.
_TICK = 0.5
_REFRESH_WHEN_LINKED = 5.0
_SPARE_PORTS = range(ENDPOINT_PORTS.stop, 49152)

_log = logging.getLogger(__name__)


class Endpoint:
    """Keys can be admitted and kept once it is open. After `close`, such calls do nothing."""

    def __init__(
        self,
        secret: bytes,
        *,
        interface: str | None,
        port: int | None = None,
        prefer: int | None = None,
        code: str | None = None,
        on_frame: Callable[[bytes, bytes], None],
        on_knock: OnKnock,
    ) -> None:
        if len(secret) != KEY_SIZE:
            raise ValueError(f"a secret is {KEY_SIZE} bytes")
        self.key = crypto_scalarmult_base(secret)
        self.port = 0
        self._secret = secret
        self._demanded = port
        self._preferred = prefer
        self._on_frame = on_frame
        self._notice: bytes | None = None
        self._network = UdpInterfaces(interface, self._hear)
        self._answers = TokenBucket(ANSWERS_PER_SECOND, ANSWERS_PER_SECOND)
        self._admission = AdmissionServer(secret, self.key, on_knock)
        self._admission.code = code
        self._requests: dict[AdmissionClient, asyncio.Queue[Reply]] = {}
        self._links: dict[bytes, Link] = {}
        self._sockets: CurveSockets | None = None
        self._refreshed = -math.inf
        self._timer: asyncio.TimerHandle | None = None
        #: Called twice a second, and told if pings are due. What is sent then takes their place.
        self.on_tick: Callable[[bool], None] = lambda whole: None

    def open(self) -> None:
        sockets = CurveSockets(self._secret, self.key, self._network.only, self._links)
        try:
            self.port = self._claim_port(sockets)
        except Problem:
            self._network.close()
            sockets.abandon()
            raise
        self._sockets = sockets
        _log.info("listening as %s on port %d", short(self.key), self.port)
        self._tick(whole=True)

    async def close(self) -> None:
        """Leave, after a moment for what is queued to go out."""
        sockets, self._sockets = self._sockets, None
        if self._timer:
            self._timer.cancel()
        self._network.close()
        if sockets:
            await sockets.close()

    @property
    def code(self) -> str | None:
        """What a stranger must know to be admitted. A new one forgets wrong guesses."""
        return self._admission.code

    @code.setter
    def code(self, code: str | None) -> None:
        self._admission.code = code

    @property
    def notice(self) -> bytes | None:
        """What the beacon says. With None there is no beacon."""
        return self._notice

    @notice.setter
    def notice(self, notice: bytes | None) -> None:
        if notice is not None and len(notice) > MAX_NOTICE:
            raise ValueError(f"a notice is at most {MAX_NOTICE} bytes")
        if notice != self._notice:
            self._notice = notice
            self._announce()

    def admit(self, key: bytes) -> None:
        """Let `key` connect."""
        if len(key) != KEY_SIZE:
            raise ValueError(f"a key is {KEY_SIZE} bytes")
        if not self.port:
            raise RuntimeError("the endpoint has not been opened")
        if self._sockets and key != self.key and key not in self._links:
            self._links[key] = Link(key, self.port, self._sockets.dial, self._on_frame)

    def keep(self, key: bytes, address: Address | None = None) -> None:
        """Admit `key`, and dial it whenever it is silent. An impossible address is ignored."""
        self.admit(key)
        if link := self._links.get(key):
            usable = address and is_ip(address[0]) and 0 < address[1] < 65536
            link.keep((address[0], address[1]) if address and usable else None)

    def expel(self, key: bytes) -> None:
        """Forget `key`, refuse its connections and drop its frames."""
        if link := self._links.pop(key, None):
            link.close(LINGER)

    def send(self, key: bytes, data: bytes) -> None:
        """Send at best effort. With no connection, `data` waits a few seconds for one."""
        if len(data) > MAX_FRAME:
            raise ValueError(f"a frame is at most {MAX_FRAME} bytes")
        if link := self._links.get(key):
            link.send(data)

    def silence(self, key: bytes) -> float:
        """Return the seconds since `key` was heard on a link. Beacons prove nothing."""
        link = self._links.get(key)
        return time.monotonic() - link.heard if link else math.inf

    def address(self, key: bytes) -> Address | None:
        """Return the address of `key` that last worked, or else the one given to `keep`."""
        link = self._links.get(key)
        return link.address if link else None

    def addresses(self) -> list[Address]:
        """Return where others can reach us, best first; loopback only if there is nothing else."""
        interfaces = self._network.interfaces
        outward = [each for each in interfaces if not each.loopback]
        return [(each.ip, self.port) for each in outward or interfaces]

    def trouble(self) -> list[str]:
        """Return sentences for someone who has heard nobody for a few seconds."""
        return explain(self._network, self.port)

    async def knock(self, sighting: SeenBeacon, greeting: bytes, code: str | None) -> None:
        """Return once let in, keeping a link to the table. Raise `Refused` or `NoAnswer`."""
        request = AdmissionClient(self._secret, self.key, sighting.key, greeting, code)
        replies = self._requests[request] = asyncio.Queue(maxsize=8)
        try:
            answered, error = time.monotonic(), None
            while time.monotonic() - answered < KNOCK_PATIENCE:
                sent = request.knock
                error = self._network.send(sent, sighting.address) or error
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(KNOCK_EVERY):
                        while request.knock is sent:
                            if request.hear(await replies.get()):
                                self.keep(sighting.key, sighting.address)
                                return
                            answered = time.monotonic()
        finally:
            del self._requests[request]
        ip, port = sighting.address
        _log.info("no answer to knocks at %s:%d", ip, port)
        cause = why_no_answer(self._network, sighting.address, error)
        raise NoAnswer(f"The table at {ip}:{port} does not answer. {cause}")

    def _claim_port(self, sockets: CurveSockets) -> int:
        if self._demanded is None:
            ports = [self._preferred or 0, *ENDPOINT_PORTS, *random.sample(_SPARE_PORTS, 32)]
        else:
            ports = [self._demanded]
        for port in ports:
            if 0 < port < 65536 and self._network.open(port) and sockets.listen(port):
                return port
            self._network.close()
        if self._demanded is None:
            raise Problem("No network port could be opened. `p2pcats doctor` may say why.")
        raise Problem(f"Port {self._demanded} is taken or not allowed. Pick another, or none.")

    def _tick(self, whole: bool) -> None:
        self._timer = asyncio.get_running_loop().call_later(_TICK, self._tick, not whole)
        if whole:
            self._refresh_interfaces()
            self._announce()
        self.on_tick(whole)
        for link in self._links.values():
            link.tick(ping=whole)

    def _refresh_interfaces(self) -> None:
        """Listing them is slow, and a change is seldom urgent while every peer is heard."""
        now = time.monotonic()
        silence = max((now - link.heard for link in self._links.values()), default=math.inf)
        if silence > SILENCE or now - self._refreshed > _REFRESH_WHEN_LINKED:
            self._refreshed = now
            self._network.refresh()

    def _announce(self) -> None:
        if self._notice is not None:
            self._network.broadcast(Beacon(self.key, self.port, self._notice))

    def _hear(self, datagram: Datagram, source: Address, udp: Udp) -> None:
        match datagram:
            case Query() if self._notice is not None and self._answers.take():
                self._network.answer(Beacon(self.key, self.port, self._notice), source, udp)
            case Beacon() if link := self._links.get(datagram.key):
                link.hint((source[0], datagram.port))
            case KnockDatagram() if not udp.shared and (
                reply := self._admission.answer(datagram, source[0])
            ):
                if reply.verdict is Verdict.ENTER:
                    self.admit(datagram.key)
                udp.send(reply, source)
            case Reply():
                for request, replies in self._requests.items():
                    if not replies.full() and request.owns(datagram):
                        replies.put_nowait(datagram)
