"""What a front end can ask for, as plain data. A refusal is a `Problem` that says why.

A `Request` takes effect at once, through `Session.send`. A `SlowRequest` waits for the disk, a bot
or the network, through `Session.perform`, and cancelling that gives it up.
"""

from typing import TypeAlias

from msgspec import Struct

from p2pcats.app.snapshots import TableInfo, Unfinished
from p2pcats.games import Move
from p2pcats.games.rules import Rules

# While looking.


class SetName(Struct, frozen=True):
    """Play under this name, and remember it. An empty one means the usual name."""

    name: str


class SetLevel(Struct, frozen=True):
    """Remember which of the five opponents `PlayNow` seats."""

    level: int


class Browse(Struct, frozen=True):
    """List the tables nearby and the unfinished games, until this laptop goes to a table."""


class PlayNow(Struct, frozen=True):
    """Start a game against my usual opponent. A first game is short, and I start it."""

    game: str


class OpenRoom(Struct, frozen=True):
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


class JoinTable(Struct, frozen=True):
    """Go to a listed table, to the one that a name, id or address means, or to the only one.

    A person who joins a game in progress watches it, and gets a seat afterwards.
    """

    table: TableInfo | str | None = None
    code: str | None = None
    watch: bool = False


class Resume(Struct, frozen=True):
    game: Unfinished


class Abandon(Struct, frozen=True):
    """Give an unfinished game up for good. Its record is kept, and its secrets are deleted."""

    game: Unfinished


# In the waiting room. A `member` is a `Member.id`.


class AddPerson(Struct, frozen=True):
    """Seat one more person at this laptop's keyboard. The name is remembered."""

    name: str


class AddBots(Struct, frozen=True):
    bots: tuple[str, ...]


class RemovePlayer(Struct, frozen=True):
    """Take out someone at this laptop or, as the opener, everyone at another."""

    member: bytes


class MovePlayer(Struct, frozen=True):
    member: bytes
    seat: int


class SetStarter(Struct, frozen=True):
    """Name who starts, or with None draw lots."""

    member: bytes | None


class SetGame(Struct, frozen=True):
    game: str


class SetRules(Struct, frozen=True):
    """Play by these house rules, and remember them."""

    rules: Rules


class SetHints(Struct, frozen=True):
    allowed: bool


class SitDown(Struct, frozen=True):
    """As a spectator, take a seat for the next game."""


class StartGame(Struct, frozen=True):
    pass


class AcceptTerms(Struct, frozen=True):
    """Sit down despite `RoomSnapshot.changes`, or with False go back to waiting."""

    accept: bool = True


# During a game. A `turn` is the `GameSnapshot.turn` that was on show, so nothing is done twice.


class MakeMove(Struct, frozen=True):
    """The move of `GameSnapshot.holder`. A refusal is an `IllegalMove`."""

    turn: bytes
    move: Move


class ShowHand(Struct, frozen=True):
    """`GameSnapshot.passing_to` has the laptop, and nobody else can see."""


class Vote(Struct, frozen=True):
    """Vote, with every seat here, to go on without `leavers`. With none, withdraw the vote."""

    turn: bytes
    leavers: tuple[int, ...]


class AnswerSpectator(Struct, frozen=True):
    key: bytes
    welcome: bool


class SetGuide(Struct, frozen=True):
    shown: bool


class BackToRoom(Struct, frozen=True):
    """I have seen the result, and my seat is ready for another game."""


# At any time at a table. A `person` is a `Person.id`; with None, it is whoever is asking.


class Say(Struct, frozen=True):
    text: str


class LetBotPlay(Struct, frozen=True):
    """Have a bot move for a person, which everyone sees, or with False take the seat back."""

    wanted: bool
    person: bytes | None = None


class SetAway(Struct, frozen=True):
    """Tell the table whether this session's phone is out of touch."""

    away: bool


class SetToken(Struct, frozen=True):
    """Replace what is stored with a person on a phone. It survives a crash and a resume."""

    person: bytes
    token: str


class Leave(Struct, frozen=True):
    """Leave the table, once nobody needs our copy of a finished game.

    An unfinished game can be resumed, unless it is left `for_good`.
    """

    for_good: bool = False


#: All that a phone may ask, and then only for its own person.
SeatRequest: TypeAlias = MakeMove | Say | LetBotPlay | SetAway | SetGuide | BackToRoom
OpenerRequest: TypeAlias = MovePlayer | SetStarter | SetRules | SetHints | StartGame
Request: TypeAlias = (
    SeatRequest
    | OpenerRequest
    | SetGame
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
