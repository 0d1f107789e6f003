"""The prime-order subgroup of Ed25519, written additively.

A point is its 32-byte encoding (RFC 8032). A scalar is an int, and on the wire 32 bytes,
little-endian, below ORDER.

What must stay true: every received point comes through `read_points`, which refuses the
identity, and is then itself passed to `check_point` or `multiply`, which refuse everything
else outside the group. Multiplying a sum does not do: `add` takes any point of the curve, in
any encoding, and two stray components can cancel.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count, islice
from typing import TypeAlias

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from p2pcats.fair.errors import BadProof
from p2pcats.fair.hashing import digest, hashed_numbers
from p2pcats.fair.parallel import parallel_map

SIZE = 32
ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY = (1).to_bytes(SIZE, "little")
G = bytes.fromhex("58" + "66" * 31)  # the standard base point

#: A weighted sum that is yet to be worked out, as its (scalar, point) terms.
Sum: TypeAlias = Sequence[tuple[int, bytes]]

# A long sum is shared among the cores in pieces of this many terms. Less work than one
# piece does not repay waking a thread.
_PIECE = 8
_NOT_IN_GROUP = "a point is not in the group"

# The base point plus the point of order 2. Before its fix of December 2025, libsodium let such
# points through, and PyNaCl can be built against the system's copy.
if sodium.crypto_core_ed25519_is_valid_point(bytes.fromhex("95" + "99" * 31)):
    raise ImportError(
        "this libsodium accepts points outside the group, so it cannot check a deal; "
        "install the wheel of PyNaCl 1.6.2 or newer"
    )


def check_point(point: bytes) -> None:
    """Accept only the canonical encoding of a point of order ORDER."""
    if len(point) != SIZE or not sodium.crypto_core_ed25519_is_valid_point(point):
        raise BadProof(_NOT_IN_GROUP)


def multiply(scalar: int, point: bytes) -> bytes:
    """scalar * point. Whatever the scalar, the point must be the identity or pass `check_point`."""
    if point == IDENTITY:
        return IDENTITY
    if point == G:
        return multiply_base(scalar)
    scalar %= ORDER
    if scalar == 0:
        # libsodium reports a zero scalar and a bad point in the same way.
        check_point(point)
        return IDENTITY
    try:
        return sodium.crypto_scalarmult_ed25519_noclamp(scalar.to_bytes(SIZE, "little"), point)
    except CryptoError:
        raise BadProof(_NOT_IN_GROUP) from None


def multiply_base(scalar: int) -> bytes:
    """scalar * G, which is five times as fast as for any other point."""
    scalar %= ORDER
    if scalar == 0:
        return IDENTITY
    return sodium.crypto_scalarmult_ed25519_base_noclamp(scalar.to_bytes(SIZE, "little"))


def add(left: bytes, right: bytes) -> bytes:
    try:
        return sodium.crypto_core_ed25519_add(left, right)
    except CryptoError:
        raise BadProof(_NOT_IN_GROUP) from None


def subtract(left: bytes, right: bytes) -> bytes:
    try:
        return sodium.crypto_core_ed25519_sub(left, right)
    except CryptoError:
        raise BadProof(_NOT_IN_GROUP) from None


def total(points: Iterable[bytes]) -> bytes:
    # An addition costs a seventh of a multiplication, even one that changes nothing.
    terms = [point for point in points if point != IDENTITY]
    return reduce(add, terms) if terms else IDENTITY


def weighted(scalars: Iterable[int], points: Iterable[bytes]) -> Sum:
    return list(zip(scalars, points, strict=True))


def weighted_sum(scalars: Iterable[int], points: Iterable[bytes]) -> bytes:
    return weighted_sums([weighted(scalars, points)])[0]


def weighted_sums(sums: Sequence[Sum]) -> list[bytes]:
    """Each sum of scalar * point, worked out on every core. `multiply` checks every point."""
    if sum(map(len, sums)) <= _PIECE:
        return [_subtotal(terms) for terms in sums]
    pieces = [[terms[i : i + _PIECE] for i in range(0, len(terms), _PIECE)] for terms in sums]
    subtotals = iter(parallel_map(_subtotal, [piece for each in pieces for piece in each]))
    return [total(islice(subtotals, len(each))) for each in pieces]


def _subtotal(terms: Sum) -> bytes:
    return total([multiply(scalar, point) for scalar, point in terms])


def hash_to_scalar(label: str, *parts: bytes | int) -> int:
    """The digest, little-endian, modulo ORDER.

    2^256 is so nearly 16 * ORDER that the result is within 2^-127 of uniform.
    """
    return int.from_bytes(digest(label, *parts), "little") % ORDER


def hash_to_scalars(label: str, seed: bytes, how_many: int) -> list[int]:
    """hash_to_scalar(label, seed, i) for each i in range(how_many)."""
    return [number % ORDER for number in islice(hashed_numbers(label, seed), how_many)]


def hash_to_point(label: str, number: int) -> bytes:
    """A point whose logarithm nobody knows.

    Take the first of digest(label, number, 0), digest(label, number, 1) and so on that decodes
    as a point of the curve, and multiply it by 8. The inputs are public, so it does no harm that
    the time varies.
    """
    attempts = count()
    while True:
        point = digest(label, number, next(attempts))
        try:
            for _ in range(3):
                point = add(point, point)
        except BadProof:
            continue
        return point


def check_length(data: bytes, elements: int, what: str) -> None:
    if len(data) != elements * SIZE:
        raise BadProof(f"{what} should have {elements * SIZE} bytes, not {len(data)}")


def read_points(data: bytes) -> list[bytes]:
    """Split received points, each of which must yet go through `multiply` or `check_point`."""
    points = _split(data)
    if IDENTITY in points:
        raise BadProof("a point is the identity")
    return points


def read_scalars(data: bytes) -> list[int]:
    scalars = [int.from_bytes(element, "little") for element in _split(data)]
    if any(scalar >= ORDER for scalar in scalars):
        raise BadProof("a number is not below the order of the group")
    return scalars


def write_scalars(*scalars: int) -> bytes:
    return b"".join([(scalar % ORDER).to_bytes(SIZE, "little") for scalar in scalars])


def _split(data: bytes) -> list[bytes]:
    return [data[start : start + SIZE] for start in range(0, len(data), SIZE)]
