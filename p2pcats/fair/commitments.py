"""Commit and reveal: simultaneous plays, and numbers that no seat can steer."""

from collections.abc import Sequence

from p2pcats.fair.hashing import digest, numbers_below


def commit(context: bytes, value: bytes, salt: bytes) -> bytes:
    """Bind a seat to `value`, which stays hidden as long as `salt` is unguessable."""
    return digest("commit", context, value, salt)


def pick(context: bytes, values: Sequence[bytes], bounds: Sequence[int]) -> tuple[int, ...]:
    """One number in range(bound) per bound, uniform if any one of the revealed values is."""
    return numbers_below(digest("pick", context, *values), bounds)
