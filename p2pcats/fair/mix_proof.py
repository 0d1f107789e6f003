"""The Terelius-Wikström proof that one deck is a shuffle of another.

It follows Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable
Re-Encryption Mix-Nets", as given in the Belenios specification, but is written additively
and counts from 0. Their symbols:

    e, e', pk       deck, shuffled, key
    psi, r'         Mix.order, Mix.factors (by place in the shuffled deck)
    h, h_1..h_N     h, hs: independent generators
    c_i, r_i        c, r: the commitment to the permutation, and its blinding
    u, u'           u, u_moved: one challenge per card, before and after the permutation
    c^_i, r^_i      chain, r_chain: commitments to the running product of u', and their blinding
    omega           w1..w4, w_chain, w_moved: the nonces
    t               t1, t2, t3, t4a, t4b, t_chain: the nonces' commitments
    c               e: the last challenge
    s               s1..s4, s_chain, s_moved: the responses

t1 shows that each row of the committed matrix sums to one, and t2 with t_chain that it keeps
the product of u: together, that it is a permutation. t3 ties u' to that matrix, and t4 the
shuffled deck to u'.

A proof for N cards is 4N + 5 elements: c, chain, e, s1..s4, s_chain, s_moved. The t are not
sent; the verifier works them out and checks that they hash to e.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from p2pcats.fair.cards import Sealed, write_deck
from p2pcats.fair.errors import BadProof
from p2pcats.fair.group import (
    ORDER,
    SIZE,
    add,
    check_length,
    hash_to_point,
    hash_to_scalar,
    hash_to_scalars,
    multiply,
    multiply_base,
    read_points,
    read_scalars,
    subtract,
    total,
    weighted_sum,
    write_scalars,
)
from p2pcats.fair.hashing import digest


class ShuffleSecret(NamedTuple):
    """A shuffler's secret: shuffled[i] = deck[order[i]] + factors[i] * (G, key)."""

    order: Sequence[int]
    factors: Sequence[int]


def prove(
    context: bytes,
    key: bytes,
    deck: Sequence[Sealed],
    shuffled: Sequence[Sealed],
    mix: ShuffleSecret,
    secret: bytes,
) -> bytes:
    """The proof, which holds only if `mix` is a permutation that turns `deck` into `shuffled`."""
    n = len(deck)
    h, *hs = _generators(n)
    statement = _statement(context, key, deck, shuffled)

    # Both challenges follow from what this seed is hashed from, so no nonce meets two.
    seed = digest("shuffle/nonces", secret, statement, write_scalars(*mix.order, *mix.factors))
    nonces = hash_to_scalars("shuffle/nonce", seed, 4 * n + 4)
    r, r_chain, w_chain, w_moved = (nonces[i * n : (i + 1) * n] for i in range(4))
    w1, w2, w3, w4 = nonces[4 * n :]

    c = [multiply_base(blinding) for blinding in r]
    for j, generator in zip(mix.order, hs, strict=True):
        c[j] = add(c[j], generator)
    committed, u = _card_challenges(statement, c)
    u_moved = [u[j] for j in mix.order]

    # Each link is on_g * G plus h times the product of u_moved so far.
    chain, t_chain = [], []
    link, on_g = h, 0
    for i in range(n):
        t_chain.append(add(multiply_base(w_chain[i]), multiply(w_moved[i], link)))
        link = add(multiply_base(r_chain[i]), multiply(u_moved[i], link))
        on_g = (r_chain[i] + u_moved[i] * on_g) % ORDER
        chain.append(link)

    t1 = multiply_base(w1)
    t2 = multiply_base(w2)
    t3 = add(multiply_base(w3), weighted_sum(w_moved, hs))
    moved = _weighted_card(w_moved, shuffled)
    t4a = subtract(moved.a, multiply_base(w4))
    t4b = subtract(moved.b, multiply(w4, key))
    e = _last_challenge(committed, chain, [t1, t2, t3, t4a, t4b, *t_chain])

    return b"".join(c + chain) + write_scalars(
        e,
        w1 + e * sum(r),
        w2 + e * on_g,
        w3 + e * _dot(r, u),
        w4 + e * _dot(mix.factors, u_moved),
        *(w + e * x for w, x in zip(w_chain, r_chain, strict=True)),
        *(w + e * x for w, x in zip(w_moved, u_moved, strict=True)),
    )


def check(
    context: bytes, key: bytes, deck: Sequence[Sealed], shuffled: Sequence[Sealed], proof: bytes
) -> None:
    """Check the proof. Each point of `shuffled`, c and chain is checked by being multiplied."""
    n = len(deck)
    check_length(proof, 4 * n + 5, "the shuffle's proof")
    points = read_points(proof[: 2 * n * SIZE])
    c, chain = points[:n], points[n:]
    e, s1, s2, s3, s4, *responses = read_scalars(proof[2 * n * SIZE :])
    s_chain, s_moved = responses[:n], responses[n:]

    h, *hs = _generators(n)
    committed, u = _card_challenges(_statement(context, key, deck, shuffled), c)
    minus_eu = [-e * challenge for challenge in u]
    links = [h, *chain]

    t1 = subtract(multiply_base(s1), multiply(e, subtract(total(c), _generator_sum(n))))
    t2 = subtract(multiply_base(s2), multiply(e, subtract(links[-1], multiply(prod(u), h))))
    t3 = add(multiply_base(s3), weighted_sum(s_moved + minus_eu, hs + c))
    difference = _weighted_card(s_moved + minus_eu, [*shuffled, *deck])
    t4a = subtract(difference.a, multiply_base(s4))
    t4b = subtract(difference.b, multiply(s4, key))
    t_chain = [
        add(multiply_base(s_chain[i]), weighted_sum([s_moved[i], -e], links[i : i + 2]))
        for i in range(n)
    ]
    if e != _last_challenge(committed, chain, [t1, t2, t3, t4a, t4b, *t_chain]):
        raise BadProof("the shuffle's proof does not hold")


def _statement(
    context: bytes, key: bytes, deck: Sequence[Sealed], shuffled: Sequence[Sealed]
) -> bytes:
    return digest("shuffle/statement", context, key, write_deck(deck), write_deck(shuffled))


def _card_challenges(statement: bytes, c: Sequence[bytes]) -> tuple[bytes, list[int]]:
    """The hash of everything up to the permutation's commitment, and the u that come from it."""
    committed = digest("shuffle/committed", statement, b"".join(c))
    return committed, hash_to_scalars("shuffle/weight", committed, len(c))


def _last_challenge(committed: bytes, chain: Sequence[bytes], t: Sequence[bytes]) -> int:
    return hash_to_scalar("shuffle/challenge", committed, b"".join(chain), b"".join(t))


def _weighted_card(weights: Sequence[int], cards: Sequence[Sealed]) -> Sealed:
    return Sealed(
        weighted_sum(weights, [card.a for card in cards]),
        weighted_sum(weights, [card.b for card in cards]),
    )


def _dot(left: Iterable[int], right: Iterable[int]) -> int:
    return sum(x * y for x, y in zip(left, right, strict=True))


@cache
def _generator(number: int) -> bytes:
    return hash_to_point("generator", number)


def _generators(n: int) -> list[bytes]:
    """h, and then h_1 to h_n."""
    return [_generator(number) for number in range(n + 1)]


@cache
def _generator_sum(n: int) -> bytes:
    return total(_generators(n)[1:])
