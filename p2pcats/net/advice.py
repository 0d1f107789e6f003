"""What to tell someone who sees no one."""

from p2pcats.net.addresses import DISCOVERY_PORTS, ENDPOINT_PORTS, Address, is_loopback
from p2pcats.net.interfaces import UdpInterfaces

# EHOSTUNREACH on macOS. No socket call gives this number on Linux or Windows. For a broadcast it
# means that access is denied, but for one address it may only mean that nobody answered ARP.
_MACOS_UNREACHABLE = 65
_MACOS_SETTING = (
    "your terminal under System Settings > Privacy & Security > Local Network, then restart the "
    "terminal."
)


def explain(network: UdpInterfaces, port: int | None = None) -> list[str]:
    """Return what is known to be wrong, then what is likely, then the ports to allow."""
    return [*faults(network), *likely_causes(), ports_used(port)]


def faults(network: UdpInterfaces) -> list[str]:
    """Return what this machine has seen go wrong."""
    outward = network.main_interfaces
    errors = {each: network.errors[each] for each in outward if each in network.errors}
    found = []
    if any(error.errno == _MACOS_UNREACHABLE for error in errors.values()):
        found.append(f"macOS is denying access to the local network. Turn on {_MACOS_SETTING}")
    if network.only and not network.interfaces:
        found.append(f"No interface has the address {network.only}. Try without --interface.")
    elif network.only and not outward:
        found.append(f"--interface {network.only} reaches only this machine.")
    elif not outward:
        found.append("This machine is on no network. Join the same Wi-Fi as the other players.")
    found += [
        f"Nothing can be sent on {each.name} ({each.ip}): {error.strerror}."
        for each, error in errors.items()
    ]
    if network.interfaces and network.discovery_port is None:
        found.append("The discovery ports are taken or reserved, so broadcasts are not heard here.")
    return found


def why_no_answer(network: UdpInterfaces, address: Address, error: OSError | None) -> str:
    """Return the likeliest reason that a table is silent. `error` is from sending to it."""
    ip, port = address
    if not is_loopback(ip) and network.errors.keys() >= set(network.main_interfaces):
        return faults(network)[0]
    if error and error.errno == _MACOS_UNREACHABLE:
        return f"Its laptop may be asleep or gone. If it is not, turn on {_MACOS_SETTING}"
    if error:
        return f"Nothing can be sent to it: {error.strerror}. Join the same Wi-Fi as its laptop."
    elsewhere = "" if network.facing(ip) else "It is not on this laptop's network. "
    return (
        f"{elsewhere}It may have closed, or its firewall may block UDP port {port}: "
        "allow that there, or open the table on another laptop."
    )


def likely_causes() -> list[str]:
    return [
        "Guest, hotel and campus Wi-Fi often keeps laptops apart (client isolation): "
        "try a phone's hotspot.",
        "A VPN can block the local network: pause it, or allow LAN access in its settings.",
        "A firewall can hide tables: allow Python, or join by address with `p2pcats join HOST`.",
    ]


def ports_used(port: int | None = None) -> str:
    first, second = DISCOVERY_PORTS
    own = port or f"{ENDPOINT_PORTS[0]}-{ENDPOINT_PORTS[-1]}"
    return f"Ports used: UDP {first} and {second} to find tables, TCP and UDP {own} to play."
