"""Each seat's part of the deck key, and the decryption shares that it gives.

A seat holds x and publishes X = x * G. Its share of the card (a, b) is x * a. Both proofs are
two scalars, the challenge e and the response s = k + e * x for a nonce k:

- Schnorr's shows that the seat knows x, so that X cannot be chosen to cancel others' keys.
- Chaum and Pedersen's shows that D = x * A, where A and D are sums of the cards' a and of the
  shares, under weights hashed from all of them. A false share survives the weighting with
  probability 1 / ORDER.

A nonce is hashed from the secret and all that its challenge depends on, so it never meets two.
"""

from collections.abc import Iterable, Sequence

from p2pcats.fair.cards import Sealed, unmasked
from p2pcats.fair.errors import BadProof
from p2pcats.fair.group import (
    IDENTITY,
    G,
    check_length,
    check_point,
    hash_to_scalar,
    hash_to_scalars,
    multiply,
    multiply_base,
    read_points,
    read_scalars,
    subtract,
    total,
    weighted,
    weighted_sum,
    weighted_sums,
    write_scalars,
)
from p2pcats.fair.hashing import check_secret, digest


class DeckKey:
    """One seat's part of the deck key, from a 32-byte secret."""

    def __init__(self, secret: bytes) -> None:
        check_secret(secret)
        self._secret = secret
        self._x = hash_to_scalar("key/secret", secret)
        self.public: bytes = multiply_base(self._x)

    def prove(self, context: bytes) -> bytes:
        """The proof for `check_deck_key`."""
        statement = _key_statement(context, self.public)
        k = hash_to_scalar("key/nonce", self._secret, statement)
        e = hash_to_scalar("key/challenge", statement, multiply_base(k))
        return write_scalars(e, k + e * self._x)

    def shares(self, context: bytes, cards: Sequence[Sealed]) -> tuple[bytes, bytes]:
        """My shares of these cards, and the proof for `check_shares`.

        This decrypts whatever it is given: pass only cards that the rules call for, from a deck
        whose every shuffle has been checked.
        """
        shares = b"".join(weighted_sums([[(self._x, card.a)] for card in cards]))
        return shares, self._prove_shares(context, cards, shares)

    def unmask(self, card: Sealed) -> Sealed:
        """The card with my own share taken off, for my eyes only."""
        return unmasked(card, multiply(self._x, card.a))

    def _prove_shares(self, context: bytes, cards: Sequence[Sealed], shares: bytes) -> bytes:
        statement = _shares_statement(context, self.public, cards, shares)
        weights = hash_to_scalars("shares/weight", statement, len(cards))
        k = hash_to_scalar("shares/nonce", self._secret, statement)
        t_cards = weighted_sum([k * weight for weight in weights], [card.a for card in cards])
        e = hash_to_scalar("shares/challenge", statement, multiply_base(k), t_cards)
        return write_scalars(e, k + e * self._x)


def check_deck_key(context: bytes, public: bytes, proof: bytes) -> None:
    """Refuse a key unless its owner has shown, in this context, that they know its secret."""
    check_point(public)
    check_length(proof, 2, "the key's proof")
    e, s = read_scalars(proof)
    t = subtract(multiply_base(s), multiply(e, public))
    if e != hash_to_scalar("key/challenge", _key_statement(context, public), t):
        raise BadProof("the key's proof does not hold")


def joint_key(publics: Iterable[bytes]) -> bytes:
    """The key that seals a deck: the sum of keys that passed `check_deck_key`."""
    key = total(publics)
    if key == IDENTITY:
        # Each seat knows its own secret, so it takes all of them together to arrange this.
        raise BadProof("the deck keys cancel each other out")
    return key


def check_shares(
    context: bytes, public: bytes, cards: Sequence[Sealed], shares: bytes, proof: bytes
) -> list[bytes]:
    """One seat's share of each card, once proved. Only the cards' `a` matters."""
    check_point(public)
    check_length(shares, len(cards), "the shares")
    check_length(proof, 2, "the shares' proof")
    points = read_points(shares)
    e, s = read_scalars(proof)

    statement = _shares_statement(context, public, cards, shares)
    weights = hash_to_scalars("shares/weight", statement, len(cards))
    t_key, t_cards = weighted_sums(
        [
            [(s, G), (-e, public)],
            [
                *weighted([s * weight for weight in weights], [card.a for card in cards]),
                *weighted([-e * weight for weight in weights], points),
            ],
        ]
    )
    if e != hash_to_scalar("shares/challenge", statement, t_key, t_cards):
        raise BadProof("the shares' proof does not hold")
    return points


def _key_statement(context: bytes, public: bytes) -> bytes:
    return digest("key/statement", context, public)


def _shares_statement(
    context: bytes, public: bytes, cards: Sequence[Sealed], shares: bytes
) -> bytes:
    return digest("shares/statement", context, public, b"".join([c.a for c in cards]), shares)
