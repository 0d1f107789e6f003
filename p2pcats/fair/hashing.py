"""The one hash behind every challenge, commitment, nonce and draw."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count

_PREFIX = "p2pcats/1/"
_DIGESTS = 2**256


def digest(label: str, *parts: bytes | int | str) -> bytes:
    """SHA-256 of "p2pcats/1/" + label and then each part, all preceded by their lengths.

    Lengths and integers are 8 bytes, big-endian; text is UTF-8. Types are not encoded, so a
    label must always be used with the same kinds of part in the same order.
    """
    return sha256(b"".join(map(_framed, (_PREFIX + label, *parts)))).digest()


def hashed_numbers(label: str, seed: bytes) -> Iterator[int]:
    """digest(label, seed, 0), digest(label, seed, 1) and so on, each read little-endian."""
    start = _framed(_PREFIX + label) + _framed(seed)
    for i in count():
        yield int.from_bytes(sha256(start + _framed(i)).digest(), "little")


def numbers_below(seed: bytes, bounds: Iterable[int]) -> tuple[int, ...]:
    """One uniform number in range(bound) for each bound.

    Each bound takes the next of hashed_numbers("number", seed) that lies below its largest
    multiple not above 2^256, and reduces it.
    """
    candidates = hashed_numbers("number", seed)
    numbers = []
    for bound in bounds:
        if not 1 <= bound <= _DIGESTS:
            raise ValueError(f"cannot pick a number below {bound}")
        limit = _DIGESTS - _DIGESTS % bound
        numbers.append(next(n for n in candidates if n < limit) % bound)
    return tuple(numbers)


def check_secret(secret: bytes) -> None:
    """Everything private is hashed from a secret, so a short one would fail silently."""
    if len(secret) != 32:
        raise ValueError(f"a secret has 32 bytes, not {len(secret)}")


def _framed(part: bytes | int | str) -> bytes:
    if isinstance(part, int):
        part = part.to_bytes(8, "big")
    elif isinstance(part, str):
        part = part.encode()
    return len(part).to_bytes(8, "big") + part
