"""One ZeroMQ socket on the event loop.

ZeroMQ's descriptor only signals a change, and any call on the socket can swallow the signal.
So the socket is checked again after every send, and after every batch that left work behind.
"""

import asyncio
from collections.abc import Callable

import zmq

_BATCH = 64
# One more than the longest message we read, ZAP's, so that a longer one is seen to be too long.
_MAX_PARTS = 8
_EVENTS, _POLLIN = int(zmq.EVENTS), int(zmq.POLLIN)
_LAST, _MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)


class ZmqSocket:
    def __init__(
        self, socket: zmq.Socket[bytes], on_message: Callable[[list[zmq.Frame]], None]
    ) -> None:
        self.socket = socket
        self._on_message = on_message
        self._loop = asyncio.get_running_loop()
        self._descriptor = socket.fileno()
        self._parts: list[zmq.Frame] = []
        self._due = False
        self._closed = False
        self._loop.add_reader(self._descriptor, self._drain)
        self._check_soon()

    def send(self, *parts: bytes) -> None:
        """Raise `zmq.Again` if the queue is full, and `zmq.ZMQError` if the peer is gone."""
        self._check_soon()
        for part in parts[:-1]:
            self.socket.send(part, _MORE)
        self.socket.send(parts[-1], _LAST)

    def close(self, linger: float = 0) -> None:
        if not self._closed:
            self._closed = True
            self._loop.remove_reader(self._descriptor)
            self.socket.close(linger=int(linger * 1000))

    def _check_soon(self) -> None:
        if not self._due:
            self._due = True
            self._loop.call_soon(self._check)

    def _check(self) -> None:
        self._due = False
        self._drain()

    def _drain(self) -> None:
        for _ in range(_BATCH):
            if self._closed or not int(self.socket.get(_EVENTS)) & _POLLIN:
                return
            # Asked for first, so that reading goes on even if the handler raises.
            self._check_soon()
            part = self.socket.recv(_LAST, copy=False)
            if len(self._parts) < _MAX_PARTS:
                self._parts.append(part)
            if not part.more:
                parts, self._parts = self._parts, []
                self._on_message(parts)
