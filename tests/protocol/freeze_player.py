"""How protocol/player-vectors.json was made, by p2pcats itself. `freeze` writes it."""

import json
import secrets
from functools import partial
from unittest import mock

import msgpack
from nacl.bindings import crypto_scalarmult_base
from spake2.parameters.ed25519 import ParamsEd25519

from p2pcats import text
from p2pcats.app import packets
from p2pcats.app.lobby.seating import table_words
from p2pcats.app.lobby.standings import Tonight
from p2pcats.app.packets import Greeting, Notice, versioned
from p2pcats.fair import group
from p2pcats.net import handshake
from p2pcats.net.admission import AdmissionClient, AdmissionServer
from p2pcats.net.datagrams import Beacon, Query
from p2pcats.net.words import WORDS, code_password
from p2pcats.table.messages import Signed
from p2pcats.table.terms import BadTerms, check_names, unused_name
from p2pcats.table.wire import pack
from tests.tables import make_seats

KNOCKER, STATION, NONCE = bytes([4]) * 32, bytes([5]) * 32, bytes([6]) * 16
X, Y = 7**80, 11**70
GREETING = versioned(Greeting("play", "Zoë"))
NOTICE = versioned(Notice("trophy", ("Ann", "Bo"), "Ann", 5, False, None))
FLAG = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
TEXTS = [
    "Ann",
    " Mary\t\u00a0Ann\r\n",
    "A\u200bn\u202en\x1b\x9b",
    "a \u200b b",
    "Ann\u200d\ufe0f",
    "🐈\u200d\u200d⬛",
    f"{FLAG} x\U000e0067",
    "\u0410NN",
    "\uff21nn",
    "Zoe\u0308",
    "Straße",
    "\u039d\u03bd\u2019",
    "\u3164",
    "nineteen characters and more",
]
TABLES = [
    ["Ann", "Ann 2", "Аня"],
    ["Ann\u200b", "Ann"],
    ["Ann\ufe0f", " Ann", "Ann"],
    ["\u0410nn", "Ann"],
    ["\x07", "Cat"],
]


def names():
    def table(written):
        terms = make_seats("trophy", len(written), names=written)[0]
        try:
            check_names(terms.players)
        except BadTerms:
            return {"names": written, "allowed": False, "shown": terms.names}
        return {"names": written, "allowed": True, "shown": terms.names}

    def letters(table):
        return {chr(before): chr(after) for before, after in table.items()}

    wishes = [("ann", ["Ann"]), ("Bo", ["bo", "Bo 2"]), ("x" * 17 + " yz", ["X" * 17 + " yz"])]
    return {
        "look-alikes before folding": letters(text._BEFORE_FOLDING),
        "look-alikes after folding": letters(text._AFTER_FOLDING),
        "texts": [
            {"text": each, "clean": text.clean(each, 20), "look": text.look_alike_key(each)}
            for each in TEXTS
        ],
        "unused": [{"name": n, "taken": t, "unused": unused_name(n, t)} for n, t in wishes],
        "tables": [table(written) for written in TABLES],
    }


def visit(code):
    """Every knock and reply until the knocker is let in."""
    knocker, station = map(crypto_scalarmult_base, (KNOCKER, STATION))
    sides = {
        name: partial(getattr(handshake, name), entropy_f=secret.to_bytes)
        for name, secret in (("SPAKE2_A", X), ("SPAKE2_B", Y))
    }
    datagrams, admitted = [], False
    with (
        mock.patch.multiple(handshake, **sides),
        mock.patch.object(secrets, "token_bytes", lambda _: NONCE),
    ):
        server = AdmissionServer(STATION, station, lambda key, greeting: True)
        server.code = code
        client = AdmissionClient(KNOCKER, knocker, station, GREETING, code)
        while not admitted:
            reply = server.answer(client.knock, "10.0.0.1")
            datagrams += [bytes(client.knock), bytes(reply)]
            admitted = client.hear(reply)
    return datagrams


def network():
    station = crypto_scalarmult_base(STATION)
    typed = ["4827-1936", " \uff14827 \u0661936 ", "Otter, BANJO comet", "otterbanjocomett"]
    return {
        "query": bytes(Query()),
        "beacon": {
            "key": station,
            "port": 22871,
            "notice": NOTICE,
            "datagram": bytes(Beacon(station, 22871, NOTICE)),
        },
        "codes": [{"typed": each, "tidied": code_password(each)} for each in typed],
        "door": {
            "knocker's secret": KNOCKER,
            "station's secret": STATION,
            "nonce": NONCE,
            "greeting": GREETING,
            "open visit": visit(None),
            "code": "4827-1936",
            "M": ParamsEd25519.M.to_bytes(),
            "N": ParamsEd25519.N.to_bytes(),
            "x": group.write_scalars(X),
            "y": group.write_scalars(Y),
            "private visit": visit("4827-1936"),
        },
    }


def lobby_packets():
    """One of each, by the name that the specification gives it."""
    terms, seats = make_seats("trophy", 2)
    ann, bo = terms.players
    here = ("192.168.1.7", 22871)
    seating = packets.Seating("trophy", terms.rules.spelled(5), 5, (ann, bo), (bo.key,), ann.key)
    heard = packets.Heartbeat((0, 1200), (bo.link,), (KNOCKER,))
    states = (
        packets.PlayerState(ann.key, "person", False, False),
        packets.PlayerState(bo.key, "bot", False, False),
    )
    tonight = Tonight()
    tonight.add(terms, [0], [1], fair=True)

    def said(purpose, saying):
        return Signed.by(seats[0].identity, purpose, saying).raw

    return {
        "join": packets.Join((bo,)),
        "seating": seating,
        "bye": packets.Bye("The opener closed the table."),
        "start": packets.Start(terms.raw, (None, here)),
        "heard": heard,
        "chat": packets.Chat(said("chat", packets.Saying(terms.id, 0, STATION, "Miaow 🐈"))),
        "attendance": packets.Attendance(
            "Ann", ann.link, terms.id, False, True, False, states[:1],
            (packets.Departure(STATION, "left", (1,), ""),), ((KNOCKER, "Zoë"),), (STATION,), (),
            tonight.digest,
        ),
        "room": packets.Room(
            seating, ann.link, "Ann", 0, (bo.link,), terms.rules.written(), None, False,
            tuple(packets.SeatState(state, True, False) for state in states),
            ((bo.link, here), (KNOCKER, None)), ("Zoë",),
        ),
        "results": tonight.packet(),
        "scoped": packets.Scoped(terms.id, heard),
        "room chat": packets.RoomChat(
            said("room chat", packets.RoomSaying(ann.link, ann.key, STATION, "Again?"))
        ),
    }  # fmt: skip


def readable(packed):
    """The value that these bytes hold, with each bin written as 0x and its hex."""
    value = json.dumps(msgpack.unpackb(packed), default=lambda data: f"0x{data.hex()}")
    return {"bytes": packed, "value": value}


def player_vectors():
    players = make_seats("trophy", 3)[0].players
    sections = {
        "names": names(),
        "words": WORDS,
        "table words": {
            "keys and links": [(player.key, player.link) for player in players],
            "words": table_words(players).split(),
        },
        **network(),
        "notice": readable(NOTICE[2:]) | {"bytes": NOTICE},
        "greeting": readable(GREETING[2:]) | {"bytes": GREETING},
        "packets": {name: readable(pack(packet)) for name, packet in lobby_packets().items()},
    }
    return json.dumps(sections, indent=1, default=bytes.hex).encode() + b"\n"
