"""What a seat can say in the log."""

from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

from p2pcats.fair import SigningKey, digest, is_signed
from p2pcats.table.wire import Count, Fields, Hash, Malformed, pack, unpack

MAX_MESSAGE = 16_384
# How much of a hash peers compare. Two logs with one mark would hide a fork, so it must be too
# long for a birthday search.
MARK = 16
SIGNATURE = 64


class Body(Fields, frozen=True):
    kind: ClassVar[str]


BodyT = TypeVar("BodyT", bound=Body)


class Key(Body, frozen=True):
    """I agree to the terms. Here are my part of the deck key and my first commitment."""

    kind = "key"
    public: bytes
    proof: bytes
    commitment: Hash


class Mix(Body, frozen=True):
    kind = "shuffle"
    deck: bytes
    proof: bytes


class Shares(Body, frozen=True):
    kind = "shares"
    shares: bytes
    proof: bytes


class Chance(Body, frozen=True):
    """The random value I committed to, and my commitment for the next draw."""

    kind = "random"
    value: Hash
    commitment: Hash


class Opening(Fields, frozen=True):
    """The last shares of some of my face-down cards."""

    slots: tuple[int, ...]
    shares: bytes
    proof: bytes


class PlayedMove(Body, frozen=True):
    kind = "move"
    move: str
    opening: Opening | None


class Commit(Body, frozen=True):
    kind = "commit"
    commitment: Hash


class Reveal(Body, frozen=True):
    kind = "reveal"
    move: str
    opening: Opening | None
    salt: Hash


class Result(Body, frozen=True):
    kind = "result"
    scores: tuple[int | None, ...]


class Drop(Body, frozen=True):
    """I go on without `leavers`. My log has `steps` steps, and I add nothing more this epoch."""

    kind = "drop"
    leavers: tuple[Count, ...]
    steps: Count
    head: Hash
    commitment: Hash


class Payload(Fields, frozen=True):
    table: Hash
    epoch: Count
    step: Count
    seat: Count
    parent: Hash
    kind: str
    # Kept as bytes, so that a body that cannot be read is still a signed message.
    body: bytes


@dataclass(frozen=True, slots=True)
class Signed:
    """A signature followed by the bytes that it covers."""

    raw: bytes

    @classmethod
    def by(cls, key: SigningKey, purpose: str, fields: Fields) -> Self:
        payload = pack(fields)
        return cls(key.sign(purpose, payload) + payload)

    @property
    def payload(self) -> bytes:
        return self.raw[SIGNATURE:]

    def is_from(self, key: bytes, purpose: str) -> bool:
        return is_signed(key, purpose, self.payload, self.raw[:SIGNATURE])


@dataclass(frozen=True, slots=True)
class Message:
    """A log entry whose payload has been read. Its signature and body are yet to be checked."""

    signed: Signed
    id: bytes  # of the payload alone: one payload can have many signatures
    table: bytes
    epoch: int
    step: int
    seat: int
    parent: bytes
    kind: str

    @classmethod
    def read(cls, raw: bytes) -> Self:
        if len(raw) > MAX_MESSAGE:
            raise Malformed("it is too long")
        signed = Signed(raw)
        p: Payload = unpack(signed.payload, Payload)
        name = digest("payload", signed.payload)
        return cls(signed, name, p.table, p.epoch, p.step, p.seat, p.parent, p.kind)

    @classmethod
    def sign(cls, key: SigningKey, payload: Payload) -> Self:
        return cls.read(Signed.by(key, "message", payload).raw)

    def is_from(self, key: bytes) -> bool:
        return self.signed.is_from(key, "message")

    def body(self, kind: type[BodyT]) -> BodyT:
        body: BodyT = unpack(unpack(self.signed.payload, Payload).body, kind)
        return body

    @property
    def place(self) -> tuple[int, int, int, bytes, bool]:
        """An honest seat signs one payload for each place."""
        return self.epoch, self.step, self.seat, self.parent, self.kind == Drop.kind
