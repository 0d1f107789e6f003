"""What the network is told about a choice in Happy Cats. It reads only what the seat can see."""

from functools import cache

import numpy as np

from p2pcats.bots.builtin.happy.model import (
    BASKET,
    CAT,
    DISCARD,
    FIRST_TILE,
    PICK,
    SIZES,
    START,
    TILE,
    Games,
    balls_shown,
    bit,
    bits,
    count,
    highest,
    of_size,
)
from p2pcats.bots.builtin.network import Array, Features, Network, stacked, win_chances
from p2pcats.games.happy.box import HAND, NUMBERS, TILES
from p2pcats.games.happy.rules import HappyRules

NO_MOVE = -1
#: No roll lays out more balls, so the network treats a card that shows more as showing this many.
MOST_BALLS = 5
#: The cards, in eight runs of neighbouring numbers.
_BANDS = np.array([[bits(band.tolist())] for band in np.array_split(NUMBERS, 8)])


class HappyTurn:
    """Values one seat's answers to a question. Arrays of moves have a row for each of a game."""

    def __init__(self, games: Games, question: int, seat: int) -> None:
        self.games = games
        self.question = question
        self.seat = seat
        self._rivals = rivals = [(seat + step) % games.players for step in range(1, games.players)]
        self._hand = games.hands[seat] | games.drawn
        self._shown = balls_shown(games.rules).clip(max=MOST_BALLS)
        self._by_size = _cards_by_size(games.rules)
        self._table = games.table.sum(axis=0)
        self._left = games.bag.sum(axis=0) + self._table
        self._held = count(games.hands[rivals])
        unseen = games.pile | games.hands[rivals].sum(axis=0)
        # An unseen card that missed the last shuffle must be in a rival's hand.
        self._certain, self._maybe = unseen & ~games.shuffled, unseen & games.shuffled
        unknown = (self._held.sum(axis=0) - count(self._certain)).astype(np.float32)
        self._doubtful = np.maximum(count(self._maybe), 1)
        self._share = unknown / self._doubtful

        self._colours = games.colour_chances(seat)
        self._points = games.points(self._colours).astype(np.float32)
        #: My points less the average rival's, as well as I can tell.
        self.lead: Array = self._points[seat] - self._points[rivals].mean(axis=0)
        self._coveted = self._colours[rivals].mean(axis=0)
        #: The balls on the table that are of my colour, and of the average rival's.
        colours = self._colours[seat], self._coveted
        self._doubles = np.array([(games.table * each).sum(axis=0) for each in colours])
        self._shared = self._shared_features()

    def choices(self, network: Network) -> tuple[Array, Array]:
        """Every move and its value. Columns are filled out with `NO_MOVE`, of no value at all."""
        moves = self.every_move()
        rows, games = (moves != NO_MOVE).nonzero()
        values = np.full((*moves.shape, network.outputs), -np.inf, np.float32)
        values[rows, games] = network(self.features(moves[rows, games], games))
        return moves, values

    def every_move(self) -> Array:
        if self.question == TILE:
            return np.where(self.games.tiles, FIRST_TILE + np.arange(len(TILES))[:, None], NO_MOVE)
        moves = [] if self.question == DISCARD else [np.full(len(self.games), CAT)]
        cards = {PICK: self._hand, DISCARD: self.games.drawn}.get(self.question, np.zeros(0))
        while cards.any():
            card = highest(cards)
            moves.append(np.where(cards, card, NO_MOVE))
            cards = cards ^ bit(card)
        return np.array(moves)

    def _expected(self, cards: Array, games: Array | slice = slice(None)) -> Array:
        """How many of these cards the rivals are likely to hold."""
        expected: Array = count(cards & self._maybe[games]) * self._share[games]
        expected += count(cards & self._certain[games])
        return expected

    def _shared_features(self) -> Array:
        games, seat, rivals, held = self.games, self.seat, self._rivals, self._held
        table, mine = self._table, self._colours[seat]
        left, coveted = self._left, self._coveted
        spent, saved = games.spent[rivals].sum(axis=1), games.saved[rivals]
        picking = self.question in (PICK, DISCARD)
        basket = picking & (games.die == BASKET)
        due = self._shown[games.played].sum(axis=0)
        due = np.minimum(due, np.where(basket, self._shown[games.played.max(axis=0)], table))
        ahead = self._points[seat] - self._points[rivals].max(axis=0)
        rows = [
            1,
            len(rivals),
            *[self.question == question for question in (PICK, DISCARD, TILE, START)],
            np.minimum(left, np.array([48, 24, 18, 12, 9, 6, 4, 3, 2])[:, None]),
            (left - due).clip(max=8),
            left == table,
            left == due,
            (games.bag * mine).sum(axis=0),
            (games.bag * coveted).sum(axis=0),
            games.mouse == seat,
            games.mouse < 0,
            games.roller == seat,
            (seat - games.roller) % games.players,
            self.lead.clip(-25, 25),
            ahead.clip(-25, 25),
            ahead.clip(-4, 4),
            ahead / np.sqrt(1 + left),
            10 * win_chances(self._points, np.sqrt(1 + left, dtype=np.float32))[seat],
            # The rivals.
            held.min(axis=0),
            held.max(axis=0),
            (held > np.arange(4)[:, None, None]).sum(axis=1),
            self._expected(self._by_size),
            self._expected(_BANDS).clip(max=1),
            count(self._certain & self._by_size).clip(max=2),
            highest(self._certain & self._by_size[2:]),
            4 * (saved.sum(axis=0) + 1) / (spent.sum(axis=0) + saved.sum(axis=0) + 2),
            games.never_saves[rivals].sum(axis=0),
            spent.mean(axis=0).clip(max=HAND + 2),
            *self._habits(rivals),
            # What they have seen of me, since they pick by that.
            *self._habits([seat]),
            games.odds[seat].max(axis=0),
            games.last_table,
            (coveted * mine).sum(axis=0),
            coveted.max(axis=0),
            # The cards to come.
            count(games.pile),
            count(games.pile).clip(max=5),
            4 / np.maximum(count(games.pile), 1),
            4 * count(self._maybe & self._by_size) / self._doubtful,
            8 * count(self._maybe & _BANDS) / self._doubtful,
            count(games.discards & self._by_size),
            # This round.
            basket,
            table,
            table > np.arange(1, MOST_BALLS)[:, None],
            self._doubles,
            self._doubles[0] > 0,
            due,
            games.cats.sum(axis=0),
            games.tiles,
        ]
        return stacked(rows, table.shape)

    def _habits(self, seats: list[int]) -> list[Array]:
        """What everyone has seen these seats do, on average."""
        games = self.games
        pick, discard = games.last_pick[seats], games.last_discard[seats]
        rows = [
            games.spent[seats],
            games.rejected[seats],
            games.saved[seats],
            pick,
            pick == CAT,
            (pick == CAT) * games.last_table,
            of_size(games.rules, pick),
            discard,
            of_size(games.rules, discard),
        ]
        return [row.mean(axis=0) for row in rows]

    def features(self, moves: Array, games: Array) -> Features:
        """Each move, in the game with that index, by what it may win and the hand it leaves."""
        hand = self._hand[games] & ~bit(moves)
        by_size = hand & self._by_size
        counts, best = count(by_size), highest(by_size)
        size = count(hand)
        picking = self.question == PICK
        card = moves * picking
        above, above_best = _above(card), _above(best)
        # The rivals know of any card of mine that missed the last shuffle.
        known = ~self.games.shuffled[games]
        balls, table = self._shown[card], self._table[games]
        higher = self._expected(self._by_size & above, games)
        lower = self._expected(self._by_size & (1 << card) - 1, games)
        first = np.where(table, np.minimum(balls, table), balls)
        second = np.minimum(balls, np.maximum(table - SIZES, 0))
        held = np.maximum(self._held.sum(axis=0), 1)[games]
        beaten = higher.sum(axis=0) / held
        rows = [
            picking & (moves == CAT),
            card > 0,
            moves == FIRST_TILE + np.arange(len(TILES))[:, None],
            # The hand.
            size,
            size > np.arange(3)[:, None],
            counts,
            counts > 0,
            counts > 1,
            best,
            self._expected(self._by_size & above_best, games),
            highest(by_size[1:] ^ bit(best[1:])),
            highest(hand),
            4 * count(self._maybe[games] & above_best) / self._doubtful[games],
            count(by_size & known),
            # The pick.
            table * (picking & (moves == CAT)),
            card,
            bit(card) & known > 0,
            count(hand & above),
            balls == SIZES,
            first,
            balls - first,
            np.maximum(table - balls, 0) * (card > 0),
            higher,
            lower,
            4 * beaten,
            (higher * (balls == SIZES)).sum(axis=0),
            np.minimum(first, self._doubles[:, games]),
            (self._left[games] - first).clip(0, 6),
            first * beaten,
            first * np.exp(-higher.sum(axis=0)),
            first * (1 - beaten) + (higher * second).sum(axis=0) / held,
        ]
        return Features(self._shared, stacked(rows, moves.shape), games)


def _above(cards: Array) -> Array:
    """The set of every higher card, or of none for the cat."""
    higher: Array = (-2 << cards) * (cards > 0)
    return higher


@cache
def _cards_by_size(rules: HappyRules) -> Array:
    """A column of the cards that show one, two, three, and four or more balls."""
    cards = np.array(NUMBERS)
    by_size: Array = (of_size(rules, cards) * bit(cards)).sum(axis=1, keepdims=True)
    return by_size
