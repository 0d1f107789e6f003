"""The one hash behind every challenge, commitment, nonce and draw."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import count

_PREFIX = "p2pcats/1/"
_DIGESTS = 2**256


def digest(label: str, *parts: bytes | int | str) -> bytes:
    """SHA-256 of "p2pcats/1/" + label and then each part, all preceded by their lengths.

    Lengths and integers are 8 bytes, big-endian; text is UTF-8. Types are not encoded, so a
    label must always be used with the same kinds of part in the same order.
    """
    state = sha256()
    for part in (_PREFIX + label, *parts):
        if isinstance(part, int):
            part = part.to_bytes(8, "big")
        elif isinstance(part, str):
            part = part.encode()
        state.update(len(part).to_bytes(8, "big"))
        state.update(part)
    return state.digest()


def numbers_below(seed: bytes, bounds: Iterable[int]) -> tuple[int, ...]:
    """One uniform number in range(bound) for each bound.

    The candidates are digest("number", seed, 0), digest("number", seed, 1) and so on, read
    little-endian. Each bound takes the next one that lies below the largest multiple of the
    bound that is at most 2^256, and reduces it.
    """
    candidates = (int.from_bytes(digest("number", seed, i), "little") for i in count())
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
