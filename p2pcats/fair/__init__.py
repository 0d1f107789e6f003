"""Signatures, commitments and a deck that everyone shuffles. Knows no game.

- Wire values are bytes: 32-byte points and scalars, one after another.
- A `context` is a digest of where a message belongs (table, epoch, step and seat). A proof or
  commitment made for one context is worthless in any other.
- Nothing here reads the system's generator. All that is random is hashed from the caller's
  secret and the whole statement, so the same call always gives the same bytes.
- Whatever a peer sends is either accepted or raises `BadProof`.
- The arithmetic runs on every core, but all of it has ended when a call returns.
"""

from p2pcats.fair.cards import Sealed, face_of, fresh_deck, read_deck, unmasked
from p2pcats.fair.commitments import commit, pick
from p2pcats.fair.errors import BadProof
from p2pcats.fair.hashing import digest
from p2pcats.fair.keys import DeckKey, check_deck_key, check_shares, joint_key
from p2pcats.fair.mixing import check_shuffle, shuffle
from p2pcats.fair.parallel import alongside
from p2pcats.fair.signing import SigningKey, check_signing_key, is_signed

__all__ = [
    "BadProof",
    "DeckKey",
    "Sealed",
    "SigningKey",
    "alongside",
    "check_deck_key",
    "check_shares",
    "check_shuffle",
    "check_signing_key",
    "commit",
    "digest",
    "face_of",
    "fresh_deck",
    "is_signed",
    "joint_key",
    "pick",
    "read_deck",
    "shuffle",
    "unmasked",
]
