"""The seeded dealer, who knows every face. It runs the arena, searches and tests."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from p2pcats.games.needs import Draw, Random, Shuffle, Together, Turn
from p2pcats.games.state import IllegalMove, Move, State

if TYPE_CHECKING:
    from p2pcats.games.view import View


class Match:
    """A whole game in memory. Chance happens by itself, so some seat is always due to move.

    Where everyone picks at once, seats take turns here, and no view shows another's pick.
    """

    __slots__ = ("_order", "_picks", "_piles", "_rng", "_state", "_view", "over", "turn")

    #: The seat due to move. It means nothing once the game is over.
    turn: int
    over: bool

    def __init__(
        self,
        state: State,
        view: type["View[Any]"],
        rng: random.Random,
        piles: dict[str, list[int]] | None = None,
        first: int | None = None,
    ) -> None:
        self._state = state
        self._view = view
        self._rng = rng
        self._piles = piles or {}
        self._picks: dict[int, Move] = {}
        self._order: tuple[int, ...] = ()  # empty unless everyone is picking at once
        self.turn = 0
        self.over = False
        self._deal()
        if first is not None and first in self._order:
            self._order = state.clockwise(first)
            self.turn = first

    @property
    def legal_moves(self) -> Sequence[Move]:
        """The moves of the seat whose turn it is, in the same order as in its view."""
        return () if self.over else self._state.legal_moves(self.turn)

    @property
    def scores(self) -> tuple[int | None, ...]:
        return self._state.scores()

    @property
    def winners(self) -> tuple[int, ...]:
        return self._state.winners()

    def view(self, seat: int | None) -> "View[Any]":
        """What `seat` knows, or a spectator if it is None."""
        return self._view(self._state, seat, None if seat is None else self._picks.get(seat))

    def copy(self, rng: random.Random | None = None) -> Self:
        """An independent game with the same cards in the same places.

        Later rolls and shuffles come from `rng`, or from the generator that this game uses.
        """
        twin = object.__new__(type(self))
        twin._state = self._state.copy()
        twin._view = self._view
        twin._rng = rng or self._rng
        twin._piles = {deck: pile[:] for deck, pile in self._piles.items()}
        twin._picks = self._picks.copy()
        twin._order = self._order
        twin.turn = self.turn
        twin.over = self.over
        return twin

    def play(self, move: Move) -> None:
        """Make a move for the seat whose turn it is, or raise `IllegalMove`."""
        if self.over:
            raise IllegalMove("the game is over")
        if move not in self.legal_moves:
            raise IllegalMove(self._state.objection(self.turn, move) or "that is not a move")
        self.push(move)

    def push(self, move: Move) -> None:
        """Make a move taken from `legal_moves`, without checking it."""
        state = self._state
        if order := self._order:
            picks = self._picks
            picks[self.turn] = move
            if len(picks) < len(order):
                self.turn = order[len(picks)]
                return
            self._picks = {}
            self._order = ()
            state.then(state, picks)
        else:
            state.then(state, move)
        need = state.need
        if type(need) is Turn:
            self.turn = need.seat
        else:
            self._deal()

    def _deal(self) -> None:
        # Only `random()` is used: it is the one method whose output Python keeps between versions.
        state = self._state
        uniform = self._rng.random
        while True:
            need = state.need
            if type(need) is Random:
                numbers = []
                for bound in need.bounds:
                    numbers.append(int(uniform() * bound))
                state.then(state, numbers)
            elif type(need) is Turn:
                self.turn = need.seat
                return
            elif type(need) is Together:
                self._order = need.seats
                self.turn = need.seats[0]
                return
            elif type(need) is Draw:
                pile = self._piles[need.deck]
                cards = pile[: len(need.to)]
                del pile[: len(cards)]
                state.then(state, cards)
            elif need is None:
                self.over = True
                return
            else:
                if type(need) is Shuffle:
                    self._piles[need.deck] = sorted(need.faces, key=lambda _: uniform())
                state.then(state, None)
