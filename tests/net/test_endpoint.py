import asyncio
import contextlib
import logging
import math
import os
import socket
import subprocess
import sys

import pytest
import zmq
from zmq.utils import z85

from p2pcats.errors import Problem
from p2pcats.net import endpoint, link, log
from p2pcats.net.admission import NoAnswer, Refused, WrongCode
from p2pcats.net.discovery import SeenBeacon
from p2pcats.net.endpoint import MAX_FRAME
from p2pcats.net.link import DATA
from p2pcats.net.udp import Udp
from tests.net.loopback import LOOPBACK, Player, closing, linked, on_a_loop, until
from tests.net.slow_path import SlowPath


@pytest.fixture
def context():
    context = zmq.Context()
    context.linger = 0
    yield context
    context.destroy()


def caller(context, target, *, admitted=True, **options):
    """Return the key and socket of a peer that does not use our code."""
    public, secret = zmq.curve_keypair()
    dealer = closing(context.socket(zmq.DEALER))
    dealer.curve_publickey, dealer.curve_secretkey = public, secret
    dealer.curve_serverkey = z85.encode(target.key)
    for name, value in options.items():
        setattr(dealer, name, value)
    if admitted:
        target.admit(z85.decode(public))
    dealer.connect(f"tcp://{LOOPBACK}:{target.port}")
    return z85.decode(public), dealer


@on_a_loop
async def test_a_burst_sent_before_the_link_is_up_arrives_whole_and_in_order():
    ann, bo = Player(), Player()
    burst = [b"%d" % n for n in range(3000)] + [b"", *(os.urandom(MAX_FRAME) for _ in range(10))]
    for me, you in [(ann, bo), (bo, ann)]:
        me.keep(you.key, you.sighting.address)
        for data in burst:
            me.send(you.key, data)
    await until(lambda: len(ann.frames) == len(bo.frames) == len(burst))
    assert ann.frames == [(bo.key, data) for data in burst]
    assert bo.frames == [(ann.key, data) for data in burst]


@on_a_loop
async def test_one_connection_serves_both_ways_and_teaches_the_address():
    ann, bo = await linked()
    ann.send(bo.key, b"down the caller's line")
    await bo.hears(ann.key, b"down the caller's line")
    assert ann.address(bo.key) == (LOOPBACK, bo.port)
    assert (ann.address(bytes(32)), ann.silence(bytes(32))) == (None, math.inf)


@pytest.mark.skipif(sys.platform == "darwin", reason="its loopback carries no broadcasts")
@on_a_loop
async def test_a_kept_key_is_found_by_its_beacon_despite_impossible_addresses():
    ann, bo = Player(), Player()
    ann.admit(bo.key)
    for address in [("example;x", 1), (LOOPBACK, 0), (LOOPBACK, 70_000)]:
        bo.keep(ann.key, address)
    assert bo.address(ann.key) is None
    ann.notice = b"here"
    bo.send(ann.key, b"found you")
    await ann.hears(bo.key, b"found you")


@on_a_loop
async def test_closing_sends_the_last_words():
    ann, bo = await linked()
    bo.send(ann.key, b"goodbye")
    await bo.close()
    bo.send(ann.key, b"too late")
    await ann.hears(bo.key, b"goodbye")


@on_a_loop
async def test_a_demanded_port_must_be_free_and_a_preferred_one_need_not_be():
    ann = Player()
    with pytest.raises(Problem, match=f"Port {ann.port} is taken"):
        Player(port=ann.port)
    assert Player(prefer=ann.port).port != ann.port


@pytest.mark.parametrize("interface", ["wifi", "198.51.100.77"])
@on_a_loop
async def test_an_interface_that_is_not_ours_is_a_problem(interface):
    with pytest.raises(Problem, match="p2pcats doctor"):
        Player(interface=interface)


@on_a_loop
async def test_our_own_oversized_data_is_our_mistake():
    ann = Player()
    with pytest.raises(ValueError, match="frame"):
        ann.send(bytes(32), bytes(MAX_FRAME + 1))
    with pytest.raises(ValueError, match="notice"):
        ann.notice = bytes(513)


