"""Every reader of other people's bytes, as a function that must not raise.

Each target catches only the errors that its reader promises, and gives seeds: true inputs from
which a fuzzer can work outwards. Targets that read a log also demand the verdict of the
specification's own verifier.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from p2pcats.app import packets
from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.games.rules import BadRules
from p2pcats.games.rulesfile import read_rules
from p2pcats.net import datagrams
from p2pcats.table.explain import explain
from p2pcats.table.messages import Message, Payload, Signed
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome
from p2pcats.table.poll import Ballot
from p2pcats.table.record import MAGIC, read_record, sealed
from p2pcats.table.referee import Referee
from p2pcats.table.repair import Sync, status_of
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed, framed, pack, unpack
from tests.protocol.agreement import agreed_verdict
from tests.protocol.verifier import log as spec
from tests.table.remembered import remembered_proofs
from tests.tables import Table, make_seats

SAMPLES = Path(__file__).parents[2] / "protocol/samples"
HEADER = MAGIC + b"\0\1"
HASH = bytes(range(32))


class Target(NamedTuple):
    read: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


def assert_clear(text):
    """What we tell a person is one short line that cannot steer a terminal."""
    assert 0 < len(text) < 500, ascii(text)
    assert not any(ord(c) < 32 or 127 <= ord(c) < 160 or c == "\u202e" for c in text), ascii(text)


# Messages.


class Moment:
    """A real game, stopped just before one of its messages."""

    def __init__(self, table, log, message):
        self.terms, self.log = table.terms, log
        self.seat = table.nodes[0].seats[message.seat]
        self.payload = unpack(message.signed.payload, Payload)
        self._referees = None

    def referees(self):
        """Ours and the specification's."""
        if self._referees is None:
            self._referees = ours, theirs = Referee(self.terms), spec.Referee(self.terms.raw)
            for message in self.log:
                ours.receive(message, vouched=True)
                theirs.receive(spec.Message(message.signed.raw))
        return self._referees

    def offer(self, raw):
        """Whatever the seat sends is ignored, accepted, or blamed on that seat alone."""
        try:
            message = Message.read(raw)
        except Malformed:
            return
        with remembered_proofs():
            ours, theirs = self.referees()
            if not ours.receive(message):
                return
        assert not theirs.ignores(spec.Message(raw))
        theirs.receive(spec.Message(raw))
        assert theirs.heads == ours.heads
        if ours.blame:
            assert theirs.culprit == ours.blame.seat == self.seat.number
            assert_clear(Outcome.of(ours).reason)
            # A refusal changes nothing else, and reading the game again would be slow.
            ours.blame = theirs.culprit = None
        else:
            assert theirs.culprit is None
            self._referees = None


@cache
def moments():
    """The first of each kind of message and of move, in each game, and a drop."""
    found = {}
    for game, choose in [("trophy", greedy_move), ("happy", None)]:
        with remembered_proofs():
            table = Table.together(game, 3, choose=choose).run()
        log = list(table.referee.since(0))
        for number, message in enumerate(log):
            body = message.body(table.referee.steps[message.step].asked)
            sort = message.kind, getattr(body, "move", "")[:4]
            # The later game wins, since its first deck is small and quick to check.
            if sort not in found or found[sort].terms is not table.terms:
                found[sort] = Moment(table, log[:number], message)
    # Signed any earlier, the drop would truly convict a seat that goes on to play.
    last = found["result", ""]
    with remembered_proofs():
        drop = last.seat.drop(last.referees()[0], (2,))
    return [*found.values(), Moment(table, last.log, drop)]


def at_a_moment(make):
    """The first byte picks the moment, and `make` turns the rest into a message."""

    def read(data):
        if data:
            moment = moments()[data[0] % len(moments())]
            moment.offer(make(moment, data[1:]))

    return read


def at_every_moment(part):
    return lambda: [bytes([number]) + part(moment) for number, moment in enumerate(moments())]


def signed(moment, payload):
    return moment.seat.identity.sign("message", payload) + payload


def with_body(moment, body):
    return signed(moment, pack(replace(moment.payload, body=body)))


# Packets.


def packet(data):
    try:
        found = packets.read_packet(data)
    except Malformed:
        return
    if isinstance(found, Sync):
        terms, seats = _table()
        node = Node(terms, seats[:1], lambda entries: None)
        with remembered_proofs():
            node.receive(HASH, found)
            node.advance()
        for _, answer in node.flush():
            assert packets.read_packet(pack(answer)) == answer


