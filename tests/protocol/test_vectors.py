"""p2pcats and the second verifier are both held to protocol/vectors.json."""

import json
from pathlib import Path

import pytest

from p2pcats import fair
from p2pcats.fair import group
from p2pcats.fair.cards import write_deck
from p2pcats.fair.hashing import numbers_below
from p2pcats.table.messages import Message
from p2pcats.table.poll import Poll
from p2pcats.table.referee import Referee
from p2pcats.table.repair import Sync, status_of
from p2pcats.table.terms import Terms, fingerprint
from p2pcats.table.wire import pack, unpack
from tests.fair.hostile import elements
from tests.protocol.verifier import log
from tests.protocol.verifier import primitives as spec

VECTORS = json.loads((Path(__file__).parents[2] / "protocol/vectors.json").read_bytes())
raw = bytes.fromhex


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.get("name", ""))


def fields(case, names):
    return [raw(case[name]) for name in names.split()]


def accepts(check, *arguments):
    try:
        check(*arguments)
    except (fair.BadProof, spec.Invalid):
        return False
    return True


def cards(data):
    points = elements(data)
    return tuple(map(fair.Sealed, points[::2], points[1::2]))


@each(VECTORS["hashing"]["H"])
def test_hashes(case):
    read = {"bytes": raw, "decimal": int, "text": str}
    inputs = case["label"], *(read[kind](part) for kind, part in case["parts"])
    assert fair.digest(*inputs) == spec.H(*inputs) == raw(case["hash"])
    assert [group.hash_to_scalar(*inputs)] == [spec.S(*inputs)] == spec.scalars(raw(case["S"]), 1)


@each(VECTORS["hashing"]["below"])
def test_numbers_below_bounds(case):
    inputs = raw(case["seed"]), [*map(int, case["bounds"])]
    assert [*numbers_below(*inputs)] == spec.below(*inputs) == [*map(int, case["numbers"])]


@each(VECTORS["group"]["points"])
def test_points(case):
    point = raw(case["point"])
    assert accepts(group.check_point, point) == accepts(spec.points, point, 1) == case["valid"]


@each(VECTORS["group"]["scalars"])
def test_scalars(case):
    scalar = raw(case["scalar"])
    assert accepts(group.read_scalars, scalar) == accepts(spec.scalars, scalar, 1) == case["valid"]


@each(VECTORS["group"]["P"])
def test_hashed_points(case):
    inputs = case["label"], case["n"]
    assert group.hash_to_point(*inputs) == spec.P(*inputs) == raw(case["point"])


def test_a_seed_gives_its_key_and_fingerprint():
    case = VECTORS["signatures"]
    seed, key = fields(case, "seed key")
    assert fair.SigningKey(seed).public == key
    assert fingerprint(key) == spec.fingerprint(key) == case["fingerprint"]


@each(VECTORS["signatures"]["cases"])
def test_signatures(case):
    inputs = raw(case["key"]), case["purpose"], *fields(case, "data signature")
    assert fair.is_signed(*inputs) == spec.holds(*inputs) == case["valid"]


@each(VECTORS["commitments"]["commit"])
def test_commitments(case):
    inputs = fields(case, "context value salt")
    assert fair.commit(*inputs) == spec.commit(*inputs) == raw(case["commitment"])


def test_a_pick():
    case = VECTORS["commitments"]["pick"]
    inputs = raw(case["context"]), [*map(raw, case["values"])], case["bounds"]
    assert [*fair.pick(*inputs)] == spec.pick(*inputs) == case["numbers"]


def test_cards():
    case = VECTORS["cards"]
    fresh, x, key, shuffled, shares = fields(case, "fresh x key shuffled shares")
    assert write_deck(fair.fresh_deck(case["faces"])) == fresh
    assert spec.fresh_deck(case["faces"]) == cards(fresh)
    (x,) = group.read_scalars(x)
    assert group.multiply_base(x) == key
    for card, share, face in zip(cards(shuffled), elements(shares), case["shown"], strict=True):
        assert group.multiply(x, card.a) == spec.combine((x, card.a)) == share
        assert fair.face_of(fair.unmasked(card, share), case["faces"]) == face
        assert spec.minus(card.b, share) == spec.P("card", face)


@each(VECTORS["key proof"])
def test_key_proofs(case):
    for check in (fair.check_deck_key, spec.check_key):
        assert accepts(check, *fields(case, "context key proof")) == case["valid"]


@each(VECTORS["share proof"])
def test_share_proofs(case):
    context, key, deck, *said = fields(case, "context key deck shares proof")
    firsts = tuple(card.a for card in cards(deck))
    assert accepts(fair.check_shares, context, key, cards(deck), *said) == case["valid"]
    assert accepts(spec.check_shares, context, key, firsts, *said) == case["valid"]


@each(VECTORS["shuffle proof"])
def test_shuffle_proofs(case):
    context, key, deck, *said = fields(case, "context key deck shuffled proof")
    for check in (fair.check_shuffle, spec.check_shuffle):
        assert accepts(check, context, key, cards(deck), *said) == case["valid"]


def test_the_chain_a_ballot_and_a_sync_packet():
    case = VECTORS["log"]
    ours, theirs = Referee(Terms(raw(case["terms"]))), log.Referee(raw(case["terms"]))
    said = [*map(raw, case["step 0"])]
    for message, name in zip(said, case["ids"], strict=True):
        assert Message.read(message).id == log.Message(message).id == raw(name)
        ours.receive(Message.read(message))
        theirs.receive(log.Message(message))
    assert ours.heads == theirs.heads == [*map(raw, case["heads"])]
    assert [ours.context(seat).hex() for seat in range(3)] == case["contexts of step 1"]

    poll, ballot = Poll(ours), raw(case["ballot of seat 0 against seat 2"])
    poll.receive(ballot)
    assert poll.votes() == {0: (2,)}
    packet = raw(case["sync with the first message and that ballot"])
    sync = Sync(status_of(ours, poll.ballots()), (said[0],), (ballot,))
    assert (pack(sync), unpack(packet, Sync)) == (packet, sync)
