"""UDP on every interface at once, following the interfaces as they come and go.

Each interface has a socket of its own. A broadcast then leaves by every interface, and an answer
comes from the very address that was asked, which is all that a stateful firewall lets back in.
Those sockets hear no broadcasts, so one more listens on a discovery port shared by all processes.
"""

import contextlib
import errno
import sys
from ipaddress import IPv4Address

from p2pcats.net.addresses import (
    DISCOVERY_PORTS,
    Address,
    Interface,
    check_interface,
    is_loopback,
    list_interfaces,
)
from p2pcats.net.datagrams import Datagram
from p2pcats.net.udp import OnDatagram, Udp


class UdpInterfaces:
    def __init__(self, only: str | None, on_datagram: OnDatagram) -> None:
        check_interface(only)
        self.only = only
        self.interfaces: list[Interface] = []
        self.errors: dict[Interface, OSError] = {}
        """What stopped each interface since the last refresh."""
        self._on_datagram = on_datagram
        self._port = 0
        self._sockets: dict[Interface, Udp] = {}
        self._listener: Udp | None = None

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
        for udp in self._sockets.values():
            udp.close()
        self._sockets.clear()
        if self._listener:
            self._listener.close()
            self._listener = None

    def refresh(self) -> None:
        self.interfaces = list({each.ip: each for each in list_interfaces(self.only)}.values())
        self.errors.clear()
        for gone in self._sockets.keys() - self.interfaces:
            self._sockets.pop(gone).close()
        for interface in self.interfaces:
            if interface not in self._sockets:
                try:
                    self._sockets[interface] = Udp((interface.ip, self._port), self._on_datagram)
                except OSError as error:
                    self.errors[interface] = error
        self._listener = self._listener or self._listen()

    def broadcast(self, datagram: Datagram) -> None:
        for interface in self._sockets:
            if broadcast := interface.broadcast:
                for port in DISCOVERY_PORTS:
                    self._send_from(interface, datagram, (broadcast, port))

    def send(self, datagram: Datagram, address: Address) -> None:
        """Send from the interfaces on that subnet; failing that, from all that might route it."""
        far = [each for each in self._sockets if each.loopback == is_loopback(address[0])]
        for interface in self._facing(address[0]) or far:
            self._send_from(interface, datagram, address)

    def answer(self, datagram: Datagram, address: Address, heard_on: Udp) -> None:
        """Send exactly one answer, so that having many interfaces amplifies nothing."""
        if not heard_on.shared:
            heard_on.send(datagram, address)
        else:
            self.send_once(datagram, address)

    def send_once(self, datagram: Datagram, address: Address) -> None:
        """Send from one interface on that subnet, if there is any, and ignore a failure."""
        if facing := self._facing(address[0]):
            self._sockets[facing[0]].send(datagram, address)

    def _facing(self, ip: str) -> list[Interface]:
        target = IPv4Address(ip)
        return [each for each in self._sockets if target in each.network]

    def _send_from(self, interface: Interface, datagram: Datagram, address: Address) -> None:
        if error := self._sockets[interface].send(datagram, address):
            self.errors[interface] = error

    def _listen(self) -> Udp | None:
        if self.only is None:
            host = "0.0.0.0"
        elif not self.interfaces:
            return None
        elif sys.platform == "win32":
            # Windows cannot bind a broadcast address, and delivers to the interface's own.
            host = self.only
        else:
            host = self.interfaces[0].broadcast or self.only
        for port in DISCOVERY_PORTS:
            with contextlib.suppress(OSError):
                return Udp((host, port), self._on_datagram, shared=True)
        return None