@cache
def _table():
    return make_seats("happy", 3)


def packet_seeds():
    terms, seats = _table()
    table = Table(terms, [seats])
    referee = table.run(until=lambda: table.referee.steps).referee
    ballot = Signed.by(seats[1].identity, "ballot", Ballot(referee.heads[-1], 1, 0, (2,)))
    said = tuple(message.signed.raw for message in referee.since(0))
    rules = terms.rules.spelled(3)
    examples = [
        Sync(status_of(referee, [HASH[:16]]), said, (ballot.raw,)),
        packets.Join(terms.players[:2]),
        packets.Seating("happy", rules, 3, terms.players, (HASH,), HASH),
        packets.Bye("the table closed"),
        packets.Start(terms.raw, (("10.0.0.1", 22871), None)),
        packets.Heartbeat((0, 250), (HASH,), (HASH,)),
        packets.Chat(HASH * 3),
    ]
    return [pack(example) for example in examples]


def notice_or_greeting(data):
    for read in (packets.read_notice, packets.read_greeting):
        with suppress(Malformed, packets.OtherVersion):
            found = read(data)
            assert read(packets.versioned(found)) == found


def notice_seeds():
    notice = packets.Notice("trophy", ("Ann", "Bo"), "Ann", 3, False, HASH)
    return [packets.versioned(notice), packets.versioned(packets.Greeting("play", "Cy"))]


def datagram(data):
    if (found := datagrams.parse(data)) is not None:
        assert datagrams.parse(bytes(found)) == found
        notice_or_greeting(getattr(found, "notice", b"") or getattr(found, "greeting", b""))


def datagram_seeds():
    notice, greeting = notice_seeds()
    examples = [
        datagrams.Query(),
        datagrams.Beacon(HASH, 22871, notice),
        datagrams.KnockDatagram(HASH, HASH[:16], b"A" + HASH, HASH, greeting, HASH),
        datagrams.Reply(HASH[:16], datagrams.Verdict.REFUSED, HASH, b"full", HASH),
    ]
    return [bytes(example) for example in examples]


# Files.


def record(data):
    """As it comes, and with its checksum repaired, without which nothing gets past the door."""
    for file in (data, sealed(data)):
        with remembered_proofs():
            try:
                lines = list(explain(read_record(file)))
            except Problem as problem:
                lines = [str(problem)]
                if "Upgrade" in lines[0]:
                    continue
            for line in lines:
                assert_clear(line)
            assert agreed_verdict(file).get("culprit") in (None, "Bo")


def record_seeds():
    names = ["cheated-twice", "cheated-shuffle", "damaged"]
    return [(SAMPLES / f"{name}.p2pcats").read_bytes()[:-32] for name in names]


def terms(data):
    record(HEADER + framed([data]))


def terms_seeds():
    return [make_seats(game, 2, starter=1)[0].raw for game in GAMES]


def rules_file(data):
    try:
        rules = read_rules(data)
    except BadRules as problem:
        assert_clear(str(problem))
        return
    for name, game in GAMES.items():
        # Too few tiles is the one fault that depends on how many play.
        with suppress(BadRules):
            game.check(3, rules[name])
            agreed = Terms.draw_up(game, rules[name], _table()[0].players)
            assert agreed.rules.spelled(3) == rules[name].spelled(3)


def rules_seeds():
    return [
        b"[trophy]\nrounds = 3\nturn_limit = 200\n",
        b"[happy]\ntiles = { ball = 2, card = 2, key = 1 }\n"
        b'[happy.balls]\n"1-10" = 4\n"11-39" = 3\n40 = 1\n',
    ]


TARGETS = {
    "message": Target(
        at_a_moment(lambda _, raw: raw), at_every_moment(lambda m: signed(m, pack(m.payload)))
    ),
    "signed-payload": Target(at_a_moment(signed), at_every_moment(lambda m: pack(m.payload))),
    "signed-body": Target(at_a_moment(with_body), at_every_moment(lambda m: m.payload.body)),
    "packet": Target(packet, packet_seeds),
    "notice": Target(notice_or_greeting, notice_seeds),
    "datagram": Target(datagram, datagram_seeds),
    "terms": Target(terms, terms_seeds),
    "record": Target(record, record_seeds),
    "rules": Target(rules_file, rules_seeds),
}
