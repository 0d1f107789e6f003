import msgpack
import pytest

from p2pcats.table.terms import MAX_TERMS, BadTerms, Terms
from p2pcats.table.wire import MAX_ITEMS, MAX_TEXT, Count, Fields, Malformed, pack, unpack
from tests.tables import make_seats


class Pair(Fields, frozen=True):
    number: Count
    data: bytes


def test_a_value_may_come_in_any_of_its_encodings():
    assert pack(Pair(1, b"x")) == b"\x92\x01\xc4\x01x"
    assert unpack(b"\xdc\0\2\xd1\0\1\xc5\0\1x", Pair) == Pair(1, b"x")


@pytest.mark.parametrize(
    "value",
    [
        [1],
        [1, b"x", 0],
        [True, b"x"],
        [1.0, b"x"],
        [-1, b"x"],
        [2**32, b"x"],
        [1, "eA=="],
        [1, msgpack.ExtType(1, b"")],
        {"number": 1, "data": b"x"},
    ],
)
def test_nothing_is_converted_left_out_or_added(value):
    with pytest.raises(Malformed):
        unpack(msgpack.packb(value), Pair)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x01\x01",
        b"\x91" * 5000,
        b"\xdd\xff\xff\xff\xff",
        b"\xa1\xff",
        b"\x82\xa1a\x01\xa1a\x02",
        pack([0] * (MAX_ITEMS + 1)),
        pack("x" * (MAX_TEXT + 1)),
        msgpack.packb(msgpack.ExtType(1, b"")),
    ],
    ids=["empty", "extra", "deep", "huge", "not UTF-8", "key twice", "items", "text", "extension"],
)
def test_messagepack_past_the_limits_is_malformed(data):
    with pytest.raises(Malformed):
        unpack(data, object)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ((0,), 2, "for protocol 2"),
        ((1,), "chess", "no game called"),
        ((2,), {"rounds": 1}, "spell out every rule"),
        ((2, "rounds"), 0, "whole number"),
        ((2,), {str(n) * MAX_TEXT: 0 for n in range(MAX_TERMS // MAX_TEXT)}, "too long"),
        ((3,), 2, "starter who has no seat"),
        ((4,), [], "2 to 5 players"),
        ((4, 1, 0), "Ann", "same name or key"),
        ((4, 1, 1), make_seats("trophy", 2)[0].players[0].key, "same name or key"),
        ((4, 1, 2), b"short", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_terms_that_were_tampered_with_are_refused(path, value, reason):
    inner = written = msgpack.unpackb(make_seats("trophy", 2)[0].raw)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    with pytest.raises(BadTerms, match=reason):
        Terms(msgpack.packb(written))
