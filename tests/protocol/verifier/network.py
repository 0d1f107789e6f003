"""The bytes of protocol/network.md and spake2.md, and the table words of lobby.md."""

import hashlib
import hmac
import unicodedata

from nacl import bindings as sodium

from .primitives import G, H, L, combine


def mac(key, data):
    return hmac.digest(key, data, "sha256")


def sha(data):
    return hashlib.sha256(data).digest()


def sized(data):
    return len(data).to_bytes(2, "big") + data


def query():
    return b"p2pcatsQ".ljust(200, b"\0")


def beacon(key, port, notice):
    return b"p2pcatsB" + key + port.to_bytes(2, "big") + sized(notice)


def tagged(data, secret, other):
    return data + mac(mac(sodium.crypto_scalarmult(secret, other), b"p2pcats door tag"), data)


def knock(secret, station, nonce, share, proof, greeting):
    key = sodium.crypto_scalarmult_base(secret)
    data = b"p2pcatsK" + key + nonce + sized(share) + sized(proof) + sized(greeting)
    return tagged(data.ljust(200 - 32, b"\0"), secret, station)


def reply(secret, knocker, nonce, verdict, proof=b"", detail=b""):
    data = b"p2pcatsR" + nonce + bytes([verdict]) + sized(proof) + sized(detail)
    return tagged(data, secret, knocker)


def tidy(code, words):
    kept = filter(str.isalnum, unicodedata.normalize("NFKC", code).casefold())
    rest, parts = "".join(str(int(char)) if char.isdecimal() else char for char in kept), []
    while matches := [word for word in words if rest.startswith(word)]:
        parts.append(matches[0])
        rest = rest[len(matches[0]) :]
    return "-".join(parts + [rest] * bool(rest))


def spake2(password, knocker, station, x, y, m, n):
    """Return both shares, and both proofs."""
    key = mac(b"", password)
    first = mac(key, b"SPAKE2 pw\1")
    w = int.from_bytes((first + mac(key, first + b"SPAKE2 pw\2"))[:48], "big") % L
    big_x, big_y = combine((x, G), (w, m)), combine((y, G), (w, n))
    z = combine((x, combine((1, big_y), (-w, n))))
    ids = sha(b"p2pcats knocker" + knocker) + sha(b"p2pcats station" + station)
    k = sha(sha(password) + ids + big_x + big_y + z)
    proofs = mac(k, b"p2pcats knocker proof"), mac(k, b"p2pcats station proof")
    return b"A" + big_x, b"B" + big_y, *proofs


def table_words(players, words):
    seed = H("table words", *sorted(key + link for key, link in players))
    return [words[byte] for byte in hashlib.scrypt(seed, salt=b"p2pcats", n=4096, r=8, p=1)[:4]]
