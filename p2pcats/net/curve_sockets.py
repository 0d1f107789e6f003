"""An endpoint's ZeroMQ side: the CURVE listener, ZAP, and a link for each admitted key.

A key is admitted exactly while it has a link. A frame's sender is the key that ZAP saw or the key
that we dialled, and never the routing id, which the other end may choose.
"""

import asyncio
import errno
import logging
import threading
import time
from collections.abc import Callable

import zmq
from zmq.utils import z85

from p2pcats.errors import Problem
from p2pcats.net.addresses import Address
from p2pcats.net.link import CONNECT_PATIENCE, MAX_FRAME, Link
from p2pcats.net.log import RateLimitedLog, short
from p2pcats.net.zmq_socket import ZmqSocket

LINGER = 0.3
QUEUED_FRAMES = 64

_OPTIONS = {
    zmq.LINGER: 0,
    # The limit applies before decryption, so it leaves room for CURVE's own 33 bytes.
    zmq.MAXMSGSIZE: MAX_FRAME + 64,
    zmq.SNDHWM: QUEUED_FRAMES,
    zmq.RCVHWM: QUEUED_FRAMES,
    zmq.HANDSHAKE_IVL: int(CONNECT_PATIENCE * 1000),
    zmq.RECONNECT_IVL: 250,
    # ZeroMQ cannot hang up on a caller, so the system must notice those that have vanished.
    zmq.TCP_KEEPALIVE: 1,
    zmq.TCP_KEEPALIVE_IDLE: 60,
}

# pyzmq's finaliser waits for ever if a context is collected in one cycle with its open sockets.
_OPEN: set["CurveSockets"] = set()


class CurveSockets:
    def __init__(
        self,
        secret: bytes,
        key: bytes,
        interface: str | None,
        links: dict[bytes, Link],
    ) -> None:
        self._secret = secret
        self._key = key
        self._interface = interface
        self._links = links
        self._log = RateLimitedLog(logging.getLogger(__name__))
        # ZAP is one for each context, and without it CURVE admits anyone: it comes first.
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        zap = self._context.socket(zmq.REP)
        zap.bind("inproc://zeromq.zap.01")
        self._zap = ZmqSocket(zap, self._authorise)
        router = self._socket(zmq.ROUTER)
        router.set(zmq.ROUTER_MANDATORY, 1)
        router.set(zmq.CURVE_SERVER, 1)
        router.set(zmq.ZAP_DOMAIN, b"p2pcats")
        self._listener = ZmqSocket(router, self._receive)
        _OPEN.add(self)

    def listen(self, port: int) -> bool:
        """Return False if the port is taken or reserved."""
        try:
            self._listener.socket.bind(f"tcp://{self._interface or '*'}:{port}")
        except zmq.ZMQError as error:
            if error.errno in (zmq.EADDRNOTAVAIL, errno.ENODEV):
                raise Problem(
                    f"No interface has the address {self._interface}. "
                    "`p2pcats doctor` lists this machine's."
                ) from None
            return False
        return True

    def dial(
        self, key: bytes, address: Address, on_message: Callable[[list[zmq.Frame]], None]
    ) -> ZmqSocket | None:
        """Return None if no socket can be had just now."""
        try:
            dealer = self._socket(zmq.DEALER)
        except zmq.ZMQError:
            return None
        dealer.set(zmq.CURVE_PUBLICKEY, z85.encode(self._key))
        dealer.set(zmq.CURVE_SERVERKEY, z85.encode(key))
        source = f"{self._interface}:0;" if self._interface else ""
        dealer.connect(f"tcp://{source}{address[0]}:{address[1]}")
        return ZmqSocket(dealer, on_message)

    async def close(self) -> None:
        deadline = time.monotonic() + LINGER
        try:
            while time.monotonic() < deadline and any(x.flushing for x in self._links.values()):
                await asyncio.sleep(0.005)
        finally:
            ending = self.abandon(max(deadline - time.monotonic(), 0.05))
        while ending.is_alive() and time.monotonic() < deadline + 0.2:
            await asyncio.sleep(0.005)

    def abandon(self, linger: float = 0) -> threading.Thread:
        """Close every socket, and return the thread in which ZeroMQ sends what it still holds."""
        while self._links:
            self._links.popitem()[1].close(linger)
        self._listener.close(linger)
        self._zap.close()
        _OPEN.discard(self)
        ending = threading.Thread(target=self._context.term, daemon=True)
        ending.start()
        return ending

    def _socket(self, kind: int) -> zmq.Socket[bytes]:
        socket = self._context.socket(kind)
        for option, value in _OPTIONS.items():
            socket.set(option, value)
        socket.set(zmq.CURVE_SECRETKEY, z85.encode(self._secret))
        return socket

    def _authorise(self, request: list[zmq.Frame]) -> None:
        version, number, _domain, _ip, _route, mechanism, *keys = (part.bytes for part in request)
        link = self._links.get(keys[0]) if mechanism == b"CURVE" else None
        if link and link.handshakes.take():
            self._zap.send(version, number, b"200", b"", link.key.hex().encode(), b"")
        else:
            why = f"too many by {short(link.key)}" if link else "its key is not admitted"
            self._log.info("refused a connection: %s", why)
            self._zap.send(version, number, b"400", b"", b"", b"")

    def _receive(self, parts: list[zmq.Frame]) -> None:
        if len(parts) != 2:
            self._log.info("dropped a message of several frames")
            return
        route, frame = parts
        # libzmq sets both properties before it reads the caller's own, which cannot replace them.
        if link := self._links.get(bytes.fromhex(str(frame.get("User-Id")))):
            link.receive(self._listener, route.bytes, str(frame.get("Peer-Address")), frame.bytes)
