"""Face-down cards: ElGamal encryptions of one point per face."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from p2pcats.fair.errors import BadProof
from p2pcats.fair.group import IDENTITY, check_length, hash_to_point, read_points, subtract


class Sealed(NamedTuple):
    """(r * G, face's point + r * key), for the joint key and an r that no seat knows."""

    a: bytes
    b: bytes


def fresh_deck(faces: Sequence[int]) -> list[Sealed]:
    """The deck before any shuffle: r is zero, so everyone can see what it holds."""
    return [Sealed(IDENTITY, _face_point(face)) for face in faces]


def unmasked(card: Sealed, share: bytes) -> Sealed:
    """The card with one seat's checked share taken off."""
    return Sealed(card.a, subtract(card.b, share))


def face_of(card: Sealed, faces: Iterable[int]) -> int:
    """Which of `faces` a card shows once every share is off."""
    for face in faces:
        if _face_point(face) == card.b:
            return face
    raise BadProof("the card is not one of this deck")


def write_deck(deck: Sequence[Sealed]) -> bytes:
    return b"".join([card.a + card.b for card in deck])


def read_deck(data: bytes, size: int) -> list[Sealed]:
    """Split a received deck. As with `read_points`, its points are yet to be checked."""
    check_length(data, 2 * size, "the shuffled deck")
    points = read_points(data)
    return [Sealed(a, b) for a, b in zip(points[::2], points[1::2], strict=True)]


@cache
def _face_point(face: int) -> bytes:
    return hash_to_point("card", face)
