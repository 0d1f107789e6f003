"""What a front end is given to draw. None of it changes afterwards, and all its text is safe.

The first screen imports this module, so it must not import the cryptography. Its classes are
structs because a dataclass takes twenty times as long to define.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from msgspec import Struct

from p2pcats.games import Event, Game, View
from p2pcats.games.rules import Rules

if TYPE_CHECKING:
    from p2pcats.net.discovery import SeenBeacon
    from p2pcats.table.dealer import ProofCounts
    from p2pcats.table.outcome import Outcome

Phase: TypeAlias = Literal["looking", "waiting", "starting", "playing", "result"]
#: By seat, with the public view under None.
Views: TypeAlias = Mapping[int | None, View[Any]]


class TableInfo(Struct, frozen=True):
    """One table, however many beacons tell of it."""

    id: str
    #: The opener's name, by which people know the table.
    name: str
    game: str
    title: str
    players: tuple[str, ...]
    seats: int
    private: bool
    playing: bool
    #: Set if we cannot talk to it: which side should upgrade.
    mismatch: str | None
    sightings: "tuple[SeenBeacon, ...]"

    @property
    def address(self) -> str:
        return "{}:{}".format(*self.sightings[0].address)

    def __str__(self) -> str:
        return f"{self.name}'s {self.title} (table {self.id}, at {self.address})"


class Unfinished(Struct, frozen=True):
    """A game on disk that can be resumed or abandoned."""

    path: Path
    title: str
    players: tuple[str, ...]
    mine: tuple[str, ...]
    played: float
    #: It is over here, and is kept only because somebody may still lack its end.
    over: bool = False

    @property
    def when(self) -> str:
        return time.strftime("%d %b %H:%M", time.localtime(self.played))

    def __str__(self) -> str:
        return f"{self.title}: {', '.join(self.players)} ({self.when})"


class Person(Struct, frozen=True):
    """Someone whose seat this laptop holds."""

    id: bytes
    name: str
    #: Set for a person on a phone: whatever the phone server stored with them.
    token: str | None
    away: bool
    bot_plays: bool


class Member(Struct, frozen=True):
    """A seat in the waiting room."""

    #: Stays the same when seats move. For a person at this laptop, it is their `Person.id`.
    id: bytes
    name: str
    bot: bool
    #: Run by this laptop.
    here: bool
    phone: bool = False
    #: Why a game cannot start with them yet, or what else to know: "away", "at the result".
    note: str = ""


class Standing(Struct, frozen=True):
    """How someone has done at this table tonight."""

    #: From 1. Equal wins share a place.
    place: int
    name: str
    wins: int
    games: int
    forfeits: int


class RoomSnapshot(Struct, frozen=True):
    game: Game
    rules: Rules
    #: How the rules differ from the standard ones, in words.
    house_rules: tuple[str, ...]
    seats: int
    members: tuple[Member, ...]  # in seat order
    #: The id of whoever starts, or None to draw lots.
    starter: bytes | None
    hints: bool
    #: Who runs the room now, and whether that is this laptop.
    opener: str
    is_opener: bool
    #: Whether nothing will happen until this laptop sends `StartGame`.
    awaits_start: bool
    #: Whether other laptops can be here. The next three are empty if not.
    networked: bool
    #: Made from the players' keys, to compare aloud.
    words: str
    code: str | None
    #: Each HOST:PORT by which someone who sees no beacons could join.
    addresses: tuple[str, ...]
    standings: tuple[Standing, ...]  # best first
    #: Whether this laptop only watches. `SitDown` changes that.
    watching: bool
    spectators: tuple[str, ...]
    #: What needs a person's attention, the most pressing first.
    warnings: tuple[str, ...]
    #: What changed just before the start. Nothing is signed until `AcceptTerms` answers.
    changes: tuple[str, ...]
    #: Whether the opener has asked to start, and waits only for everyone to be ready.
    starting: bool = False


class Moment(Struct, frozen=True):
    """The table after something happened."""

    #: For each of the session's people, and under None for the public.
    views: Views
    #: What happened since the moment before.
    events: tuple[Event, ...]


class Progress(Struct, frozen=True):
    """Where the log stands now, which may be ahead of the moments shown so far."""

    head: bytes
    #: What the step is about: "a shuffle of the cards".
    subject: str
    #: The seats still in the game, and those that this step waits for.
    seats: tuple[int, ...]
    awaited: tuple[int, ...]
    tally: "ProofCounts"
    #: While everyone picks at once, the seats that have.
    picked: tuple[int, ...] = ()
    #: While a deck is shuffled and dealt: steps done, and steps in all.
    dealing: tuple[int, int] | None = None
    #: By seat, whom it votes to go on without.
    votes: Mapping[int, tuple[int, ...]] = {}


@dataclass(frozen=True)
class GameReport:
    """How a game ended at this laptop, or how it stood when it was left."""

    id: bytes
    #: Only what the log proves.
    outcome: "Outcome"
    record: Path | None
    #: Whether `p2pcats resume` returns to it.
    resumable: bool = False
    #: Set if it ended because somebody left for good: a sentence that says who, and who wins.
    forfeit: str | None = None
    #: What went wrong afterwards, such as a record that could not be written.
    trouble: str | None = None
    #: Each time that greedy had to move for a bot at this laptop: the seat, and the fault.
    faults: tuple[tuple[int, str], ...] = ()


class GameSnapshot(Struct, frozen=True):
    #: Differs for each game. The moments of a new game start afresh.
    id: bytes
    game: Game
    names: tuple[str, ...]
    rules: Rules
    #: Empty unless the game is `networked`.
    words: str
    networked: bool
    hints: bool
    #: This laptop's seats. A spectator has none.
    here: tuple[int, ...]
    progress: Progress
    #: Seats that nobody has heard from, a phone's included; that have left for good; and that a
    #: bot is playing for their person.
    away: tuple[int, ...]
    left: tuple[int, ...]
    bot_plays: tuple[int, ...]
    #: The other laptops' seats that have held up this step for a little while.
    late: tuple[int, ...]
    #: Absences, votes and the like, the most pressing first. They name no keys or commands.
    alerts: tuple[str, ...]
    #: Each set of seats that this laptop could vote out, the likeliest first, and whether to offer.
    ballot: tuple[tuple[int, ...], ...]
    vote_due: bool
    #: The key and the name of each who asks to watch.
    knocking: tuple[tuple[bytes, str], ...]
    spectators: int
    #: Whether leaving now would keep a seat here from finishing.
    unfinished: bool
    #: Set once the game has ended. Moments may still be waiting to be shown.
    report: GameReport | None

    # The rest differs between sessions.

    #: The seats of this session's people.
    people: tuple[int, ...] = ()
    #: Which of them must choose now. It is None while moments wait to be taken.
    mover: int | None = None
    #: Whose hand may be shown: draw `Moment.views[holder]`. None means the public table.
    holder: int | None = None
    #: On a shared laptop, who had it last, and so need not be passed it.
    has_laptop: int | None = None
    guided: bool = False

    @property
    def turn(self) -> bytes:
        return self.progress.head

    @property
    def my_turn(self) -> bool:
        return self.holder is not None and self.holder == self.mover

    @property
    def passing_to(self) -> int | None:
        """Who must take the laptop, and send `ShowHand`."""
        return None if self.my_turn else self.mover


class LogLine(Struct, frozen=True):
    """A line of chat or, with no speaker, a note from the program such as a bot's fault."""

    #: Counts up for as long as the client runs.
    number: int
    speaker: str | None
    text: str


class Snapshot(Struct, frozen=True):
    phase: Phase
    #: The people at the keyboard. It is empty until a name has been given or remembered.
    names: tuple[str, ...]
    #: What we are waiting for, such as a slow request or the opener's first answer.
    status: str = ""
    #: Why this laptop is no longer at its table, until it goes to another.
    problem: str | None = None
    #: After `Browse`. `advice` is set once no table has been seen for a few seconds.
    tables: tuple[TableInfo, ...] = ()
    advice: tuple[str, ...] = ()
    unfinished: tuple[Unfinished, ...] = ()
    #: At a table: every person at this laptop or, for a phone, its own.
    people: tuple[Person, ...] = ()
    #: How many more people on phones a seat is kept for.
    phones_expected: int = 0
    #: None until the opener has been heard from, and while a game is played.
    room: RoomSnapshot | None = None
    #: Set while the phase is "playing" or "result".
    game: GameSnapshot | None = None
    #: The latest chat and notes at this table.
    log: tuple[LogLine, ...] = ()
