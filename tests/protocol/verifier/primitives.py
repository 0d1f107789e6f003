"""protocol/primitives.md. libsodium does the curve arithmetic, and nothing else."""

import hashlib
from functools import cache, lru_cache
from math import prod

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

L = 2**252 + 27742317777372353535851937790883648493
ZERO = b"\1" + bytes(31)
G = b"\x58" + b"\x66" * 31

# The tests show it the same deal many times.
remembered = lru_cache(maxsize=4096)


class Invalid(Exception):
    pass


def require(condition):
    if not condition:
        raise Invalid


def H(label, *parts):
    state = hashlib.sha256()
    for part in ("p2pcats/1/" + label, *parts):
        if isinstance(part, str):
            part = part.encode()
        elif isinstance(part, int):
            part = part.to_bytes(8, "big")
        state.update(len(part).to_bytes(8, "big") + part)
    return state.digest()


def N(label, *parts):
    return int.from_bytes(H(label, *parts), "little")


def S(label, *parts):
    return N(label, *parts) % L


@cache
def P(label, n, attempt=0):
    q = H(label, n, attempt)
    try:
        for _ in range(3):
            q = sodium.crypto_core_ed25519_add(q, q)
    except CryptoError:
        return P(label, n, attempt + 1)
    return q


def below(seed, bounds):
    numbers, i = [], 0
    while len(numbers) < len(bounds):
        bound, n = bounds[len(numbers)], N("number", seed, i)
        i += 1
        if n < 2**256 - 2**256 % bound:
            numbers.append(n % bound)
    return numbers


def points(data, how_many):
    require(len(data) == 32 * how_many)
    found = [data[i : i + 32] for i in range(0, len(data), 32)]
    require(all(map(sodium.crypto_core_ed25519_is_valid_point, found)))
    return found


def scalars(data, how_many):
    require(len(data) == 32 * how_many)
    found = [int.from_bytes(data[i : i + 32], "little") for i in range(0, len(data), 32)]
    require(all(scalar < L for scalar in found))
    return found


def combine(*terms):
    """The sum of scalar·point over (scalar, point) pairs."""
    result = ZERO
    for scalar, point in terms:
        encoded = (scalar % L).to_bytes(32, "little")
        if scalar % L == 0 or point == ZERO:
            continue
        if point == G:
            point = sodium.crypto_scalarmult_ed25519_base_noclamp(encoded)
        elif scalar != 1:
            point = sodium.crypto_scalarmult_ed25519_noclamp(encoded, point)
        result = point if result == ZERO else sodium.crypto_core_ed25519_add(result, point)
    return result


def minus(left, right):
    return sodium.crypto_core_ed25519_sub(left, right)


@remembered
def holds(key, purpose, data, signature):
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    m = H("signature", purpose, data)
    k = int.from_bytes(hashlib.sha512(r + key + m).digest(), "little")
    return len(signature) == 64 and s < L and r != ZERO and combine((s, G), (-k, key)) == r


def fingerprint(key):
    digits = H("fingerprint", key)[:10].hex()
    return "-".join(digits[i : i + 4] for i in range(0, 20, 4))


def commit(context, value, salt):
    return H("commit", context, value, salt)


def pick(context, values, bounds):
    return below(H("pick", context, *values), bounds)


def fresh_deck(faces):
    return tuple((ZERO, P("card", face)) for face in sorted(faces))


@remembered
def check_key(context, x, proof):
    points(x, 1)
    e, s = scalars(proof, 2)
    require(e == S("key/challenge", H("key/statement", context, x), combine((s, G), (-e, x))))


@remembered
def check_shares(context, x, firsts, shares, proof):
    """`firsts` are the cards' a."""
    d = points(shares, len(firsts))
    e, s = scalars(proof, 2)
    statement = H("shares/statement", context, x, b"".join(firsts), shares)
    w = [S("shares/weight", statement, i) for i in range(len(d))]
    big_a, big_d = combine(*zip(w, firsts, strict=True)), combine(*zip(w, d, strict=True))
    t = combine((s, G), (-e, x)), combine((s, big_a), (-e, big_d))
    require(e == S("shares/challenge", statement, *t))
    return d


@remembered
def check_shuffle(context, y, deck, shuffled, proof):
    n = len(deck)
    after = points(shuffled, 2 * n)
    both = points(proof[: 64 * n], 2 * n)
    c, c_hat = both[:n], both[n:]
    e, s1, s2, s3, s4, *rest = scalars(proof[64 * n :], 2 * n + 5)
    s_hat, s_prime = rest[:n], rest[n:]

    h, *hs = (P("generator", i) for i in range(n + 1))
    statement = H("shuffle/statement", context, y, b"".join(a + b for a, b in deck), shuffled)
    committed = H("shuffle/committed", statement, b"".join(c))
    u = [S("shuffle/weight", committed, i) for i in range(n)]

    def answer(new, old):
        return [*zip(s_prime, new, strict=True), *((-e * u[i], old[i]) for i in range(n))]

    rows = minus(combine(*((1, p) for p in c)), combine(*((1, p) for p in hs)))
    previous = [h, *c_hat]
    t = [
        combine((s1, G), (-e, rows)),
        combine((s2, G), (-e, c_hat[-1]), (e * prod(u), h)),
        combine((s3, G), *answer(hs, c)),
        combine(*answer(after[0::2], [a for a, _ in deck]), (-s4, G)),
        combine(*answer(after[1::2], [b for _, b in deck]), (-s4, y)),
        *(combine((s_hat[i], G), (s_prime[i], previous[i]), (-e, c_hat[i])) for i in range(n)),
    ]
    require(e == S("shuffle/challenge", committed, b"".join(c_hat), b"".join(t)))
    return tuple(zip(after[0::2], after[1::2], strict=True))
