"""Judges Happy Cats: each move by what it may win now and by the hand that it leaves."""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt
from operator import attrgetter

from p2pcats.bots.builtin.search.habits import Habits
from p2pcats.bots.builtin.search.judge import Judge, Option
from p2pcats.games import Move
from p2pcats.games.happy import Cat, Discard, HappyView, Play, Take, Tile
from p2pcats.games.happy.box import MOUSE_POINTS, TILES

#: No roll lays out more balls, so the network treats a card that shows more as showing this many.
_MOST_BALLS = 5


class HappyJudge(Judge[HappyView]):
    def obvious(self) -> Move | None:
        moves = self.view.legal_moves
        if len(moves) == 1:
            return moves[0]
        takes = [move for move in moves if type(move) is Take]
        return max(takes, key=self._worth) if takes else None

    def expected(self) -> Move:
        plays = [move for move in self.view.legal_moves if type(move) is Play]
        return plays[-1] if plays and self._habits.spendthrift(self.seat) else self.best()

    def options(self, thorough: bool = False) -> list[Option]:
        shared = self._table_features()
        options = []
        for move in self.view.legal_moves:
            features = shared, self._hand_features(move), self._move_features(move)
            options.append(Option(move, self.network(features), features))
        return sorted(options, key=attrgetter("gain"), reverse=True)

    def points(self, seat: int) -> float:
        if seat == self.seat:
            return self.view.points
        chances = self._habits.colour(seat)
        balls = sum([count * (1 + chances[c]) for c, count in self.view.balls[seat].items()])
        return balls + MOUSE_POINTS * (self.view.mouse == seat)

    def doubt(self, option: Option | None) -> float:
        return sqrt(1 + 1.2 * (sum(self.view.bag.values()) + len(self.view.table)))

    @property
    def scorings(self) -> int:
        return self.view.over

    @property
    def midway(self) -> bool:
        return bool(self.view.drawn)

    @cached_property
    def _habits(self) -> Habits:
        return Habits(self.view)

    @cached_property
    def _coveted(self) -> dict[str, float]:
        """By colour, the chance that a rival scores double for it."""
        chances = [self._habits.colour(seat) for seat in self.rivals]
        return {c: sum([chance[c] for chance in chances]) / len(chances) for c in chances[0]}

    def _worth(self, take: Take) -> float:
        # What I leave may go to a rival, now or out of the bag later.
        return sum([2 * (ball == self.view.colour) + self._coveted[ball] for ball in take.balls])

    @cached_property
    def _shown(self) -> list[int]:
        return [min(balls, _MOST_BALLS) for balls in self.view.rules.balls]

    @cached_property
    def _unseen(self) -> Sequence[int]:
        return self.view.unseen

    def _table_features(self) -> tuple[int, ...]:
        view, habits, rivals, shown = self.view, self._habits, self.rivals, self._shown
        bag, table, unseen, sizes = view.bag, view.table, self._unseen, view.hand_sizes
        left = sum(bag.values()) + len(table)
        held = [sizes[seat] for seat in rivals]
        spent = sum([habits.spent[seat] for seat in rivals])
        saved = sum([habits.saved[seat] for seat in rivals])
        due = sum([shown[pick.number] for pick in view.picks if type(pick) is Play])
        return (
            1,
            len(rivals),
            left,
            min(left, 16),
            min(left, 6),
            len(table) == left,
            bag.get(view.colour or "", 0),
            round(sum([count * self._coveted[colour] for colour, count in bag.items()])),
            view.mouse == self.seat,
            view.mouse in rivals,
            view.roller == self.seat,
            min(held),
            4 * sum(held) // len(held),
            4 * sum([min(size, 3) for size in held]) // len(held),
            len(held) - held.count(0),
            16 * (saved + 1) // (spent + saved + 2),
            sum(map(habits.spendthrift, rivals)),
            view.pile,
            len(view.discards),
            sum(unseen) // max(len(unseen), 1),
            8 * sum([shown[card] for card in unseen]) // max(len(unseen), 1),
            view.die == "basket",
            len(table),
            len(table) >= 4,
            table.count(view.colour),
            round(2 * sum([self._coveted[ball] for ball in table])),
            min(due, len(table) or _MOST_BALLS),
            *[kind in view.tiles for kind in TILES],
        )

    def _hand_features(self, move: Move) -> tuple[int, ...]:
        """The hand that `move` leaves: how many cards show each count of balls, and the best."""
        gone = move.number if isinstance(move, Play | Discard) else None
        hand = [card for card in sorted(self.view.hand + self.view.drawn) if card != gone]
        counts, highest = [0] * 4, [0] * 4
        for card in hand:
            place = min(self._shown[card], 4) - 1
            counts[place] += 1
            highest[place] = card
        spare = [min(count, 1) for count in counts]
        return (min(len(hand), 3), sum(hand) // 4, *counts, *spare, *highest)

    def _move_features(self, move: Move) -> tuple[int, ...]:
        kinds = (type(move) is Cat, type(move) is Play, type(move) is Discard)
        tiles = [type(move) is Tile and move.kind == kind for kind in TILES]
        table = len(self.view.table)
        if type(move) is not Play:
            return (*kinds, *tiles, table * kinds[0], 0, 0, 0, 0, 0, 0, 0)
        shown, unseen = self._shown, self._unseen
        balls, cards = shown[move.number], max(len(unseen), 1)
        higher = [shown[card] for card in unseen if card > move.number]
        first = min(balls, table) if table else balls
        second = sum([min(balls, table - taken) for taken in higher if taken < table])
        # In eighths, what I win against one card picked at random.
        likely = 8 * (first * (cards - len(higher)) + second) // cards
        beaten = 16 * len(higher) // cards
        left = max(table - balls, 0)
        return (*kinds, *tiles, 0, move.number, balls, first, left, likely, beaten, first * beaten)
