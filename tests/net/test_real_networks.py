"""What goes wrong on real networks, with real processes on a private LAN."""

import json
import os
import subprocess
import sys
import time

import pytest

from p2pcats.net.addresses import DISCOVERY_PORTS, ENDPOINT_PORTS
from tests.lan import P2PCATS, Lan
from tests.net.node import Node, eventually

SQUATTER = """
import socket, sys
held = [socket.socket(type=getattr(socket, sys.argv[1])) for _ in sys.argv[2:]]
for each, port in zip(held, sys.argv[2:]):
    each.bind(("", int(port)))
print(flush=True)
input()
"""

FORGER = """
import socket, sys, time
from p2pcats.net.datagrams import Beacon
sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(6)]
for number, each in enumerate(sockets):
    each.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    each.bind((f"10.77.0.{100 + number}", 0))
print(flush=True)
for port in range(30000, 33000):
    for key in sys.argv[1:]:
        beacon = bytes(Beacon(bytes.fromhex(key), port, b""))
        sockets[port % 6].sendto(beacon, ("10.77.0.255", 22870))
    time.sleep(0.01)
"""

# Windows lists idle adapters, at addresses that cannot be bound.
IDLE_ADAPTERS = """
import ifaddr
from p2pcats.cli import main
idle = ifaddr.Adapter("Ethernet", "Ethernet", [ifaddr.IP("169.254.12.7", 16, "Ethernet")])
adapters = [idle, *ifaddr.get_adapters()]
ifaddr.get_adapters = lambda: adapters
main()
"""


@pytest.fixture
def hosts():
    with Lan(2) as lan:
        yield lan.hosts


