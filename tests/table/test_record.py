import random

import pytest
from msgspec.structs import replace

from p2pcats.errors import Problem
from p2pcats.table import messages, record
from p2pcats.table.explain import explain
from p2pcats.table.messages import MAX_MESSAGE, Message, Payload, Signed
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import MAGIC, Damaged, read_record, sealed, write_record
from p2pcats.table.wire import framed, unframed, unpack
from tests.cheats.dishonest import paused, resigned, seat_of
from tests.protocol.agreement import agreed_verdict, as_verified
from tests.tables import Table

HEADER = MAGIC + b"\0\1"


@pytest.fixture(scope="module")
def table():
    """A whole game in which one seat is dropped, so that its record holds every kind of entry."""
    table = paused("happy", messages.Commit)
    table.absent = {2}
    table.run()
    for node in table.nodes[:2]:
        node.vote([2])
    assert table.run().referee.finished
    return table


@pytest.fixture(scope="module")
def data(table):
    return write_record(table.referee)


def entries(data):
    return list(unframed(data[len(HEADER) : -32]))


def rebuilt(parts):
    return sealed(HEADER + framed(parts))


def verdict(data):
    return agreed_verdict(data)["verdict"]


def assert_harmless(edited, table):
    found = agreed_verdict(edited)
    if found["verdict"] not in ("damaged", "unfinished"):
        assert found == as_verified(Outcome.of(table.referee))


def test_a_record_gives_what_was_seen_live(table, data):
    referee = read_record(data)
    assert Outcome.of(referee) == Outcome.of(table.referee)
    assert write_record(referee) == data
    assert list(explain(referee)) == list(explain(table.referee))


def test_every_stayer_writes_the_same_record(table, data):
    assert write_record(table.nodes[1].referee) == data


def places(data, samples):
    """Every byte of a record of the first step alone, and a sample of the whole game's."""
    short = rebuilt(entries(data)[:4])
    assert verdict(short) == "unfinished"
    yield from ((short, place) for place in range(len(short)))
    yield from ((data, place) for place in random.Random(0).sample(range(len(data)), samples))


def changed(data, place):
    return data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]


def test_any_changed_byte_is_damage(data):
    assert {verdict(changed(*each)) for each in places(data, 500)} == {"damaged"}


def test_a_record_cut_anywhere_or_added_to_is_damaged(data):
    assert {verdict(whole[:length]) for whole, length in places(data, 500)} == {"damaged"}
    assert verdict(data + b"\0") == "damaged"


def test_with_its_checksum_repaired_a_changed_byte_is_still_damage(data):
    for whole, place in places(data, 100):
        # A changed version number is a later format, which has a test of its own.
        if not len(MAGIC) <= place < len(HEADER) and place < len(whole) - 32:
            assert verdict(sealed(changed(whole[:-32], place))) == "damaged"


def test_with_its_checksum_repaired_a_cut_record_is_unfinished_or_damaged(data):
    parts = entries(data)
    for count in [*range(1, len(parts), 5), len(parts) - 1]:
        assert verdict(rebuilt(parts[:count])) == "unfinished"
    assert verdict(rebuilt([])) == "damaged"
    assert verdict(sealed(MAGIC + b"\2")) == "damaged"
    with pytest.raises(Damaged, match="cannot be read"):
        read_record(sealed(data[:-33]))


def test_an_entry_that_claims_more_bytes_than_there_are_is_damage(data):
    *parts, last = entries(data)
    edited = sealed(HEADER + framed(parts) + (len(last) + 1).to_bytes(4, "big") + last)
    assert verdict(edited) == "damaged"


def test_a_missing_signature_leaves_the_proved_scores(table, data):
    outcome = Outcome.of(read_record(rebuilt(entries(data)[:-1])))
    assert outcome.scores == Outcome.of(table.referee).scores
    assert "no signature from Bo" in outcome.reason


def test_removing_repeating_or_moving_entries_blames_nobody_and_changes_no_result(table, data):
    rng = random.Random(0)
    parts = entries(data)
    for _ in range(40):
        edited = parts[:]
        moved = edited.pop(rng.randrange(len(parts)))
        for _ in range(rng.randrange(3)):
            edited.insert(rng.randrange(len(edited) + 1), moved)
        assert_harmless(rebuilt(edited), table)
    assert verdict(rebuilt([*parts, parts[-1]])) == "damaged"


def test_messages_that_a_drop_cancelled_blame_nobody_wherever_they_are_put(table, data):
    parts = entries(data)
    sent = [entry[1:] for entry in table.disks[0] if entry[:1] == b"m"]
    cancelled = [raw for raw in sent if raw not in parts]
    drop = next(n for n, raw in enumerate(parts[1:], 1) if Message.read(raw).kind == "drop")
    assert cancelled
    for place in [1, *range(drop - 2, drop + 4), len(parts)]:
        assert_harmless(rebuilt(parts[:place] + cancelled + parts[place:]), table)


def test_messages_from_another_table_are_damage(data):
    other = Table.together("happy", 3, names=("Ann", "Bo", "Cyd"))
    other.run(until=lambda: other.referee.steps)
    terms, *said = entries(write_record(other.referee))
    for parts in ([terms, *entries(data)[1:]], [*entries(data)[:4], *said]):
        with pytest.raises(Damaged, match="not signed for these terms"):
            read_record(rebuilt(parts))


@pytest.mark.parametrize("seat", [1, 3])
def test_a_player_cannot_write_a_false_message_for_another(table, data, seat):
    terms, first, *_ = entries(data)
    false = resigned(seat_of(table, 0), Message.read(first), seat=seat)
    with pytest.raises(Damaged, match="bad signature"):
        read_record(rebuilt([terms, false.signed.raw]))


def test_a_message_past_the_size_limit_is_damage_even_if_signed(table, data):
    terms, first, *_ = entries(data)
    key, payload = seat_of(table, 0).identity, unpack(first[64:], Payload)
    for size, expected in [(MAX_MESSAGE - 200, "cheated"), (MAX_MESSAGE, "damaged")]:
        long = Signed.by(key, "message", replace(payload, body=bytes(size)))
        assert verdict(rebuilt([terms, long.raw])) == expected


def test_a_record_past_the_size_limit_is_refused(data, monkeypatch):
    monkeypatch.setattr(record, "MAX_RECORD", len(data) - 1)
    with pytest.raises(Damaged, match="the limit for a record"):
        read_record(data)


def test_a_later_format_asks_for_an_upgrade(data):
    with pytest.raises(Problem, match=r"format 2\. Upgrade") as raised:
        read_record(sealed(MAGIC + b"\0\2" + data[len(HEADER) : -32]))
    assert not isinstance(raised.value, Damaged)
    assert verdict(sealed(MAGIC + b"\0\0" + data[len(HEADER) : -32])) == "damaged"
