"""What processes tell each other outside the log. None of it can change a game."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from p2pcats.table.repair import Sync
from p2pcats.table.terms import MAX_TERMS, PROTOCOL, Name, Player, Spelled
from p2pcats.table.wire import Count, Fields, Hash, Malformed, pack, unpack
from p2pcats.text import MAX_CHAT

MAX_SEATS = 5
MAX_SPECTATORS = 8

_Seats = Meta(max_length=MAX_SEATS)
Address: TypeAlias = tuple[Annotated[str, Meta(max_length=15)], Count]


class Notice(Fields, frozen=True):
    """What a beacon says about a table."""

    game: Annotated[str, Meta(max_length=20)]
    players: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_SEATS)]
    opener: Name
    seats: Annotated[int, Meta(ge=2, le=MAX_SEATS)]
    private: bool
    table: Hash | None  # None until play starts


class Greeting(Fields, frozen=True):
    """What a stranger says at the door."""

    wish: Literal["play", "watch"]
    name: Name


class Join(Fields, frozen=True, tag="join"):
    """Guest to opener, every second: seat these players."""

    players: Annotated[tuple[Player, ...], Meta(min_length=1, max_length=MAX_SEATS - 1)]


class Seating(Fields, frozen=True, tag="seating"):
    """Opener to guests: the waiting room. After a game, it is also the offer of a rematch."""

    game: str
    rules: Spelled
    seats: Annotated[int, Meta(ge=2, le=MAX_SEATS)]
    players: Annotated[tuple[Player, ...], _Seats]
    bots: Annotated[tuple[Hash, ...], _Seats]
    starter: Hash | None


class Bye(Fields, frozen=True, tag="bye"):
    """Either way in a waiting room: this is over, and here is why."""

    reason: str


class Start(Fields, frozen=True, tag="start"):
    """The terms, and where each seat was last reached."""

    terms: Annotated[bytes, Meta(max_length=MAX_TERMS)]
    addresses: Annotated[tuple[Address | None, ...], _Seats]


class Heartbeat(Fields, frozen=True, tag="heard"):
    """Every second in play: what a peer that cannot reach everyone would otherwise not know."""

    #: By seat, the milliseconds since anyone heard it.
    silences: Annotated[tuple[Count, ...], _Seats]
    #: The links of the seats that are known to have the end of the game.
    finished: Annotated[tuple[Hash, ...], _Seats]
    spectators: Annotated[tuple[Hash, ...], Meta(max_length=MAX_SPECTATORS)]


class Chat(Fields, frozen=True, tag="chat"):
    """A signed `Saying`, which every player passes on once."""

    signed: Annotated[bytes, Meta(max_length=1024)]


class Saying(Fields, frozen=True):
    table: Hash
    seat: Count
    nonce: Hash
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


Packet: TypeAlias = Join | Seating | Bye | Start | Heartbeat | Chat | Sync


class OtherVersion(Exception):
    """The peer speaks another protocol. The text says which side should upgrade."""

    def __init__(self, theirs: int) -> None:
        super().__init__(
            "It runs a newer p2pcats: upgrade yours."
            if theirs > PROTOCOL
            else "It runs an older p2pcats: its players should upgrade."
        )
        self.theirs = theirs


def read_packet(data: bytes) -> Packet:
    packet: Packet = unpack(data, Packet)
    return packet


def versioned(fields: Notice | Greeting) -> bytes:
    """The protocol comes first, in two bytes, which every version can read."""
    return PROTOCOL.to_bytes(2, "big") + pack(fields)


def read_notice(data: bytes) -> Notice:
    notice: Notice = unpack(_ours(data), Notice)
    return notice


def read_greeting(data: bytes) -> Greeting:
    greeting: Greeting = unpack(_ours(data), Greeting)
    return greeting


def _ours(data: bytes) -> bytes:
    if len(data) < 2:
        raise Malformed("it is empty")
    if (protocol := int.from_bytes(data[:2], "big")) != PROTOCOL:
        raise OtherVersion(protocol)
    return data[2:]
