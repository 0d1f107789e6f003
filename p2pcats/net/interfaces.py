"""UDP on every interface at once, following the interfaces as they come and go.

Each interface has a socket of its own. A broadcast then leaves by every interface, and an answer
comes from the very address that was asked, which is all that a stateful firewall lets back in.
Those sockets hear no broadcasts, so one more listens on a discovery port shared by all processes.
"""

import contextlib
import errno
import logging
import sys
from ipaddress import IPv4Address

from p2pcats.net.addresses import (
    DISCOVERY_PORTS,
    LIMITED_BROADCAST,
    Address,
    Interface,
    check_interface,
    is_loopback,
    list_interfaces,
)
from p2pcats.net.datagrams import Datagram
from p2pcats.net.log import RateLimitedLog
from p2pcats.net.udp import OnDatagram, Udp


class UdpInterfaces:
    def __init__(self, only: str | None, on_datagram: OnDatagram) -> None:
        check_interface(only)
        self.only = only
        self.interfaces: list[Interface] = []
        self.errors: dict[Interface, OSError] = {}
        """What stopped each interface from binding or broadcasting since the last refresh."""
        self._log = RateLimitedLog(logging.getLogger(__name__))
        self._on_datagram = on_datagram
        self._port = 0
        self._sockets: dict[Interface, Udp] = {}
        self._listener: Udp | None = None
        self._limited_listener: Udp | None = None

    @property
    def main_interfaces(self) -> list[Interface]:
        """Those on which the other players probably are."""
        outward = [each for each in self.interfaces if not each.loopback]
        return [each for each in outward if not each.secondary] or outward

    @property
    def discovery_port(self) -> int | None:
        """Where broadcasts are heard, if anywhere."""
        return self._listener.address[1] if self._listener else None

    def open(self, port: int = 0) -> bool:
        """Send from `port`, or any for 0. Return False if it is taken or reserved."""
        self._port = port
        self.refresh()
        # Any other error is the fault of one interface, and another port would not cure it.
        taken = (errno.EADDRINUSE, errno.EACCES)
        return not any(error.errno in taken for error in self.errors.values())

    def close(self) -> None:
        for udp in (*self._sockets.values(), self._listener, self._limited_listener):
            if udp:
                udp.close()
        self._sockets.clear()
        self._listener = self._limited_listener = None

    def refresh(self) -> None:
        before = self.interfaces
        listed = {each.ip: each for each in list_interfaces(self.only)}.values()
        self.errors.clear()
        for gone in self._sockets.keys() - listed:
            self._sockets.pop(gone).close()
        for interface in listed:
            if interface not in self._sockets:
                try:
                    self._sockets[interface] = Udp((interface.ip, self._port), self._on_datagram)
                except OSError as error:
                    # Windows lists idle adapters too, at addresses that it will not bind.
                    if error.errno != errno.EADDRNOTAVAIL:
                        self.errors[interface] = error
        self.interfaces = [each for each in listed if each in self._sockets or each in self.errors]
        if self.interfaces != before:
            addresses = [f"{each.ip}/{each.network.prefixlen}" for each in self.interfaces]
            self._log.info("interfaces: %s", ", ".join(addresses) or "none")
        if self._listener is None:
            self._listen()

    def broadcast(self, datagram: Datagram) -> None:
        for interface, udp in self._sockets.items():
            if broadcast := interface.broadcast:
                for port in DISCOVERY_PORTS:
                    if error := udp.send(datagram, (broadcast, port)):
                        self.errors[interface] = error
                    if not interface.loopback:
                        # For neighbours with another netmask. Some systems need a route for it.
                        udp.send(datagram, (LIMITED_BROADCAST, port))

    def send(self, datagram: Datagram, address: Address) -> OSError | None:
        """Send from the interfaces on that subnet; failing that, from all that might route it.

        Return an error if none could send. It may be about that address alone.
        """
        far = [each for each in self._sockets if each.loopback == is_loopback(address[0])]
        senders = self.facing(address[0]) or far
        errors = [self._sockets[each].send(datagram, address) for each in senders]
        return errors[0] if errors and all(errors) else None

    def answer(self, datagram: Datagram, address: Address, heard_on: Udp) -> None:
        """Send exactly one answer, so that having many interfaces amplifies nothing."""
        if not heard_on.shared:
            heard_on.send(datagram, address)
        else:
            self.send_once(datagram, address)

    def send_once(self, datagram: Datagram, address: Address) -> None:
        """Send from one interface on that subnet, if there is any, and ignore a failure."""
        if facing := self.facing(address[0]):
            self._sockets[facing[0]].send(datagram, address)

    def facing(self, ip: str) -> list[Interface]:
        """The interfaces whose subnet holds `ip`."""
        target = IPv4Address(ip)
        return [each for each in self._sockets if target in each.network]

    def _listen(self) -> None:
        if self.only is None:
            self._listener = _shared("0.0.0.0", self._on_datagram)
        elif self.interfaces and sys.platform == "win32":
            # Windows cannot bind a broadcast address, and delivers to the interface's own.
            self._listener = _shared(self.only, self._on_datagram)
        elif self.interfaces:
            self._listener = _shared(self.interfaces[0].broadcast or self.only, self._on_datagram)
            if self._listener and not is_loopback(self.only):
                self._limited_listener = _shared(LIMITED_BROADCAST, self._hear_neighbour)

    def _hear_neighbour(self, datagram: Datagram, source: Address, udp: Udp) -> None:
        """Limited broadcasts come from every interface, not just the one that we may use."""
        if self.facing(source[0]):
            self._on_datagram(datagram, source, udp)


def _shared(host: str, on_datagram: OnDatagram) -> Udp | None:
    for port in DISCOVERY_PORTS:
        with contextlib.suppress(OSError):
            return Udp((host, port), on_datagram, shared=True)
    return None
