"""What a front end can ask for, as plain data. A refusal is a `Problem` that says why.

A `Request` takes effect at once, through `Session.send`. A `SlowRequest` waits for the disk, a bot
or the network, through `Session.perform`, and cancelling that gives it up.
"""

from dataclasses import dataclass
from typing import TypeAlias

from p2pcats.app.snapshots import TableInfo, Unfinished
from p2pcats.games import Move
from p2pcats.games.rules import Rules

# While looking.


@dataclass(frozen=True)
class SetName:
    """Play under this name, and remember it. An empty one means the usual name."""

    name: str


@dataclass(frozen=True)
class SetLevel:
    """Remember which of the five opponents `PlayNow` seats."""

    level: int


@dataclass(frozen=True)
class Browse:
    """List the tables nearby and the unfinished games, until this laptop goes to a table."""


@dataclass(frozen=True)
class PlayNow:
    """Start a game against my usual opponent. A first game is short, and I start it."""

    game: str


@dataclass(frozen=True)
class OpenRoom:
    game: str
    #: Whether other laptops can join.
    networked: bool = True
    private: bool = False
    #: By default, as many as the rules allow.
    seats: int | None = None
    bots: tuple[str, ...] = ()
    #: By default, the remembered house rules.
    rules: Rules | None = None
    hints: bool | None = None
    port: int | None = None
    start_when_full: bool = False


@dataclass(frozen=True)
class JoinTable:
    """Go to a listed table, to the one that a name, id or address means, or to the only one.

    A person who joins a game in progress watches it, and gets a seat afterwards.
    """

    table: TableInfo | str | None = None
    code: str | None = None
    watch: bool = False


@dataclass(frozen=True)
class Resume:
    game: Unfinished


@dataclass(frozen=True)
class Abandon:
    """Give an unfinished game up for good. Its record is kept, and its secrets are deleted."""

    game: Unfinished


# In the waiting room. A `member` is a `Member.id`.


@dataclass(frozen=True)
class AddPerson:
    """Seat one more person at this laptop's keyboard. The name is remembered."""

    name: str


@dataclass(frozen=True)
class AddBots:
    bots: tuple[str, ...]


@dataclass(frozen=True)
class RemovePlayer:
    """Take out someone at this laptop or, as the opener, everyone at another."""

    member: bytes


@dataclass(frozen=True)
class MovePlayer:
    member: bytes
    seat: int


@dataclass(frozen=True)
class SetStarter:
    """Name who starts, or with None draw lots."""

    member: bytes | None


@dataclass(frozen=True)
class SetGame:
    game: str


@dataclass(frozen=True)
class SetRules:
    """Play by these house rules, and remember them."""

    rules: Rules


@dataclass(frozen=True)
class SetHints:
    allowed: bool


@dataclass(frozen=True)
class SitDown:
    """As a spectator, take a seat for the next game."""


@dataclass(frozen=True)
class StartGame:
    pass


@dataclass(frozen=True)
class AcceptTerms:
    """Sit down despite `RoomSnapshot.changes`, or with False go back to waiting."""

    accept: bool = True


# During a game. A `turn` is the `GameSnapshot.turn` that was on show, so nothing is done twice.


@dataclass(frozen=True)
class MakeMove:
    """The move of `GameSnapshot.holder`. A refusal is an `IllegalMove`."""

    turn: bytes
    move: Move


@dataclass(frozen=True)
class ShowHand:
    """`GameSnapshot.passing_to` has the laptop, and nobody else can see."""


@dataclass(frozen=True)
class Vote:
    """Vote, with every seat here, to go on without `leavers`. With none, withdraw the vote."""

    turn: bytes
    leavers: tuple[int, ...]


@dataclass(frozen=True)
class AnswerSpectator:
    key: bytes
    welcome: bool


@dataclass(frozen=True)
class SetGuide:
    shown: bool


@dataclass(frozen=True)
class BackToRoom:
    """I have seen the result, and my seat is ready for another game."""


# At any time at a table. A `person` is a `Person.id`; with None, it is whoever is asking.


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class LetBotPlay:
    """Have a bot move for a person, which everyone sees, or with False take the seat back."""

    wanted: bool
    person: bytes | None = None


@dataclass(frozen=True)
class SetAway:
    """Tell the table whether this session's phone is out of touch."""

    away: bool


@dataclass(frozen=True)
class SetToken:
    """Replace what is stored with a person on a phone. It survives a crash and a resume."""

    person: bytes
    token: str


@dataclass(frozen=True)
class Leave:
    """Leave the table, once nobody needs our copy of a finished game.

    An unfinished game can be resumed, unless it is left `for_good`.
    """

    for_good: bool = False


#: All that a phone may ask, and then only for its own person.
SeatRequest: TypeAlias = MakeMove | Say | LetBotPlay | SetAway | SetGuide | BackToRoom
OpenerRequest: TypeAlias = MovePlayer | SetStarter | SetGame | SetRules | SetHints | StartGame
Request: TypeAlias = (
    SeatRequest
    | OpenerRequest
    | SetName
    | SetLevel
    | AddPerson
    | RemovePlayer
    | SitDown
    | AcceptTerms
    | ShowHand
    | Vote
    | AnswerSpectator
    | SetToken
)
#: Each of these ends at a table.
TableRequest: TypeAlias = PlayNow | OpenRoom | JoinTable | Resume
SlowRequest: TypeAlias = TableRequest | Browse | Abandon | AddBots | Leave
