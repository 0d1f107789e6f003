"""Seats that sign properly and lie, and what every honest player must then conclude."""

from msgspec.structs import replace

from p2pcats import fair
from p2pcats.fair import mix_proof
from p2pcats.fair.cards import write_deck
from p2pcats.fair.mixing import apply_mix, choose_mix
from p2pcats.table import messages
from p2pcats.table.messages import Message, Payload
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record, write_record
from p2pcats.table.repair import Peer, Sync, status_of
from p2pcats.table.seat import Seat
from p2pcats.table.terms import fingerprint
from p2pcats.table.wire import pack, unpack
from tests.protocol.agreement import as_verified, verify
from tests.tables import NAMES, Table, link

CHEAT = 1
SECRET = fair.digest("a cheat's own secret")


def forger(kind, forge, base=Seat):
    """A seat that replaces its first `kind` of body for which `forge` returns another."""

    class Forger(base):
        forged = None

        def sign(self, referee, body):
            if self.forged or not isinstance(body, kind):
                return super().sign(referee, body)
            if (false := forge(self, referee, body)) is None:
                return super().sign(referee, body)
            self.forged = super().sign(referee, false)
            return self.forged

    return Forger


def play(game, kind, **options):
    """Three nodes. Seat 2 hears the cheat only through seat 0, so evidence has to travel."""
    table = Table.apart(game, 3, kinds={**options.pop("kinds", {}), CHEAT: kind}, **options)
    table.cut = {(CHEAT, 2)}
    return table.run()


def assert_refused_on_arrival(table, reason):
    forged = table.nodes[CHEAT].seats[CHEAT].forged
    assert_named(table, reason)
    for node in honest(table):
        assert node.referee.blame.evidence.id == forged.id
        assert len(node.referee.steps) == forged.step


def assert_named(table, reason, cheat=CHEAT):
    for node in honest(table, cheat):
        outcome = recorded(node.referee)
        assert (outcome.verdict, outcome.culprit) == ("cheated", NAMES[cheat])
        key = fingerprint(table.terms.players[cheat].key)
        assert (outcome.culprit_seat, outcome.culprit_key) == (cheat, key)
        if node.referee.steps:
            assert outcome.accused == NAMES[cheat]
            assert f"{NAMES[cheat]} (seat {cheat + 1}, key {key})" in outcome.reason
        else:
            assert NAMES[cheat] not in outcome.accused + outcome.reason
            assert f"Seat {cheat + 1} (key {key})" in outcome.reason
        assert reason in outcome.reason
        assert outcome.winners == ()


def assert_nobody_named(table, verdict):
    for node in honest(table):
        outcome = recorded(node.referee)
        assert (outcome.verdict, outcome.culprit) == (verdict, None)


def recorded(referee):
    """The outcome, which must be the same live, from the record, and to the second verifier."""
    record = write_record(referee)
    outcome = Outcome.of(read_record(record))
    assert outcome == Outcome.of(referee)
    assert verify(record) == as_verified(outcome)
    return outcome


def honest(table, cheat=CHEAT):
    return [node for node in table.nodes if cheat not in node.seats]


def paused(game, body, players=3, **options):
    """A table at the first step that calls for `body`: every node is there, and none has spoken."""
    table = Table.apart(game, players, **options)
    table.run(until=lambda: any(node.referee.request.body is body for node in table.nodes))
    while table.exchange():
        pass
    assert all(
        node.referee.request.body is body and not node.referee.pending for node in table.nodes
    )
    return table


def seat_of(table, number):
    return table.nodes[number].seats[number]


def restarted(table, number, **how):
    """Replace a node with one that knows only its disk and its seats' secrets."""
    old, disk = table.nodes[number], table.disks[number]
    seats = [Seat(seat.number, seat.identity, seat._secret) for seat in old.seats.values()]
    node = table.nodes[number] = Node(table.terms, seats, disk.extend)
    node.restore(list(disk), **how)
    node.peers = {key: Peer() for key in old.peers}
    return node


def resigned(seat, message, /, **changes):
    """The message with some fields of its payload changed, properly signed by `seat`."""
    payload = unpack(message.signed.payload, Payload)
    return Message.sign(seat.identity, replace(payload, **changes))


def tell(table, receiver, *said, sender=CHEAT):
    """Hand messages to one node, through real bytes."""
    status = status_of(table.nodes[sender].referee, [])
    sync = Sync(status, tuple(message.signed.raw for message in said), ())
    table.nodes[receiver].receive(link(sender), unpack(pack(sync), Sync))


def two_games(steps=1000):
    """Cy runs nodes 2 and 3. With one it drops Bo, with the other Ann, and both games go on."""
    table = paused("happy", messages.Commit)
    cy, start = seat_of(table, 2), len(table.referee.steps)
    twin = Node(table.terms, [Seat(2, cy.identity, cy._secret)], lambda _: None)
    for message in table.referee.since(0):
        twin.referee.receive(message)
    twin.peers, table.nodes[1].peers[link(3)] = {link(1): Peer()}, Peer()
    table.nodes.append(twin)
    table.cut = {(a, b) for a in range(4) for b in range(4) if abs(a - b) != 2}
    for node, leaver in zip(table.run().nodes, (1, 0, 1, 0), strict=True):
        node.vote([leaver])
    return table.run(until=lambda: all(len(n.referee.steps) >= start + steps for n in table.nodes))


def shuffled(seat, referee, tamper=lambda cards: cards, order=None, context=None):
    """A shuffle whose cards are tampered with, and which the honest prover then vouches for."""
    context = context or referee.context(seat.number)
    key, deck = referee.dealer.deck_key(), referee.request.cards[seat.number]
    mix = choose_mix(context, key, deck, SECRET)
    mix = mix._replace(order=order or mix.order)
    cards = tamper(apply_mix(key, deck, mix))
    return messages.Mix(write_deck(cards), mix_proof.prove(context, key, deck, cards, mix, SECRET))