@on_a_loop
async def test_zap_refuses_a_key_that_was_not_admitted(context):
    ann = Player()
    _, stranger = caller(context, ann, admitted=False)
    monitor = closing(stranger.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH))
    stranger.send(DATA + b"let me in")
    await until(lambda: monitor.poll(0))
    assert ann.frames == []


@on_a_loop
async def test_an_expelled_key_is_no_longer_heard(context):
    ann = Player()
    (gone, rude), (kept, polite) = caller(context, ann), caller(context, ann)
    rude.send(DATA + b"before")
    await ann.hears(gone, b"before")
    ann.expel(gone)
    rude.send(DATA + b"after")
    await asyncio.sleep(0.1)
    polite.send(DATA + b"marker")
    await ann.hears(kept, b"marker")
    assert ann.frames == [(gone, b"before"), (kept, b"marker")]


@on_a_loop
async def test_a_routing_id_cannot_claim_another_key(context):
    ann, bo = await linked()
    key, liar = caller(context, ann, routing_id=bo.key.hex().encode())
    liar.send(DATA + b"I am Bo")
    await until(lambda: ann.frames)
    assert ann.frames == [(key, b"I am Bo")]


@on_a_loop
async def test_multipart_oversized_and_unknown_frames_are_dropped(context):
    ann = Player()
    key, peer = caller(context, ann)
    peer.send_multipart([DATA + b"one", DATA + b"two"])
    peer.send_multipart([DATA + b"part"] * 500)
    for junk in (b"", b"\0", b"\0\0\0", b"\x07later", DATA + bytes(MAX_FRAME + 1)):
        peer.send(junk)
    peer.send(DATA + b"whole")
    await until(lambda: ann.frames)
    assert ann.frames == [(key, b"whole")]


@on_a_loop
async def test_a_listener_without_the_key_cannot_speak_for_it():
    ann, impostor = Player(), closing(socket.create_server((LOOPBACK, 0)))
    impostor.setblocking(False)
    key, loop = Player().key, asyncio.get_running_loop()
    ann.keep(key, impostor.getsockname())
    line = closing((await loop.sock_accept(impostor))[0])
    # ZMTP 1.0, which has no security at all: an empty identity, then a frame of data.
    await loop.sock_sendall(line, b"\x01\x00" + b"\x0d\x00" + DATA + b"plain words")
    with contextlib.suppress(ConnectionError):
        while await loop.sock_recv(line, 4096):
            pass
    assert (ann.frames, ann.silence(key)) == ([], math.inf)


@on_a_loop
async def test_a_flooding_peer_is_cut_to_its_share_and_starves_nobody(context, monkeypatch):
    monkeypatch.setattr(link, "BYTES_PER_SECOND", 10 * link.MIN_COST)
    ann, bo = await linked()
    key, flooder = caller(context, ann, sndhwm=0)
    for _ in range(20_000):
        flooder.send(DATA + b"flood")
    await until(lambda: ann.frames)
    bo.send(ann.key, b"still here")
    await ann.hears(bo.key, b"still here")
    while (key, b"end") not in ann.frames:
        flooder.send(DATA + b"end")
        await asyncio.sleep(0.05)
    assert ann.frames.count((key, b"flood")) < 1000


@on_a_loop
async def test_what_waits_for_an_absent_peer_is_bounded_and_keeps_the_newest():
    ann, bo = Player(), Player()
    ann.admit(bo.key)
    for number in range(200):
        ann.send(bo.key, bytes([number]) * MAX_FRAME)
    bo.keep(ann.key, ann.sighting.address)
    await bo.hears(ann.key, bytes([199]) * MAX_FRAME)
    assert len(bo.frames) * MAX_FRAME <= link.MAX_BACKLOG


@on_a_loop
async def test_a_knocker_waits_while_a_person_decides():
    ann, bo = Player(), Player()
    ann.decision = None
    knocking = asyncio.create_task(bo.knock(ann.sighting, b"Bo", None))
    await until(lambda: len(ann.knocks) >= 3)
    assert not knocking.done()
    ann.decision = True
    await knocking
    assert set(ann.knocks) == {(bo.key, b"Bo")}


