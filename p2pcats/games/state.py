"""The one interface that every game's rules implement.

What must stay true of every state:

- `need` and `history` depend on public facts alone, so a state full of slots follows the same
  path as one that knows every face.
- A card is revealed before the move or the `Show` that exposes it is told.
- Every deal and every move adds an event, since screens redraw only when the history grows.
- A state never rolls, shuffles or hides anything by itself: it asks, and a dealer answers.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from msgspec import Struct

from p2pcats.errors import Problem
from p2pcats.games.history import History
from p2pcats.games.needs import Need


class IllegalMove(Problem):
    """A move that the rules do not allow now. The text says why."""


class Concealed(Exception):
    """Cards just shown prove that `seat` broke a rule while they were face down."""

    def __init__(self, seat: int, reason: str) -> None:
        super().__init__(reason)
        self.seat = seat


class Move(Struct, frozen=True, gc=False, tag_field="move", tag=str.lower):
    """A player's choice. `str(move)` is how it is typed, and how it travels in the log."""


class Event(Struct, frozen=True, gc=False, tag_field="event", tag=str.lower):
    """Something that everyone at the table saw."""


class Dropped(Event, frozen=True):
    """These seats left the game, and the round in progress was abandoned."""

    seats: tuple[int, ...]


@dataclass(slots=True)
class State(ABC):
    """A position, with the rule that is waiting for the dealer's answer."""

    players: int
    seats: tuple[int, ...]  # those still playing; a seat keeps its number when others leave
    history: History[Event]
    need: Need | None  # None once the game is over
    then: Callable[[Any, Any], None]  # the rule that takes the outcome of `need`

    def tell(self, outcome: object) -> None:
        """Answer `need`. A move is not checked here: ask for an `objection` first."""
        self.then(self, outcome)

    def drop(self, leavers: Collection[int]) -> None:
        """Carry on without these seats."""
        self.seats = tuple(seat for seat in self.seats if seat not in leavers)
        self.history.append(Dropped(tuple(sorted(leavers))))
        self._carry_on(leavers)

    def clockwise(self, first: int) -> tuple[int, ...]:
        """The seats still playing, starting at `first` or the next one after it."""
        return tuple(sorted(self.seats, key=lambda seat: (seat - first) % self.players))

    def winners(self) -> tuple[int, ...]:
        """The seats that share the best score; none until the game is over."""
        if self.need is not None:
            return ()
        scores = self.scores()
        best = self._best([score for score in scores if score is not None])
        return tuple(seat for seat in self.seats if scores[seat] == best)

    @abstractmethod
    def copy(self) -> Self: ...

    @abstractmethod
    def scores(self) -> tuple[int | None, ...]:
        """Each seat's score as far as it is public, or None for a seat that left."""

    @abstractmethod
    def legal_moves(self, seat: int) -> Sequence[Move]:
        """The moves of a seat that is due to move and whose cards this state knows."""

    @abstractmethod
    def objection(self, seat: int, move: Move) -> str | None:
        """Why a seat that is due to move may not make this one, judged on the faces known."""

    @abstractmethod
    def exposes(self, seat: int, move: Move) -> Collection[int]:
        """The faces that `move` shows to everyone, in a state that knows the seat's cards."""

    @abstractmethod
    def face_down(self, seat: int) -> list[int]:
        """The slots that a seat holds."""

    @abstractmethod
    def reveal(self, seat: int, slot: int, face: int) -> None:
        """Learn the face of one of a seat's slots."""

    @abstractmethod
    def masked(self, viewer: int | None) -> Self:
        """A copy that keeps only what `viewer` may know, and not even which slot is which."""

    @abstractmethod
    def guess(self, rng: random.Random) -> dict[str, list[int]]:
        """Give every slot a face that fits the history, and return the piles to go with them."""

    @abstractmethod
    def _carry_on(self, leavers: Collection[int]) -> None: ...

    @staticmethod
    @abstractmethod
    def _best(scores: list[int]) -> int: ...
