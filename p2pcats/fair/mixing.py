"""One seat's shuffle: reorder the deck and seal every card afresh."""

from collections.abc import Sequence

from p2pcats.fair import mix_proof
from p2pcats.fair.cards import Sealed, read_deck, write_deck
from p2pcats.fair.group import add, check_point, hash_to_scalars, multiply, multiply_base
from p2pcats.fair.hashing import check_secret, digest, numbers_below
from p2pcats.fair.mix_proof import ShuffleSecret
from p2pcats.fair.parallel import parallel_map


def shuffle(
    context: bytes, key: bytes, deck: Sequence[Sealed], secret: bytes
) -> tuple[bytes, bytes]:
    """The shuffled deck and its proof. The same arguments always give the same bytes."""
    check_point(key)
    mix = choose_mix(context, key, deck, secret)
    shuffled = apply_mix(key, deck, mix)
    return write_deck(shuffled), mix_proof.prove(context, key, deck, shuffled, mix, secret)


def check_shuffle(
    context: bytes, key: bytes, deck: Sequence[Sealed], shuffled: bytes, proof: bytes
) -> list[Sealed]:
    """The shuffled deck, once it is proved to hold exactly the cards of `deck`."""
    check_point(key)
    cards = read_deck(shuffled, len(deck))
    mix_proof.check(context, key, deck, cards, proof)
    return cards


def choose_mix(context: bytes, key: bytes, deck: Sequence[Sealed], secret: bytes) -> ShuffleSecret:
    """A uniform order, drawn like cards from a pile, and a uniform factor for each place."""
    check_secret(secret)
    seed = digest("shuffle/mix", secret, context, key, write_deck(deck))
    pile = list(range(len(deck)))
    order = [pile.pop(i) for i in numbers_below(seed, range(len(deck), 0, -1))]
    return ShuffleSecret(order, hash_to_scalars("shuffle/factor", seed, len(deck)))


def apply_mix(key: bytes, deck: Sequence[Sealed], mix: ShuffleSecret) -> list[Sealed]:
    def resealed(place: int) -> Sealed:
        card, factor = deck[mix.order[place]], mix.factors[place]
        return Sealed(add(card.a, multiply_base(factor)), add(card.b, multiply(factor, key)))

    return parallel_map(resealed, range(len(deck)))
