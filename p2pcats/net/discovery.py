"""Looks for tables. The first screen waits for this module, so it must not import ZeroMQ."""

import asyncio
import socket
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from ipaddress import IPv4Network

from p2pcats.errors import Problem
from p2pcats.net.addresses import ENDPOINT_PORTS, Address
from p2pcats.net.advice import explain
from p2pcats.net.datagrams import Beacon, Datagram, Query
from p2pcats.net.interfaces import UdpInterfaces
from p2pcats.net.udp import Udp
from p2pcats.text import clean

QUERY_EVERY = 1.0
# Queries to absent neighbours sit in the socket's buffer for seconds, so they go a few at a time.
NEIGHBOURS_AT_ONCE = 52
MAX_FOUND = 16
_ECHO_PATIENCE = 2


@dataclass(frozen=True)
class SeenBeacon:
    """A beacon as it was heard. Nothing in it is proved until a link to `key` is up."""

    key: bytes
    address: tuple[str, int]
    notice: bytes


class Discovery:
    """Reports every beacon, so one table is sighted often, and once for each of its addresses."""

    def __init__(self, interface: str | None, on_sighting: Callable[[SeenBeacon], None]) -> None:
        self._network = UdpInterfaces(interface, self._hear)
        self._on_sighting = on_sighting
        # macOS has no broadcast on loopback, so this machine's own endpoints are asked one by one.
        self._asked: set[Address] = {("127.0.0.1", port) for port in ENDPOINT_PORTS}
        self._found: deque[Address] = deque(maxlen=MAX_FOUND)
        self._unechoed: Counter[str] = Counter()  # by our address, broadcasts not heard back
        self._timer: asyncio.TimerHandle | None = None

    def open(self) -> None:
        self._query()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._network.close()

    async def ask(self, host: str, port: int | None) -> set[str]:
        """From now on also query `host`, at `port` or every endpoint port. Return its addresses."""
        if port is not None and not 0 < port < 65536:
            raise Problem(f"{port} is not a port. Ports run from 1 to 65535.")
        try:
            found = await asyncio.get_running_loop().getaddrinfo(
                host, None, family=socket.AF_INET, type=socket.SOCK_DGRAM
            )
        except (OSError, ValueError):
            raise Problem(
                f"No machine called {clean(host)!r} was found. Try its IPv4 address, "
                "which `p2pcats doctor` shows there."
            ) from None
        ports = ENDPOINT_PORTS if port is None else [port]
        addresses = {(str(entry[4][0]), each) for entry in found for each in ports}
        self._asked |= addresses
        for address in addresses:
            self._network.send(Query(), address)
        return {ip for ip, _ in addresses}

    def trouble(self) -> list[str]:
        """Return sentences for someone who has seen nothing for a few seconds."""
        return explain(self._network)

    def _query(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(QUERY_EVERY, self._query)
        self._network.refresh()
        self._network.broadcast(Query())
        for address in {*self._asked, *self._found}:
            self._network.send(Query(), address)
        for address in set(self._neighbours()):
            self._network.send_once(Query(), address)

    def _neighbours(self) -> Iterator[Address]:
        """Whom to ask one by one, where a firewall lets in only the answers of those we asked.

        The sign of such a firewall is that even our own broadcasts do not come back.
        """
        for interface in self._network.main_interfaces if self._network.discovery_port else ():
            if not interface.broadcast or interface in self._network.errors:
                continue
            turn = self._unechoed[interface.ip] - _ECHO_PATIENCE
            self._unechoed[interface.ip] += 1
            if turn >= 0:
                near = IPv4Network((interface.ip, max(interface.network.prefixlen, 24)), False)
                hosts = list(near.hosts())
                for place in range(turn * NEIGHBOURS_AT_ONCE, (turn + 1) * NEIGHBOURS_AT_ONCE):
                    yield str(hosts[place % len(hosts)]), ENDPOINT_PORTS[0]

    def _hear(self, datagram: Datagram, source: Address, udp: Udp) -> None:
        if udp.shared:
            self._unechoed.pop(source[0], None)
        if isinstance(datagram, Beacon):
            if self._unechoed[udp.address[0]] > _ECHO_PATIENCE and source not in self._found:
                self._found.append(source)
            self._on_sighting(SeenBeacon(datagram.key, (source[0], datagram.port), datagram.notice))
