from hashlib import sha256
from itertools import islice

from p2pcats.fair import digest
from p2pcats.fair.hashing import hashed_numbers


def test_a_digest_covers_the_label_and_each_part_with_its_length():
    def length(n):
        return bytes(7) + bytes([n])

    hashed = [
        length(11) + b"p2pcats/1/x",
        length(2) + b"ab",
        length(8) + bytes(6) + b"\x01\x02",
        length(2) + b"\xc3\xa9",
    ]
    assert digest("x", b"ab", 258, "é") == sha256(b"".join(hashed)).digest()


def test_moving_a_boundary_changes_the_digest():
    splits = [("ab", b"c"), ("a", b"bc"), ("a", b"b", b"c"), ("a", b"bc", b""), ("abc",)]
    assert len({digest(*split) for split in splits}) == len(splits)


def test_hashed_numbers_are_digests_of_a_counter():
    expected = [int.from_bytes(digest("x", b"seed", i), "little") for i in range(3)]
    assert list(islice(hashed_numbers("x", b"seed"), 3)) == expected
