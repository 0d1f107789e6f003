"""Rounds of Cat Ass Trophy, many at a time, as arrays. Tests hold it to the rules in `games`.

A set of cards is one number with a bit for each card and a byte for each colour. A move is the
set of the two cards that change places, or no cards for a knock. A *line* is all the cards of one
colour or of one number. The last axis of every array is the game.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, Final, Self

import numpy as np

from p2pcats.bots.builtin.network import Array, win_chances
from p2pcats.games import Move
from p2pcats.games.trophy import COLOURS, DECK, Card, Moved, Swap, TrophyView
from p2pcats.games.trophy.cards import NUMBERS

SET: Final = 5
#: The standard deviation of the gap between two players' scores for a round.
_ROUND_SPREAD = sqrt(30)


def bits(cards: Iterable[Card]) -> int:
    return sum([1 << card - 1 for card in cards])


def move_bits(move: Move) -> int:
    return bits([move.give, move.take]) if isinstance(move, Swap) else 0


ALL: Final = np.uint64(bits(DECK))
COLOUR_LINES: Final = np.array([bits(c for c in DECK if c.colour == x) for x in COLOURS], np.uint64)
NUMBER_LINES: Final = np.array([bits(c for c in DECK if c.number == x) for x in NUMBERS], np.uint64)
_COLOUR_BY_BYTE = np.append(COLOUR_LINES, np.zeros(2, np.uint64))
_SUMS = np.array([sum(n for n in NUMBERS if byte >> n - 1 & 1) for byte in range(256)], np.int8)


def count(cards: Array) -> Array:
    sizes: Array = np.bitwise_count(cards)
    return sizes.view(np.int8)


def by_line(cards: Array, lines: Array) -> Array:
    """How many of the cards are in each line, along a new first axis."""
    return count(cards & lines.reshape(-1, *[1] * cards.ndim))


def numbers_of(cards: Array) -> Array:
    """A byte with a bit for each number among the cards."""
    for shift in (32, 16, 8):
        cards = cards | cards >> shift
    return cards & 255


def same_numbers(cards: Array) -> Array:
    """Every card that shares a number with one of these."""
    return numbers_of(cards) * 0x01010101010101


def same_colour(card: Array) -> Array:
    """The colour line of a single card, or no cards for none."""
    return _COLOUR_BY_BYTE.take(count(card - 1) >> 3)


def cost(cards: Array) -> Array:
    """The sum of the distinct numbers."""
    return _SUMS.take(numbers_of(cards).view(np.int64))


def sets(hands: Array) -> tuple[Array, Array]:
    """The colour line and the number line of which each hand has a set, or no cards."""
    colour, number = (
        ((by_line(hands, lines) >= SET).T @ lines).T for lines in (COLOUR_LINES, NUMBER_LINES)
    )
    return colour, number


def score(hands: Array) -> Array:
    colour, number = sets(hands)
    return cost(hands & ~(colour | number))


def one_by_one(cards: Array, size: int) -> Array:
    """The single cards of sets of `size`, along a new first axis."""
    singles = []
    for _ in range(size):
        singles.append(cards & -cards)
        cards = cards ^ singles[-1]
    return np.array(singles)


@dataclass(frozen=True)
class Rounds:
    """Arrays with two axes have a row for each seat, clockwise from the one that is due to move."""

    hands: Array
    pool: Array
    #: The cards that have been face up, and those that each seat put down.
    seen: Array
    gave: Array
    last_moves: Array
    turns_taken: Array
    knocks: Array
    turns_left: Array
    #: The scores of earlier rounds, and how many rounds follow this one.
    totals: Array
    later: Array

    @classmethod
    def of(cls, view: TrophyView) -> Self:
        """The round in a view. A rival's hand holds only the cards that everyone saw it take."""
        assert view.seat is not None
        first = view.seats.index(view.seat)
        seats = view.seats[first:] + view.seats[:first]
        moves: dict[int, list[Move]] = {seat: [] for seat in seats}  # the latest first
        for event in reversed(view.events):
            if not isinstance(event, Moved):
                break
            moves[event.seat].append(event.move)
        known = [bits(view.known[seat]) for seat in seats]

        def cards(*values: Any) -> Array:
            return np.array(values, np.uint64).T

        def numbers(*values: Any) -> Array:
            return np.array(values, np.int32).T

        return cls(
            hands=cards([bits(view.hand), *known[1:]]),
            pool=cards(bits(view.pool)),
            seen=cards(bits(view.pool) + sum(known)),
            gave=cards([bits({m.give for m in moves[s] if isinstance(m, Swap)}) for s in seats]),
            last_moves=cards([move_bits(moves[s][0]) if moves[s] else 0 for s in seats]),
            turns_taken=numbers([len(moves[seat]) for seat in seats]),
            knocks=numbers([sum(not move_bits(move) for move in moves[s]) for s in seats]),
            turns_left=numbers(view.turns_left),
            totals=numbers([view.scores[seat] for seat in seats]),
            later=numbers(view.rules.spelled(view.players)["rounds"] - view.round),
        )

    def __getitem__(self, games: Array) -> Self:
        """Some of the games, by their indexes."""
        return type(self)(*[array.take(games, axis=-1) for array in vars(self).values()])

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def over(self) -> Array:
        return self.turns_left <= 0

    def after(self, moves: Array) -> Self:
        """The rounds when the first seat has moved, and has become the last."""
        hand, knocking = self.hands[0] ^ moves, moves == 0
        second_knock = knocking & (self.knocks.sum(axis=0) == 1)
        turns_left = np.where(second_knock, self.turns_left.clip(max=self.players), self.turns_left)
        colour, number = sets(hand)

        def turned(array: Array, first: Array) -> Array:
            return np.concatenate([array[1:], first[None]])

        return replace(
            self,
            hands=turned(self.hands, hand),
            pool=self.pool ^ moves,
            seen=self.seen | moves,
            gave=turned(self.gave, self.gave[0] | moves & self.hands[0]),
            last_moves=turned(self.last_moves, moves),
            turns_taken=turned(self.turns_taken, self.turns_taken[0] + 1),
            knocks=turned(self.knocks, self.knocks[0] + knocking),
            turns_left=np.where((colour > 0) & (number > 0), 0, turns_left - 1),
            totals=turned(self.totals, self.totals[0]),
        )

    def outcome(self) -> Array:
        """By seat and game, the value of being scored now."""
        scores = score(self.hands).astype(np.float32)
        gains = (scores.sum(axis=0) - self.players * scores) / (self.players - 1)
        chances = win_chances(-scores - self.totals, _ROUND_SPREAD * np.sqrt(self.later))
        return np.stack([gains, chances], axis=-1, dtype=np.float32)
