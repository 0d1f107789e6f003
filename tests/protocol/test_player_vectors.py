"""p2pcats, and code written from the specification, are both held to player-vectors.json."""

import json
import re
import typing
from pathlib import Path

import msgpack
import pytest
from nacl.bindings import crypto_scalarmult_base

from p2pcats.app import packets
from p2pcats.table.wire import pack
from tests.protocol.freeze_player import player_vectors
from tests.protocol.verifier import names, network, primitives

PROTOCOL = Path(__file__).parents[2] / "protocol"
VECTORS = json.loads((PROTOCOL / "player-vectors.json").read_bytes())
NAMES, DOOR, WORDS = VECTORS["names"], VECTORS["door"], VECTORS["words"]
LOOKS = NAMES["look-alikes before folding"], NAMES["look-alikes after folding"]
raw = bytes.fromhex
PACKETS = {tag: raw(case["bytes"]) for tag, case in VECTORS["packets"].items()}


def test_p2pcats_still_makes_every_vector():
    made = json.loads(player_vectors())
    assert {section: made[section] for section in VECTORS} == VECTORS


def test_names_are_cleaned_compared_and_numbered():
    for case in NAMES["texts"]:
        assert names.clean(case["text"], 20) == case["clean"]
        assert names.look(case["text"], LOOKS) == case["look"]
    for case in NAMES["unused"]:
        assert names.unused(case["name"], case["taken"], LOOKS) == case["unused"]
    for case in NAMES["tables"]:
        assert names.allowed(case["names"], LOOKS) == case["allowed"]
        assert names.shown(case["names"], LOOKS) == case["shown"]


def test_table_words_and_codes():
    case = VECTORS["table words"]
    players = [tuple(map(raw, player)) for player in case["keys and links"]]
    assert network.table_words(players, WORDS) == case["words"]
    for case in VECTORS["codes"]:
        assert network.tidy(case["typed"], WORDS) == case["tidied"]


def test_a_query_and_a_beacon():
    case = VECTORS["beacon"]
    assert network.query() == raw(VECTORS["query"])
    beacon = network.beacon(raw(case["key"]), case["port"], raw(case["notice"]))
    assert beacon == raw(case["datagram"])


@pytest.mark.parametrize("visit", ["open visit", "private visit"])
def test_the_door(visit):
    secrets = raw(DOOR["knocker's secret"]), raw(DOOR["station's secret"])
    knocker, station = map(crypto_scalarmult_base, secrets)

    def knock(share=b"", proof=b""):
        greeting = raw(DOOR["greeting"])
        return network.knock(secrets[0], station, raw(DOOR["nonce"]), share, proof, greeting)

    def reply(*fields, **more):
        return network.reply(secrets[1], knocker, raw(DOOR["nonce"]), *fields, **more)

    page = (PROTOCOL / "spake2.md").read_text(encoding="utf-8")
    constants = re.findall(r"^[MN] = (\w{64})$", page, re.MULTILINE)
    assert constants == [DOOR["M"], DOOR["N"]]
    scalars = [int.from_bytes(raw(DOOR[name]), "little") for name in "xy"]
    password = network.tidy(DOOR["code"], WORDS).encode()
    a, b, hers, its = network.spake2(password, knocker, station, *scalars, *map(raw, constants))
    expected = {
        "open visit": [knock(), reply(0)],
        "private visit": [knock(a), reply(6, detail=b), knock(a, hers), reply(0, its)],
    }
    assert expected[visit] == [*map(raw, DOOR[visit])]


def test_every_packet_has_a_vector_that_reads_back_and_has_the_specified_fields():
    pages = "".join(
        (PROTOCOL / f"{n}.md").read_text(encoding="utf-8") for n in ("lobby", "lasting")
    )
    tags = {kind.__struct_config__.tag for kind in typing.get_args(packets.Packet)}
    assert set(PACKETS) == tags - {"sync"}
    for tag, data in PACKETS.items():
        packet = packets.read_packet(data)
        assert pack(packet) == data
        (definition,) = re.findall(rf'= \["{tag}", (.*?)\]\n(?! )', pages, re.DOTALL)
        specified = re.sub(r"\[.*?\]", "", definition).split(",")
        names = [field.partition(":")[0].strip() for field in specified]
        assert names == list(packet.__struct_fields__)


def test_chat_is_signed_and_results_are_hashed_as_specified():
    key = msgpack.unpackb(PACKETS["seating"])[4][0][1]
    for purpose in ("chat", "room chat"):
        _, signed = msgpack.unpackb(PACKETS[purpose])
        assert primitives.holds(key, purpose, signed[64:], signed[:64])
    tables = sorted(msgpack.packb(game) for game in msgpack.unpackb(PACKETS["results"])[1])
    assert msgpack.unpackb(PACKETS["attendance"])[-1] == primitives.H("results", *tables)
