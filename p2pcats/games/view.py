"""What one seat knows. People and bots never see anything else."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from p2pcats.errors import Problem
from p2pcats.games.dealer import Match
from p2pcats.games.history import History
from p2pcats.games.needs import Together, Turn
from p2pcats.games.state import Event, Move, State
from p2pcats.games.view_text import view_to_builtins, view_to_text

if TYPE_CHECKING:
    import typing_extensions

    # The default lets authors write a plain `View`. Python's own TypeVar takes one from 3.13.
    StateT = typing_extensions.TypeVar("StateT", bound=State, covariant=True, default=Any)
else:
    StateT = TypeVar("StateT", bound=State, covariant=True)


class View(ABC, Generic[StateT]):
    """A snapshot of the game from one seat, or a spectator's if `seat` is None."""

    game: ClassVar[str]
    #: The attributes that only this seat knows.
    _secrets: ClassVar[tuple[str, ...]] = ("hand",)

    def __init__(self, state: StateT, seat: int | None, picked: Move | None = None) -> None:
        self._state = state.masked(seat)
        self.seat = seat
        #: My secret choice, while the others are still making theirs.
        self.picked = picked

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        # States also hold what no attribute shows, such as which of two blue cards was dealt.
        return self.history == other.history and view_to_builtins(self) == view_to_builtins(other)

    def __repr__(self) -> str:
        return f"<{self.game} view from seat {self.seat} after {len(self._state.history)} events>"

    def __str__(self) -> str:
        return view_to_text(self)

    def to_json(self) -> str:
        """Every attribute, as one line of JSON that `from_json` reads in every later release."""
        import json  # not for the first screen

        return json.dumps(view_to_builtins(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The view that `to_json` wrote, ready for a bot's `choose`."""
        from p2pcats.games.view_reader import read_view  # which imports every game

        view = read_view(text)
        if not isinstance(view, cls):
            raise Problem(f"that is a view of {view.game}, not of {cls.game}")
        return view

    @property
    @abstractmethod
    def hand(self) -> tuple[int, ...]:
        """My cards, sorted. A spectator has none."""

    @property
    def players(self) -> int:
        """How many sat down. Seats are numbered clockwise from 0."""
        return self._state.players

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats still playing."""
        return self._state.seats

    @property
    def to_move(self) -> tuple[int, ...]:
        """The seats whose choice the game is at: none while it deals, all when they pick."""
        need = self._state.need
        if isinstance(need, Turn):
            return (need.seat,)
        return need.seats if isinstance(need, Together) else ()

    @cached_property
    def legal_moves(self) -> Sequence[Move]:
        """My moves, in a fixed order. Empty when the game is not waiting for me."""
        if self.seat is None or self.seat not in self.to_move or self.picked is not None:
            return ()
        return tuple(self._state.legal_moves(self.seat))

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """Everything that happened in public, oldest first."""
        return tuple(self._state.history)

    @property
    def events(self) -> History[Event]:
        """`history` without the copy: reading its end is as quick in a long game as a short one."""
        return self._state.history

    @property
    def over(self) -> bool:
        return self._state.need is None

    @property
    def scores(self) -> tuple[int | None, ...]:
        """Each seat's score as far as everyone knows it; None for a seat that left."""
        return self._state.scores()

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, once the game is over."""
        return self._state.winners()

    def objection(self, move: Move) -> str | None:
        """Why I may not make this move now, or None if I may."""
        if self.seat is None or not self.legal_moves:
            return "it is not your turn"
        return self._state.objection(self.seat, move)

    def sample(self, rng: random.Random) -> Match:
        """A playable game that agrees with all I have seen, the rest guessed with `rng`.

        Where everyone picks at once, I pick first in the sample and the others have yet to.
        """
        state = self._state.copy()
        match = Match(state, type(self), rng, piles=state.guess(rng), first=self.seat)
        if self.picked is not None:
            match.push(self.picked)
        return match
