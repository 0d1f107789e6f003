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
    G,
    Sum,
    add,
    check_length,
    hash_to_point,
    hash_to_scalar,
    hash_to_scalars,
    multiply_base,
    read_points,
    read_scalars,
    subtract,
    total,
    weighted,
    weighted_sums,
    write_scalars,
)
from p2pcats.fair.hashing import digest
from p2pcats.fair.parallel import parallel_map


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

    c = parallel_map(multiply_base, r)
    for j, generator in zip(mix.order, hs, strict=True):
        c[j] = add(c[j], generator)
    committed, u = _card_challenges(statement, c)
    u_moved = [u[j] for j in mix.order]

    # Each link is r_chain[i] * G + u_moved[i] * the one before, starting from h. Written out in G
    # and h alone, none has to wait for another.
    on_g, on_h, links, t_chain = 0, 1, [], []
    for i in range(n):
        t_chain.append([(w_chain[i] + w_moved[i] * on_g, G), (w_moved[i] * on_h, h)])
        on_g, on_h = (r_chain[i] + u_moved[i] * on_g) % ORDER, u_moved[i] * on_h % ORDER
        links.append([(on_g, G), (on_h, h)])
    chain = weighted_sums(links)

    t1 = [(w1, G)]
    t2 = [(w2, G)]
    t3 = [(w3, G), *weighted(w_moved, hs)]
    t4a = [(-w4, G), *weighted(w_moved, [card.a for card in shuffled])]
    t4b = [(-w4, key), *weighted(w_moved, [card.b for card in shuffled])]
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
    weights = s_moved + [-e * challenge for challenge in u]
    cards, links = [*shuffled, *deck], [h, *chain]

    t1 = [(s1, G), (-e, subtract(total(c), _generator_sum(n)))]
    t2 = [(s2, G), (-e, links[-1]), (e * prod(u), h)]
    t3 = [(s3, G), *weighted(weights, hs + c)]
    t4a = [(-s4, G), *weighted(weights, [card.a for card in cards])]
    t4b = [(-s4, key), *weighted(weights, [card.b for card in cards])]
    t_chain = [[(s_chain[i], G), (s_moved[i], links[i]), (-e, links[i + 1])] for i in range(n)]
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


def _last_challenge(committed: bytes, chain: Sequence[bytes], t: Sequence[Sum]) -> int:
    points = weighted_sums(t)
    return hash_to_scalar("shuffle/challenge", committed, b"".join(chain), b"".join(points))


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
