"""What processes tell each other outside the log. None of it can change a game."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from p2pcats.net.datagrams import MAX_NOTICE
from p2pcats.table.repair import Sync
from p2pcats.table.terms import MAX_TERMS, PROTOCOL, Name, Player, Spelled
from p2pcats.table.wire import Count, Fields, Hash, Malformed, pack, unpack
from p2pcats.text import MAX_CHAT, MAX_NAME

MAX_SEATS = 5
MAX_SPECTATORS = 8
MAX_KNOCKS = 4
MAX_LAPTOPS = 24
MAX_DEPARTURES = 4
MAX_RESULTS = 90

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


# The first release drops the rest, as it does not know their tags.

Kind: TypeAlias = Literal["person", "phone", "bot"]
_Keys: TypeAlias = Annotated[tuple[Hash, ...], Meta(max_length=MAX_SPECTATORS)]


class PlayerState(Fields, frozen=True):
    key: Hash
    kind: Kind
    away: bool
    bot_plays: bool


class Departure(Fields, frozen=True):
    """I have given up a game for good: it did not start, or `seats` left it."""

    table: Hash
    kind: Literal["cancelled", "left"]
    seats: Annotated[tuple[Count, ...], _Seats]
    reason: Annotated[str, Meta(max_length=MAX_CHAT)]


class Attendance(Fields, frozen=True, tag="attendance"):
    """To every laptop at the table, each second and at each change: how things are with me."""

    name: Name
    #: The link whose waiting room I am in.
    host: Hash
    #: My latest game, and whether it is still going.
    table: Hash | None
    playing: bool
    #: Whether I stay for more games, and so could run the waiting room.
    stays: bool
    leaving: bool
    players: Annotated[tuple[PlayerState, ...], _Seats]
    departures: Annotated[tuple[Departure, ...], Meta(max_length=MAX_DEPARTURES)]
    #: Who is at my door asking to watch, and whom a player here has let in or turned away.
    knocking: Annotated[tuple[tuple[Hash, Name], ...], Meta(max_length=MAX_KNOCKS)]
    welcomed: _Keys
    refused: _Keys
    #: A hash of the tables whose results I hold.
    results: Hash


class SeatState(Fields, frozen=True):
    player: PlayerState
    #: Whether its laptop has asked for the seat since the last game.
    ready: bool
    first_release: bool


class Room(Fields, frozen=True, tag="room"):
    """Opener to guests, in place of a bare `seating`: enough for any of them to take over."""

    seating: Seating
    id: Hash
    opener: Name
    #: How often the room has changed hands, and the links that are in it now.
    handovers: Count
    guests: Annotated[tuple[Hash, ...], Meta(max_length=MAX_LAPTOPS)]
    #: The house rules as they were set, with no default spelled out.
    rules: Spelled
    #: None leaves hints on for one person, and off for more.
    hints: bool | None
    starting: bool
    states: Annotated[tuple[SeatState, ...], _Seats]
    laptops: Annotated[tuple[tuple[Hash, Address | None], ...], Meta(max_length=MAX_LAPTOPS)]
    spectators: Annotated[tuple[Name, ...], Meta(max_length=MAX_LAPTOPS)]


class Finisher(Fields, frozen=True):
    #: The start of the player's signing key.
    key: Annotated[bytes, Meta(min_length=8, max_length=8)]
    name: Name
    result: Literal["won", "lost", "forfeit"]


class TableResult(Fields, frozen=True):
    table: Hash
    #: Whether its log was finished. If not, it was forfeited.
    fair: bool
    players: Annotated[tuple[Finisher, ...], _Seats]


class Results(Fields, frozen=True, tag="results"):
    """Tonight's games, for a laptop that lacks some."""

    games: Annotated[tuple[TableResult, ...], Meta(max_length=MAX_RESULTS)]


class RoomChat(Fields, frozen=True, tag="room chat"):
    """A signed `RoomSaying`, which every laptop passes on once."""

    signed: Annotated[bytes, Meta(max_length=1024)]


class RoomSaying(Fields, frozen=True):
    room: Hash
    key: Hash
    nonce: Hash
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


class Scoped(Fields, frozen=True, tag="scoped"):
    """A packet of one game, since one pair of links now carries several."""

    table: Hash
    packet: Sync | Heartbeat


Packet: TypeAlias = (
    Join | Seating | Bye | Start | Heartbeat | Chat | Sync
    | Attendance | Room | Results | RoomChat | Scoped
)  # fmt: skip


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


def fitted(notice: Notice) -> bytes:
    """A notice as a beacon carries it. Names are cut short only if they would not all fit."""
    length = MAX_NAME
    while len(data := versioned(notice)) > MAX_NOTICE:
        length -= 1
        names = tuple(name[:length] for name in notice.players)
        notice = replace(notice, players=names, opener=notice.opener[:length])
    return data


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
