import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pcats.net.datagrams import MAX_NOTICE, Beacon, KnockDatagram, Query, Reply, Verdict, parse

KEY, NONCE, TAG = b"k" * 32, b"n" * 16, b"t" * 32
SAMPLES = [
    Query(),
    Beacon(KEY, 22871, b"notice"),
    KnockDatagram(KEY, NONCE, b"", b"", b"", TAG),
    KnockDatagram(KEY, NONCE, b"s" * 33, b"p" * 32, b"g" * 256, TAG),
    Reply(NONCE, Verdict.REFUSED, b"p" * 32, b"full", TAG),
]


@pytest.mark.parametrize("datagram", SAMPLES)
def test_a_datagram_reads_back_only_when_whole(datagram):
    data = bytes(datagram)
    assert parse(data) == datagram
    assert not any(parse(data[:size]) for size in range(len(data)))


def test_the_envelope_is_frozen_and_later_versions_may_add_to_it():
    assert parse(b"p2pcatsB" + KEY + b"\x59\x57\0\2hi" + b"more") == Beacon(KEY, 22871, b"hi")
    assert parse(b"p2pcatsQ" + b"more" * 48) == Query()


@pytest.mark.parametrize(
    "data",
    [
        bytes(Beacon(KEY, 0, b"")),
        bytes(Beacon(KEY, 1, bytes(513))),
        bytes(KnockDatagram(KEY, NONCE, b"", b"", bytes(257), TAG)),
        bytes(Query()) + bytes(1001),
    ],
    ids=["port", "notice", "greeting", "size"],
)
def test_what_is_past_a_limit_is_junk(data):
    assert parse(data) is None


def test_the_largest_answer_is_under_three_times_the_smallest_query():
    assert len(bytes(Beacon(KEY, 1, bytes(MAX_NOTICE)))) < 3 * len(bytes(Query()))


@settings(deadline=None, database=None, max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 130), st.integers(0, 4), st.binary(max_size=4))
def test_a_damaged_datagram_is_junk_or_well_formed(datagram, start, cut, patch):
    data = bytes(datagram)
    found = parse(data[:start] + patch + data[start + cut :])
    assert found is None or parse(bytes(found)) == found