@on_a_loop
async def test_a_refusal_gives_its_reason_and_admits_nobody():
    ann, bo = Player(), Player()
    ann.decision = "The table is full."
    with pytest.raises(Refused, match="The table is full"):
        await bo.knock(ann.sighting, b"", None)
    bo.keep(ann.key, ann.sighting.address)
    await asyncio.sleep(0.2)
    assert ann.silence(bo.key) == math.inf


@on_a_loop
async def test_only_the_code_opens_a_private_table():
    ann, bo = Player(), Player()
    ann.code = "otter-banjo-comet"
    with pytest.raises(WrongCode):
        await bo.knock(ann.sighting, b"", "otter-banjo-comma")
    assert ann.knocks == []
    await bo.knock(ann.sighting, b"", " Otter BANJO comet")
    bo.send(ann.key, b"hello")
    await ann.hears(bo.key, b"hello")


@on_a_loop
async def test_the_table_words_given_as_a_code_are_named():
    with pytest.raises(WrongCode, match="Those are the table words"):
        await Player().knock(Player(code="4827-1936").sighting, b"", "otter banjo comet zebra")


@on_a_loop
async def test_a_private_table_is_joined_and_held_at_a_round_trip_of_a_second():
    ann, bo = Player(code="4827-1936"), Player()
    path = await SlowPath(ann.port, round_trip=1).open()
    await bo.knock(SeenBeacon(ann.key, path.address, b""), b"", "4827 1936")
    await until(lambda: bo.silence(ann.key) < link.SILENCE)

    # As when TCP resends a lost packet. The connection is kept, and so is what is on it.
    path.flowing.clear()
    bo.send(ann.key, b"held up")
    await until(lambda: bo.silence(ann.key) > link.SILENCE + 1)
    path.flowing.set()
    await ann.hears(bo.key, b"held up")
    ann.send(bo.key, b"answer")
    await bo.hears(ann.key, b"answer")


@on_a_loop
async def test_the_log_names_links_and_drops_but_is_bounded_and_holds_nothing_received(caplog):
    caplog.set_level(logging.INFO, "p2pcats.net")
    ann, bo = Player(code="4827-1936"), Player()
    with socket.socket(type=socket.SOCK_DGRAM) as stranger:
        for _ in range(3 * log.BURST):
            stranger.sendto(b"p2pcats hostile %s", ann.sighting.address)
    await bo.knock(ann.sighting, b"hostile", "4827-1936")
    bo.send(ann.key, b"hostile")
    await ann.hears(bo.key, b"hostile")
    assert f"link to {bo.key.hex()[:8]} is up" in caplog.text
    assert log.BURST <= caplog.text.count("dropped 18 bytes from 127.0.0.1") < 2 * log.BURST
    for secret in ("hostile", "4827-1936", "48271936", ann.secret.hex()[:8]):
        assert secret not in caplog.text


@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(65, "No route to host"), "may be asleep"), (None, "firewall may block")],
)
@on_a_loop
async def test_one_silent_address_is_not_blamed_on_macos(monkeypatch, error, cause):
    monkeypatch.setattr(endpoint, "KNOCK_PATIENCE", 0.1)
    ann, bo = Player(), Player()
    monkeypatch.setattr(Udp, "send", lambda *_: error)
    with pytest.raises(NoAnswer, match=cause) as caught:
        await bo.knock(ann.sighting, b"", None)
    assert "denying" not in str(caught.value)


@on_a_loop
async def test_an_endpoint_with_another_key_gives_no_answer(monkeypatch):
    monkeypatch.setattr(endpoint, "KNOCK_PATIENCE", 0.3)
    ann, bo = Player(), Player()
    with pytest.raises(NoAnswer, match=f"{ann.port} does not answer"):
        await bo.knock(SeenBeacon(Player().key, ann.sighting.address, b""), b"", None)
    assert ann.knocks == []


FORGETFUL = """
import asyncio, gc, os
from p2pcats.net.endpoint import Endpoint

async def forget():
    Endpoint(os.urandom(32), interface="127.0.0.1", on_frame=print, on_knock=print).open()

asyncio.run(forget())
gc.collect()
"""


def test_an_endpoint_that_is_never_closed_hangs_neither_the_collector_nor_the_exit():
    assert subprocess.run([sys.executable, "-c", FORGETFUL], timeout=60).returncode == 0
