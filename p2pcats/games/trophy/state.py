"""The rules of Cat Ass Trophy.

Choices where the box is silent: a dealt Purrfect Hand is declared in place of its holder's first
move; a round stops at `turn_limit` turns; equal totals share the win; a round that is dealt again
after a player leaves keeps its number, and the number of rounds stays as agreed.
"""

import random
from bisect import insort
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Self

from p2pcats.games.history import History
from p2pcats.games.needs import FACE_UP, TURNS, Draw, Random, Show, Shuffle
from p2pcats.games.state import Concealed, Move, State
from p2pcats.games.trophy.cards import (
    BY_FACE,
    DECK,
    HAND,
    WEIGHTS,
    has_both,
    is_purrfect,
    pool_size,
    score,
)
from p2pcats.games.trophy.moves import (
    DECLARE,
    KNOCK,
    SWAP_ROWS,
    Dealt,
    Declare,
    Knock,
    Moved,
    Scored,
    Swap,
)
from p2pcats.games.trophy.rules import TrophyRules

_DECK = "cards"
_SHUFFLE = Shuffle(_DECK, DECK)
_SHOW = Show(_DECK)
_UNKNOWN = -1


@dataclass(slots=True)
class TrophyState(State):
    """The score sheet, and the round in progress."""

    rounds: int
    turn_limit: int
    sheet: tuple[tuple[int | None, ...], ...]  # points by finished round, then by seat
    starter: int | None
    order: tuple[int, ...]  # clockwise from the starter
    hands: list[list[Any]]  # sorted; a Card where the face is known, otherwise a slot
    pool: list[Any]
    seen: int = 0  # a bit for each card that has been face up this round
    turns: int = 0
    knocks: int = 0
    last_turn: int = 0  # the round is scored when `turns` gets here

    @classmethod
    def start(cls, players: int, rules: TrophyRules, starter: int | None) -> Self:
        seats, rounds = tuple(range(players)), rules.rounds or players
        state = cls(
            players, seats, History(), None, cls._drew_lots,
            rounds, rules.turn_limit, (), starter, (), [], [],
        )  # fmt: skip
        state._begin_round()
        return state

    def copy(self) -> Self:
        return type(self)(
            self.players, self.seats, self.history.copy(), self.need, self.then,
            self.rounds, self.turn_limit, self.sheet, self.starter, self.order,
            [hand[:] for hand in self.hands], self.pool[:],
            self.seen, self.turns, self.knocks, self.last_turn,
        )  # fmt: skip

    # The course of a round.

    def _begin_round(self) -> None:
        self.hands = [[] for _ in range(self.players)]
        self.pool = []
        self.seen = self.turns = self.knocks = 0
        self.last_turn = self.turn_limit
        if self.starter is None:
            self.need = Random("first player", (len(self.seats),))
            self.then = TrophyState._drew_lots
        else:
            self.order = self.clockwise(self.starter)
            self.starter = self.order[0]
            self.need, self.then = _SHUFFLE, TrophyState._shuffled

    def _drew_lots(self, numbers: Sequence[int]) -> None:
        self.starter = self.seats[numbers[0]]
        self._begin_round()

    def _shuffled(self, _: None) -> None:
        hands = [seat for seat in self.seats for _ in range(HAND)]
        pool = [FACE_UP] * pool_size(len(self.seats))
        self.need, self.then = Draw(_DECK, (*hands, *pool)), TrophyState._dealt

    def _dealt(self, drawn: list[int]) -> None:
        cards: list[Any] = [BY_FACE.get(card, card) for card in drawn]
        for place, seat in enumerate(self.seats):
            self.hands[seat] = sorted(cards[place * HAND : (place + 1) * HAND])
        self.pool = cards[len(self.seats) * HAND :]
        self.seen = sum([1 << card for card in self.pool])
        self.history.append(Dealt(len(self.sheet) + 1, self.order[0], tuple(self.pool)))
        self.need, self.then = TURNS[self.order[0]], TrophyState._moved

    def _moved(self, move: Move) -> None:
        order = self.order
        seat = order[self.turns % len(order)]
        self.history.append(Moved(seat, move))
        self.turns = turns = self.turns + 1
        if type(move) is Swap:
            hand, pool = self.hands[seat], self.pool
            hand.remove(move.give)
            insort(hand, move.take)
            pool[pool.index(move.take)] = move.give
            self.seen |= 1 << move.give
            if move.declare:
                self._declared(seat)
        elif type(move) is Knock:
            self.knocks += 1
            if self.knocks == 2:
                self.last_turn = min(self.last_turn, turns + len(order) - 1)
        else:
            self._declared(seat)
        if turns < self.last_turn:
            self.need = TURNS[order[turns % len(order)]]
        else:
            self.need, self.then = _SHOW, TrophyState._shown

    def _declared(self, seat: int) -> None:
        self.seen |= sum([1 << card for card in self.hands[seat]])
        self.last_turn = self.turns

    def _shown(self, _: None) -> None:
        if (seat := self._withholder(self.hands)) is not None:
            number = len(self.sheet) + 1
            raise Concealed(seat, f"held a Purrfect Hand in round {number} without declaring it")
        hands = tuple(tuple(hand) for hand in self.hands)
        points = tuple(score(hand) if hand else None for hand in hands)
        self.sheet += (points,)
        why = "knocks" if self.knocks >= 2 else "turn limit"
        last: Any = self.history[-1]
        if _declares(last.move):
            why = "purrfect"
        self.history.append(Scored(len(self.sheet), hands, points, why))
        if len(self.sheet) == self.rounds:
            self.seen |= sum([1 << card for hand in hands for card in hand])
            self.need = None
        else:
            self.starter = self.order[1]
            self._begin_round()

    def _carry_on(self, leavers: Collection[int]) -> None:
        self._begin_round()

    def _moves(self) -> tuple[Any, ...]:
        """This round's `Moved` events."""
        return self.history[len(self.history) - self.turns :]

    def _withholder(self, hands: list[list[Any]]) -> int | None:
        """Undo the round's swaps to find the first seat that kept quiet about a Purrfect Hand."""
        tallies = [sum([WEIGHTS[card] for card in hand]) for hand in hands]
        purrfect = [has_both(tally, 5) for tally in tallies]
        culprit = None
        for event in reversed(self._moves()):
            seat, move = event.seat, event.move
            if purrfect[seat] and not _declares(move):
                culprit = seat
            if type(move) is Swap:
                tallies[seat] = tally = tallies[seat] + WEIGHTS[move.give] - WEIGHTS[move.take]
                purrfect[seat] = has_both(tally, 5)
                if purrfect[seat]:
                    culprit = seat
        return culprit

    # Moves.

    def legal_moves(self, seat: int) -> Sequence[Move]:
        hand = self.hands[seat]
        for_hand, for_pool = itemgetter(*hand), itemgetter(*self.pool)
        moves: list[Move] = [KNOCK]
        for row in for_hand(SWAP_ROWS):
            moves += for_pool(row)
        tally = sum(for_hand(WEIGHTS))
        if not has_both(tally, 4):  # so no single swap can make it purrfect
            return moves
        if has_both(tally, 5):
            return [DECLARE]
        if not any(has_both(tally + WEIGHTS[take], 5) for take in self.pool):
            return moves
        swaps = [
            Swap(give, take, has_both(tally - WEIGHTS[give] + WEIGHTS[take], 5))
            for give in hand
            for take in self.pool
        ]
        return [KNOCK, *swaps]

    def objection(self, seat: int, move: Move) -> str | None:
        after = hand = self.hands[seat]
        if isinstance(move, Swap):
            if move.give not in hand:
                return f"{move.give.name} is not in the hand"
            if move.take not in self.pool:
                return f"{move.take.name} is not in the pool"
            after = [move.take, *(card for card in hand if card != move.give)]
        elif not isinstance(move, Knock | Declare):
            return "that is not a move of this game"
        if self.face_down(seat):
            return "a Purrfect Hand must be shown whole" if _declares(move) else None
        if is_purrfect(hand) and move != DECLARE:
            return "a Purrfect Hand must be declared"
        if is_purrfect(after):
            return None if _declares(move) else "a Purrfect Hand must be declared"
        return "that is not a Purrfect Hand" if _declares(move) else None

    def exposes(self, seat: int, move: Move) -> Collection[int]:
        if _declares(move):
            return self.hands[seat]
        return [move.give] if isinstance(move, Swap) else []

    # Who knows what.

    def face_down(self, seat: int) -> list[int]:
        return [card for card in self.hands[seat] if card < 0]

    def reveal(self, seat: int, slot: int, face: int) -> None:
        self.hands[seat].remove(slot)
        insort(self.hands[seat], BY_FACE[face])

    def masked(self, viewer: int | None) -> Self:
        state = self.copy()
        seen = self.seen
        for seat in self.seats:
            if seat != viewer:
                hand = self.hands[seat]
                known = [card for card in hand if card > 0 and seen >> card & 1]
                state.hands[seat] = [_UNKNOWN] * (len(hand) - len(known)) + known
        return state

    def unseen(self) -> list[Any]:
        placed = {*self.pool, *(card for hand in self.hands for card in hand)}
        return [card for card in DECK if card not in placed]

    def guess(self, rng: random.Random) -> dict[str, list[int]]:
        if self.need is None:
            return {}
        unseen = self.unseen()
        # Nobody declared the hands that they held earlier, so those were not purrfect. The tries
        # are limited because a cheat may have left no such guess to find.
        for _ in range(100):
            pile = sorted(unseen, key=lambda _: rng.random())
            hands = [sorted([pile.pop() if c < 0 else c for c in hand]) for hand in self.hands]
            if self._withholder(hands) is None:
                break
        self.hands = hands
        return {_DECK: pile}

    def scores(self) -> tuple[int | None, ...]:
        return tuple(
            sum([points[seat] or 0 for points in self.sheet]) if seat in self.seats else None
            for seat in range(self.players)
        )

    @staticmethod
    def _best(scores: list[int]) -> int:
        return min(scores)


def _declares(move: Move) -> bool:
    return move.declare if type(move) is Swap else type(move) is Declare
