"""What a screen is given to show. All of it is a snapshot, and all its text is safe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from p2pcats.app.snapshots import Moment
from p2pcats.games import Event, Game
from p2pcats.table.dealer import ProofCounts
from p2pcats.table.outcome import Outcome, proved

__all__ = ["LogLine", "Member", "Moment", "Outcome", "Progress", "ProofCounts", "Roster", "proved"]


@dataclass(frozen=True)
class Member:
    #: Stays the same when seats move.
    id: bytes
    name: str
    bot: bool
    #: Run by this laptop.
    here: bool


@dataclass(frozen=True)
class Roster:
    """A waiting room."""

    game: Game
    house_rules: tuple[str, ...]
    seats: int
    members: tuple[Member, ...]  # in seat order
    #: The id of whoever starts, or None to draw lots.
    starter: bytes | None
    #: Made from the players' keys, to compare aloud.
    words: str


@dataclass(frozen=True)
class Progress:
    """Where the log stands now, which may be ahead of the moments shown so far."""

    head: bytes = b""
    #: What the step is about: "a shuffle of the cards".
    subject: str = "the agreement to the terms"
    #: The seats still in the game, and those that this step waits for.
    seats: tuple[int, ...] = ()
    awaited: tuple[int, ...] = ()
    #: This laptop's seats that must choose a move, bots included.
    choosing: tuple[int, ...] = ()
    #: While everyone picks at once, the seats that have.
    picked: tuple[int, ...] = ()
    #: While a deck is shuffled and dealt: steps done, and steps in all.
    dealing: tuple[int, int] | None = None
    tally: ProofCounts = field(default_factory=ProofCounts)
    #: By seat, whom it votes to go on without.
    votes: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    #: Set once the game has a result or a culprit.
    outcome: Outcome | None = None


@dataclass(frozen=True)
class LogLine:
    """A line of chat or, with no seat, a note from the program such as a bot's fault."""

    seat: int | None
    text: str


def news(before: Sequence[Event], after: Sequence[Event]) -> tuple[Event, ...]:
    """The events of `after` that come after all it shares with `before`."""
    shared = len(before)
    # A drop can cancel steps that had already been shown.
    while after[:shared] != before[:shared]:
        shared -= 1
    return tuple(after[shared:])
