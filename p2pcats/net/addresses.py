"""This machine's IPv4 interfaces, and the ports that p2pcats uses."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from p2pcats.errors import Problem

Address = tuple[str, int]

# Broadcasts go to both, and a process listens on the first that it can. They are far apart
# because Windows reserves ports by the hundred. All are below every system's ephemeral range.
DISCOVERY_PORTS = (22870, 23870)
ENDPOINT_PORTS = range(22871, 22903)
#: Reaches every machine on the wire, whatever its netmask.
LIMITED_BROADCAST = "255.255.255.255"

# The adapters of containers, virtual machines and VPNs, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|podman|cni|vmnet|vbox|bridge\d|u?tun|tap|wg|zt)"
    r"|virtual|vmware|hyper-v|tailscale|zerotier|wireguard|wintun|vpn",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Interface:
    name: str
    ip: str
    network: IPv4Network

    @property
    def broadcast(self) -> str | None:
        """None on a point-to-point link, as many VPNs are."""
        return str(self.network.broadcast_address) if self.network.prefixlen < 31 else None

    @property
    def loopback(self) -> bool:
        return is_loopback(self.ip)

    @property
    def secondary(self) -> bool:
        """Whether other players are unlikely to be on it, unless there is nothing else."""
        unusual = self.network.is_link_local or not self.broadcast
        return self.loopback or unusual or bool(_VIRTUAL.search(self.name))


def list_interfaces(only: str | None = None) -> list[Interface]:
    """Return every IPv4 interface as it is now, likeliest first, or just the one at `only`."""
    try:
        adapters = ifaddr.get_adapters()
    except (OSError, UnicodeError):
        return []
    found = [
        Interface(ip.nice_name, ip.ip, IPv4Network((ip.ip, ip.network_prefix), strict=False))
        for adapter in adapters
        for ip in adapter.ips
        if isinstance(ip.ip, str) and only in (None, ip.ip) and ip.network_prefix <= 32
    ]
    return sorted(found, key=lambda each: (each.secondary, each.loopback))


def check_interface(interface: str | None) -> None:
    if interface is not None and not is_ip(interface):
        raise Problem(
            f"--interface takes an IPv4 address such as 192.168.1.20, not {interface!r}. "
            "`p2pcats doctor` lists this machine's."
        )


def is_ip(text: str) -> bool:
    try:
        IPv4Address(text)
    except ValueError:
        return False
    return True


def is_loopback(ip: str) -> bool:
    return ip.startswith("127.")