def run_script(host, script, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = host.start(sys.executable, "-c", script, *arguments, **pipes)
    assert process.stdout.readline() == b"\n"


def play(ann, bo):
    bo.joins(ann)
    talk(ann, bo)


def talk(ann, bo):
    bo.reaches(ann)
    ann.reaches(bo)


def test_a_bridge_a_vpn_and_a_dead_adapter_do_not_hide_the_real_interface(hosts):
    for host in hosts:
        for name, address, state in [
            ("docker0", "172.17.0.1/16", "up"),
            ("tun0", "100.64.0.7/32", "up"),
            ("eth1", "169.254.3.3/16", "down"),
        ]:
            host.ip(
                f"link add {name} type bridge",
                f"address add {address} dev {name}",
                f"link set {name} {state}",
            )
        # The real address moves to the newest interface, so that it is listed last.
        host.ip("link add wlan0 type bridge", "link set eth0 master wlan0", "link set wlan0 up")
        host.ip("address flush dev eth0", f"address add {host.address}/24 brd + dev wlan0")
    ann, bo = map(Node, hosts)
    play(ann, bo)
    assert "eth1" not in ann.trouble()
    assert ann.addresses()[0] == hosts[0].address


@pytest.mark.parametrize("chosen", [False, True], ids=["every interface", "--interface"])
def test_laptops_with_different_netmasks_find_each_other(hosts, chosen):
    hosts[1].ip("address flush dev eth0", f"address add {hosts[1].address}/16 brd + dev eth0")
    play(*(Node(host, interface=host.address if chosen else None) for host in hosts))


def test_a_machine_with_two_addresses_announces_one_key(hosts):
    hosts[0].ip("address add 10.77.0.50/24 dev eth0")
    ann, bo = map(Node, hosts)
    eventually(lambda: sorted(bo.sees(ann)) == ["10.77.0.1", "10.77.0.50"])
    assert bo.sightings().keys() == {ann.key(), bo.key()}
    play(ann, bo)


def test_two_copies_on_a_machine_with_no_network_play_even_without_broadcast(hosts):
    host = hosts[0]
    host.ip("link delete eth0")
    ann, bo = Node(host), Node(host)
    assert ann.port() != bo.port()
    play(ann, bo)
    # As on macOS, whose loopback carries no broadcasts.
    host.filter("ip daddr 127.255.255.255 drop")
    bo.forget()
    assert bo.sees(ann) == ["127.0.0.1"]


def test_taken_ports_fall_back_to_the_next(hosts):
    for host in hosts:
        run_script(host, SQUATTER, "SOCK_DGRAM", DISCOVERY_PORTS[0], ENDPOINT_PORTS[0])
        run_script(host, SQUATTER, "SOCK_STREAM", ENDPOINT_PORTS[1])
    ann, bo = map(Node, hosts)
    assert ann.port() == bo.port() == ENDPOINT_PORTS[2]
    play(ann, bo)


def test_a_table_is_found_when_every_usual_port_is_taken(hosts):
    run_script(hosts[0], SQUATTER, "SOCK_DGRAM", *DISCOVERY_PORTS, *ENDPOINT_PORTS)
    ann, bo = map(Node, hosts)
    assert ann.port() not in ENDPOINT_PORTS
    assert "discovery ports are taken" in ann.trouble()
    play(ann, bo)


def test_a_firewalled_laptop_joins_by_the_second_address_of_a_table(hosts):
    hosts[0].ip("address add 10.77.0.50/24 dev eth0")
    hosts[1].block_incoming()
    # Off the first port, the table cannot be found by asking the neighbours.
    run_script(hosts[0], SQUATTER, "SOCK_DGRAM", ENDPOINT_PORTS[0])
    ann, bo = map(Node, hosts)
    ann.sees(bo)
    assert ann.key() not in bo.sightings()
    bo.ask("10.77.0.50")
    assert bo.sees(ann) == ["10.77.0.50"]
    play(ann, bo)


def test_only_a_firewalled_laptop_asks_its_neighbours_one_by_one(hosts):
    hosts[0].move_to("10.77.0.5")
    hosts[0].filter(f"ip saddr {hosts[1].address} udp dport {ENDPOINT_PORTS[0]} counter")
    Node(hosts[1]).port()
    time.sleep(4)
    assert "packets 0 " in hosts[0].run("nft", "list", "ruleset")
    hosts[1].block_incoming()
    eventually(lambda: "packets 0 " not in hosts[0].run("nft", "list", "ruleset"))


def test_isolated_clients_are_told_the_likely_causes_and_the_ports(hosts):
    hosts[0].block(hosts[1])
    ann, bo = map(Node, hosts)
    bo.sees(bo)
    assert ann.key() not in bo.sightings()
    for word in ("client isolation", "VPN", "firewall", "22870", "22871-22902"):
        assert word in bo.trouble()


def test_a_network_that_comes_up_late_is_used(hosts):
    for host in hosts:
        host.ip("link set eth0 down")
    hosts[1].ip("address flush dev eth0")
    ann, bo = map(Node, hosts)
    assert "Nothing can be sent on eth0" in ann.trouble()
    assert "on no network" in bo.trouble()
    for host in hosts:
        host.ip("link set eth0 up")
    hosts[1].move_to("10.77.0.2")
    play(ann, bo)


def test_frames_flow_again_after_a_cable_is_pulled(hosts):
    ann, bo = map(Node, hosts)
    play(ann, bo)
    hosts[0].unplug()
    eventually(lambda: min(ann.silence(bo.key()), bo.silence(ann.key())) > 2.5)
    hosts[0].plug_in()
    talk(ann, bo)


def test_both_ends_move_and_find_each_other_through_false_beacons():
    with Lan(3) as lan:
        ann, bo = map(Node, lan.hosts[:2])
        play(ann, bo)
        lan.hosts[2].ip(*(f"address add 10.77.0.{100 + n}/24 dev eth0" for n in range(6)))
        run_script(lan.hosts[2], FORGER, ann.key(), bo.key())
        eventually(lambda: len(bo.sees(ann)) > 20)
        talk(ann, bo)
        assert bo.address(ann.key()) == ["10.77.0.1", ann.port()]
        lan.hosts[0].move_to("10.77.0.11")
        lan.hosts[1].move_to("10.77.0.12")
        talk(ann, bo)
        assert bo.address(ann.key()) == ["10.77.0.11", ann.port()]


def test_a_reset_that_leaves_the_connection_half_open_repeats_no_frame(hosts):
    secret = os.urandom(32).hex()
    ann, bo = Node(hosts[0]), Node(hosts[1], secret=secret)
    play(ann, bo)
    # Nothing that would close the connection gets out, as when a battery dies.
    hosts[0].filter("tcp flags & (fin | rst) != 0 drop")
    bo.process.kill()
    bo.process.wait()
    bo = Node(hosts[1], secret=secret)
    bo.keep(ann.key())
    key = bo.key()
    numbers = iter(range(10_000))
    eventually(lambda: ann.send(key, str(next(numbers))) or len(bo.frames()) > 5)
    received = [int(text) for _, text in bo.frames()]
    assert received == sorted(set(received))
    bo.reaches(ann)


def test_joining_survives_heavy_loss(hosts):
    for host in hosts:
        host.lose(20)
    play(*map(Node, hosts))


def test_only_the_chosen_interface_is_used(hosts):
    hosts[0].ip("address add 10.77.0.50/24 dev eth0")
    ann, hidden = Node(hosts[0], interface="10.77.0.50"), Node(hosts[0], interface="127.0.0.1")
    bo = Node(hosts[1])
    hidden.ask("10.77.0.2")
    ann.joins(bo)
    talk(ann, bo)
    assert bo.address(ann.key())[0] == "10.77.0.50"
    assert bo.sees(ann) == ["10.77.0.50"]
    assert hidden.key() not in bo.sightings()
    assert bo.key() not in hidden.sightings()


def test_doctor_finds_no_fault_in_idle_adapters_or_a_quiet_network(hosts, tmp_path):
    hosts[0].ip("link add docker0 type bridge", "address add 172.17.0.1/16 dev docker0")
    env = os.environ | {"P2PCATS_HOME": str(tmp_path)}
    said = hosts[0].run(sys.executable, "-c", IDLE_ADAPTERS, "doctor", env=env)
    assert "Nothing looks wrong" in said
    assert str(tmp_path / "logs" / "p2pcats.log") in said
    for words in ("169.254", "cannot send", "Nothing can be sent", "What to try"):
        assert words not in said


def test_doctor_tells_a_healthy_laptop_from_a_firewalled_one(hosts):
    hosts[1].block_incoming()
    port = Node(hosts[1]).port()
    firewalled = hosts[1].start(*P2PCATS, "doctor", stdout=subprocess.PIPE, text=True)
    healthy = json.loads(hosts[0].run(*P2PCATS, "doctor", "--json"))
    assert healthy["other_machines"] == ["10.77.0.2"]
    assert healthy["tables"] == [f"10.77.0.2:{port}"]
    assert all(each["broadcasts_in"] for each in healthy["interfaces"])
    assert healthy["advice"] == []
    said = firewalled.communicate()[0]
    for words in ("beacons go out but do not come in", "firewall", "No other machine", "31 ports"):
        assert words in said
