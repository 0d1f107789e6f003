import asyncio
import os
import socket
import subprocess
import sys
from ipaddress import IPv4Network

import pytest

from p2pcats.errors import Problem
from p2pcats.net import discovery, interfaces, udp
from p2pcats.net.addresses import Interface
from p2pcats.net.datagrams import MAGIC, Beacon, Query
from p2pcats.net.discovery import Discovery, SeenBeacon
from tests.net.loopback import LOOPBACK, Player, closing, on_a_loop, until


def watch():
    seen = []
    looking = closing(Discovery(LOOPBACK, seen.append))
    looking.open()
    return looking, seen


def test_the_first_screen_does_not_wait_for_zeromq_or_spake2():
    code = "import sys, p2pcats.net.discovery; print({'zmq', 'spake2', 'nacl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@on_a_loop
async def test_the_first_query_finds_an_open_table_but_not_a_silent_one(monkeypatch):
    monkeypatch.setattr(discovery, "QUERY_EVERY", 1000)
    monkeypatch.setattr(Player, "_announce", lambda self: None)
    silent, ann = Player(), Player()
    ann.notice = b"open"
    _, seen = watch()
    await until(lambda: SeenBeacon(ann.key, (LOOPBACK, ann.port), b"open") in seen)
    assert silent.key not in {sighting.key for sighting in seen}


@pytest.mark.skipif(sys.platform == "darwin", reason="its loopback carries no broadcasts")
@on_a_loop
async def test_a_new_notice_is_announced_at_once(monkeypatch):
    monkeypatch.setattr(discovery, "QUERY_EVERY", 1000)
    monkeypatch.setattr(Player, "_tick", lambda self, whole: None)
    _, seen = watch()
    ann = Player()
    ann.notice = b"fresh"
    await until(lambda: SeenBeacon(ann.key, (LOOPBACK, ann.port), b"fresh") in seen)


@on_a_loop
async def test_a_bad_name_or_port_is_a_problem(monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    looking, _ = watch()
    with pytest.raises(Problem, match="No machine called"):
        await looking.ask("a..b", None)
    with pytest.raises(Problem, match="not a port"):
        await looking.ask(LOOPBACK, 70_000)
    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(Problem, match="No machine called 'attic'"):
        await looking.ask("attic", None)


@on_a_loop
async def test_an_interface_that_is_missing_is_trouble_but_no_failure():
    looking = closing(Discovery("198.51.100.77", print))
    looking.open()
    assert "No interface has the address 198.51.100.77" in looking.trouble()[0]


@on_a_loop
async def test_the_macos_setting_is_named_when_it_denies_the_network(monkeypatch):
    class Denied(socket.socket):
        def bind(self, address):
            super().bind((LOOPBACK, 0))

        def sendto(self, *_):
            raise OSError(65, "No route to host")

    wifi = Interface("en0", "198.51.100.77", IPv4Network("198.51.100.0/24"))
    monkeypatch.setattr(interfaces, "list_interfaces", lambda only: [wifi])
    monkeypatch.setattr(socket, "socket", Denied)
    looking = closing(Discovery(None, print))
    looking.open()
    assert "Privacy & Security > Local Network" in looking.trouble()[0]


@on_a_loop
async def test_reading_goes_on_after_windows_reports_a_closed_port(monkeypatch):
    resets = [ConnectionResetError(10054, "reset")] * 3

    class Resetting(socket.socket):
        def recvfrom(self, size):
            if resets:
                raise resets.pop()
            return super().recvfrom(size)

    heard = []
    monkeypatch.setattr(socket, "socket", Resetting)
    port = closing(udp.Udp((LOOPBACK, 0), lambda datagram, *_: heard.append(datagram)))
    port.send(Query(), port.address)
    await until(lambda: heard)
    assert (heard, resets) == ([Query()], [])


@on_a_loop
async def test_junk_is_dropped_and_a_loud_sender_is_cut_to_its_share(monkeypatch):
    monkeypatch.setattr(udp, "PER_SENDER", 3)
    heard = []
    port = closing(udp.Udp((LOOPBACK, 0), lambda datagram, *_: heard.append(datagram)))
    loud, quiet = (closing(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(2))
    for size in range(300):
        for data in (bytes(Query()), os.urandom(size * 9), MAGIC + b"K" + os.urandom(size)):
            loud.sendto(data, port.address)
        await asyncio.sleep(0)
    beacon = Beacon(bytes(32), 1, b"")
    while beacon not in heard:
        quiet.sendto(bytes(beacon), port.address)
        await asyncio.sleep(0.02)
    assert set(heard) == {Query(), beacon}
    assert heard.count(Query()) < 100
