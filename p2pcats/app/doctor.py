"""Finds out why tables are not showing, by broadcasting for a moment and listening.

It broadcasts queries, which travel exactly as beacons do but put no false table on any screen.
"""

import asyncio
import socket
from dataclasses import dataclass

from p2pcats.app.diagnostics import log_path
from p2pcats.app.storage.folder import DataFolder
from p2pcats.net.addresses import DISCOVERY_PORTS, ENDPOINT_PORTS, Address, Interface, is_loopback
from p2pcats.net.advice import faults, likely_causes, ports_used
from p2pcats.net.datagrams import Beacon, Datagram, Query
from p2pcats.net.interfaces import UdpInterfaces
from p2pcats.net.udp import Udp
from p2pcats.text import listed

ROUNDS = 5
ROUND_TIME = 0.5
MAX_LISTED = 32


@dataclass(frozen=True)
class InterfaceCheck:
    name: str
    address: str
    network: str
    broadcasts_out: bool
    broadcasts_in: bool
    """Whether our own broadcast came back, which shows that this machine lets them in."""
    error: str | None
    secondary: bool
    """Whether the players are probably on another, as for loopback, or Docker beside Wi-Fi."""


@dataclass(frozen=True)
class Diagnosis:
    interfaces: list[InterfaceCheck]
    discovery_port: int | None
    free_ports: list[int]
    other_machines: list[str]
    tables: list[str]
    """The address of each endpoint that announced itself. Each player at a table may have one."""
    healthy: bool
    """Whether nothing was found wrong. Any advice is then for a table that is open but unheard."""
    advice: list[str]
    ports: str
    log: str


async def diagnose(interface: str | None) -> Diagnosis:
    """Examine the network for a few seconds."""
    return await _Examination(interface).run()


class _Examination:
    def __init__(self, interface: str | None) -> None:
        self._network = UdpInterfaces(interface, self._hear)
        self._echoes: set[str] = set()
        self._others: set[str] = set()
        self._tables: dict[bytes, Address] = {}

    async def run(self) -> Diagnosis:
        network = self._network
        try:
            network.open()
            for _ in range(ROUNDS):
                network.broadcast(Query())
                for port in ENDPOINT_PORTS:
                    network.send(Query(), ("127.0.0.1", port))
                await asyncio.sleep(ROUND_TIME)
            checks = [self._check(each) for each in network.interfaces]
            free = [port for port in ENDPOINT_PORTS if _is_free(network.only, port)]
            found = self._faults(checks, free)
            return Diagnosis(
                interfaces=checks,
                discovery_port=network.discovery_port,
                free_ports=free,
                other_machines=sorted(self._others),
                tables=[f"{ip}:{port}" for ip, port in sorted(self._tables.values())],
                healthy=not found,
                advice=[*found, *self._if_nobody_is_heard()],
                ports=ports_used(),
                log=str(log_path(DataFolder.default())),
            )
        finally:
            network.close()

    def _hear(self, datagram: Datagram, source: Address, udp: Udp) -> None:
        ip = source[0]
        if any(each.ip == ip for each in self._network.interfaces) or is_loopback(ip):
            if udp.shared:
                self._echoes.add(ip)
        elif len(self._others) < MAX_LISTED:
            self._others.add(ip)
        if isinstance(datagram, Beacon) and len(self._tables) < MAX_LISTED:
            known = self._tables.get(datagram.key)
            # Of a table's addresses, show one that another machine could use.
            if known is None or is_loopback(known[0]):
                self._tables[datagram.key] = (ip, datagram.port)

    def _check(self, interface: Interface) -> InterfaceCheck:
        error = self._network.errors.get(interface)
        return InterfaceCheck(
            name=interface.name,
            address=interface.ip,
            network=str(interface.network),
            broadcasts_out=interface.broadcast is not None and error is None,
            broadcasts_in=interface.ip in self._echoes,
            error=error.strerror if error else None,
            secondary=interface not in self._network.main_interfaces,
        )

    def _faults(self, checks: list[InterfaceCheck], free_ports: list[int]) -> list[str]:
        advice = faults(self._network)
        sending = [each for each in checks if each.broadcasts_out and not each.secondary]
        deaf = [each.name for each in sending if not each.broadcasts_in]
        if deaf and self._network.discovery_port:
            advice.append(
                f"This machine's own broadcasts do not come back on {listed(deaf)}, so its "
                f"firewall probably blocks them. Allow UDP port {DISCOVERY_PORTS[0]}, "
                "or join by address with `p2pcats join HOST`."
            )
        if not free_ports:
            advice.append("Every usual port is taken, so joining by address needs HOST:PORT.")
        return advice

    def _if_nobody_is_heard(self) -> list[str]:
        """A quiet network and one that keeps laptops apart look the same from here."""
        if self._others or not self._network.main_interfaces:
            return []
        return [
            "No other machine was heard, which is normal while none has a table open. If one has, "
            "check that its address is in a network listed here, and then these:",
            *likely_causes(),
        ]


def _is_free(interface: str | None, port: int) -> bool:
    """Only UDP is tried: a TCP port can look taken for a minute after its game has ended."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((interface or "0.0.0.0", port))
        except OSError:
            return False
    return True
