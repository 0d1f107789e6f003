"""The four UDP datagrams as values and as bytes, with no I/O.

Queries and beacons are frozen for every later version: a reader ignores what follows their last
field, and kinds that it does not know. Requests are padded so that no answer is three times
their size, which makes a forged source address useless as an amplifier.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

MAGIC = b"p2pcats"
MAX_DATAGRAM = 1200
MIN_REQUEST = 200
MAX_NOTICE = 512
MAX_GREETING = 256
MAX_REASON = 400

KEY_SIZE = 32
NONCE_SIZE = 16
SHARE_SIZE = 33
PROOF_SIZE = 32
TAG_SIZE = 32


class Verdict(IntEnum):
    ENTER = 0
    WAIT = 1
    REFUSED = 2
    CODE_NEEDED = 3
    NO_CODE_HERE = 4
    WRONG_CODE = 5
    SHARE = 6


@dataclass(frozen=True)
class Query:
    """Asks every endpoint that hears it for its beacon."""

    def __bytes__(self) -> bytes:
        return (MAGIC + b"Q").ljust(MIN_REQUEST, b"\0")


@dataclass(frozen=True)
class Beacon:
    """Says where a key listens. Anyone can forge one."""

    key: bytes
    port: int
    notice: bytes

    def __bytes__(self) -> bytes:
        return MAGIC + b"B" + self.key + struct.pack("!H", self.port) + _sized(self.notice)


@dataclass(frozen=True)
class KnockDatagram:
    """Asks for `key` to be admitted. `share` and `proof` are empty until a code calls for them."""

    key: bytes
    nonce: bytes
    share: bytes
    proof: bytes
    greeting: bytes
    tag: bytes = b""

    def __bytes__(self) -> bytes:
        fields = _sized(self.share) + _sized(self.proof) + _sized(self.greeting)
        body = MAGIC + b"K" + self.key + self.nonce + fields
        return body.ljust(MIN_REQUEST - TAG_SIZE, b"\0") + self.tag


@dataclass(frozen=True)
class Reply:
    """Answers the knock that carried `nonce`. `detail` is a SPAKE2 share or a refusal's reason."""

    nonce: bytes
    verdict: Verdict
    proof: bytes = b""
    detail: bytes = b""
    tag: bytes = b""

    def __bytes__(self) -> bytes:
        fields = bytes([self.verdict]) + _sized(self.proof) + _sized(self.detail)
        return MAGIC + b"R" + self.nonce + fields + self.tag


Datagram = Query | Beacon | KnockDatagram | Reply


@lru_cache(maxsize=64)  # most are beacons, which repeat
def parse(data: bytes) -> Datagram | None:
    """Return the datagram in `data`, or None for anything else. Never raises."""
    if len(data) > MAX_DATAGRAM or not data.startswith(MAGIC):
        return None
    read = _ByteReader(data[len(MAGIC) :])
    tag = data[-TAG_SIZE:]
    found: KnockDatagram | Reply
    try:
        match read.fixed(1):
            case b"Q" if len(data) >= MIN_REQUEST:
                return Query()
            case b"B":
                beacon = Beacon(read.fixed(KEY_SIZE), read.number(), read.sized(MAX_NOTICE))
                return beacon if beacon.port else None
            case b"K":
                key, nonce = read.fixed(KEY_SIZE), read.fixed(NONCE_SIZE)
                share, proof = read.sized(SHARE_SIZE), read.sized(PROOF_SIZE)
                found = KnockDatagram(key, nonce, share, proof, read.sized(MAX_GREETING), tag)
            case b"R":
                nonce, verdict = read.fixed(NONCE_SIZE), Verdict(read.fixed(1)[0])
                found = Reply(nonce, verdict, read.sized(PROOF_SIZE), read.sized(MAX_REASON), tag)
            case _:
                return None
    except ValueError:
        return None
    # A tag is checked against the bytes that the value encodes to, so only those may arrive.
    return found if bytes(found) == data else None


def _sized(field: bytes) -> bytes:
    return struct.pack("!H", len(field)) + field


class _ByteReader:
    def __init__(self, data: bytes) -> None:
        self._rest = data

    def fixed(self, size: int) -> bytes:
        field, self._rest = self._rest[:size], self._rest[size:]
        if len(field) < size:
            raise ValueError("the datagram ends early")
        return field

    def number(self) -> int:
        return int.from_bytes(self.fixed(2))

    def sized(self, limit: int) -> bytes:
        size = self.number()
        if size > limit:
            raise ValueError("a field is too long")
        return self.fixed(size)
