"""Games of Happy Cats, many at a time, as arrays. Tests hold it to the rules in `games`.

A set of number cards is one number with a bit for each card. The last axis of every array is the
game. The games go round by round together, so they have the same roller.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Final, Self, TypeAlias

import numpy as np

from p2pcats.bots.builtin.network import Array, sampled, win_chances
from p2pcats.games.happy import COLOURS
from p2pcats.games.happy.box import DIE, HAND, MOUSE_POINTS, NUMBERS, TILES
from p2pcats.games.happy.rules import HappyRules

#: What a seat can be asked. At the `START` of a round there is nothing to choose, only to value.
PICK, DISCARD, TILE, START = range(4)
#: Moves: the cat, a card to play or discard by its number, and then the tiles.
CAT: Final = 0
FIRST_TILE: Final = NUMBERS[-1] + 1
BASKET, QUESTION = DIE.index("basket"), DIE.index("?")
NOBODY: Final = -1
#: How much a player is assumed to prefer balls of its own colour, and of a rival's, to others.
_OWN, _RIVALS = 100, 20
#: A card's *size* is the balls that it shows. The last size takes in any that are larger.
SIZES: Final = np.arange(1, 5)[:, None]
_COLOURS = np.arange(len(COLOURS))[:, None]
_SAME = _COLOURS[:, None] == _COLOURS

#: (games, the question, the seat, the indexes of the games where it is asked) to moves.
Choose: TypeAlias = Callable[["Games", int, int, Array], Array]
#: A fresh number from 0 to below 1 for each game.
Luck: TypeAlias = Callable[[], Array]


def bits(cards: Iterable[int]) -> int:
    return sum([1 << card for card in cards])


def bit(cards: Array) -> Array:
    """The set of one card, or of none for the cat or a tile."""
    return 1 << cards & bits(NUMBERS)


def count(cards: Array) -> Array:
    sizes: Array = np.bitwise_count(cards)
    return sizes.view(np.int8)


def highest(cards: Array) -> Array:
    """The highest card, or 0."""
    exponents: Array = np.frexp(cards | 1)[1]
    return exponents.astype(np.int64) - 1


def any_card(cards: Array, luck: Array) -> Array:
    """The set of one of the cards, or of none if there are none."""
    skip = (luck * count(cards)).astype(np.int8)
    place = np.zeros_like(cards)
    for step in (32, 16, 8, 4, 2, 1):  # the furthest place with at most `skip` cards below it
        place += step * (count(cards & (1 << place + step) - 1) <= skip)
    card: Array = cards & 1 << place
    return card


def luck_for(games: int, generator: np.random.Generator) -> Luck:
    return lambda: generator.random(games)


@cache
def balls_shown(rules: HappyRules) -> Array:
    """By move."""
    return np.array([*rules.balls, *[0] * len(TILES)])


def of_size(rules: HappyRules, cards: Array) -> Array:
    """Whether each card has each size, along a new axis before the last. The cat has none."""
    same: Array = balls_shown(rules).clip(max=len(SIZES))[cards][..., None, :] == SIZES
    return same


def odds_after_take(odds: Array, table: Array, taken: Array) -> Array:
    """The odds of each colour for the taker, which is the first seat of `odds`.

    Each colour that it took, it preferred to each that it left. Most players prefer their own
    colour, and then one that a rival seems to have.
    """
    suspected = (odds[1:] ** 2).mean(axis=0)
    # By the taker's colour, and the ball's.
    liking = 1 + _RIVALS * suspected + _OWN * _SAME
    preferred = (taken > 0)[:, None] & (table > taken) & ~_SAME
    chances = liking[:, :, None] / (liking[:, :, None] + liking[:, None])
    after: Array = odds[0] * np.where(preferred, chances, 1).prod(axis=(1, 2))
    after /= after.sum(axis=0)
    return after


@dataclass
class Games:
    rules: HappyRules
    roller: int
    # By seat.
    hands: Array
    colours: Array
    balls: Array  # and by colour
    #: By seat and colour, how well its takes fit that colour. A seat's add up to 1.
    odds: Array
    #: By seat and size, the cards that it played and those that its cat discarded.
    spent: Array
    rejected: Array
    #: The times that it picked the cat while it held a card.
    saved: Array
    last_pick: Array
    last_discard: Array
    # By colour.
    bag: Array
    table: Array
    # The cards that are in no hand, and those that were in the last shuffle.
    pile: Array
    discards: Array
    shuffled: Array
    mouse: Array
    #: The balls that were laid out for the last picks.
    last_table: Array
    # The round in progress.
    die: Array
    tiles: Array  # by kind
    played: Array  # by seat, a card or 0
    cats: Array  # by seat, whether it has yet to draw
    drawn: Array

    def __getitem__(self, games: Array) -> Self:
        """A copy of some of the games, by their indexes."""
        some: dict[str, Any] = {name: each.take(games, -1) for name, each in self.arrays.items()}
        return replace(self, **some)

    def __len__(self) -> int:
        return len(self.pile)

    @property
    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)[2:]}

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def over(self) -> Array:
        result: Array = (self.bag + self.table).sum(axis=0) == 0
        return result

    @property
    def never_saves(self) -> Array:
        """By seat, whether it seems to play a card whenever it holds one."""
        result: Array = (self.spent.sum(axis=1) >= HAND - 1) & (self.saved == 0)
        return result

    def colour_chances(self, viewer: int) -> Array:
        """By seat and colour, as far as `viewer` can tell."""
        mine = self.colours[viewer] == _COLOURS
        odds = self.odds * (2 - mine.astype(np.float32))  # there are two cards of each colour
        odds[viewer] = mine
        chances: Array = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def points(self, colour_chances: Array) -> Array:
        """By seat."""
        mouse = self.mouse == np.arange(self.players)[:, None]
        points: Array = (self.balls * (1 + colour_chances)).sum(axis=1) + MOUSE_POINTS * mouse
        return points

    def outcome(self) -> Array:
        """By seat and game, the final lead on the average rival and the share of the win."""
        points = self.points(self.colours[:, None] == _COLOURS)
        leads = (self.players * points - points.sum(axis=0)) / (self.players - 1)
        return np.stack([leads, win_chances(points, 0)], axis=-1, dtype=np.float32)

    def ball_worth(self, seat: int) -> Array:
        """By colour, what taking a ball adds to 1 point. What I leave may go to a rival."""
        chances = self.colour_chances(seat)
        coveted = (chances.sum(axis=0) - chances[seat]) / (self.players - 1)
        worth: Array = chances[seat] + 0.99 * coveted  # my own colour first, as I am sure of it
        return worth

    def guessed_by(self, viewer: int, sizes: Array, luck: Luck) -> Self:
        """A copy with the other seats' colours and hands of `sizes` guessed as `viewer` would."""
        games = self[np.arange(len(self))]
        seats = np.arange(self.players)[:, None]
        games.colours = np.array([sampled(each, luck()) for each in self.colour_chances(viewer)])
        games.pile |= (games.hands * (seats != viewer)).sum(axis=0)
        games.hands *= seats == viewer
        lacking = sizes * (seats != viewer) + 0 * games.hands
        for _ in range(lacking.sum(axis=0).max()):
            # An unseen card that missed the last shuffle must be in a hand.
            certain = games.pile & ~games.shuffled
            holder = sampled(lacking, luck()) == seats
            card = any_card(np.where(certain, certain, games.pile), luck()) * holder
            games.pile ^= card.sum(axis=0)
            games.hands |= card
            lacking -= holder
        return games

    # A round.

    def roll(self, luck: Luck) -> None:
        self.die = (luck() * len(DIE)).astype(np.int64)
        self.table = self._blind(self.bag, (self.die + 2) * (self.die < BASKET), luck)
        box = np.array([[self.rules.tiles.count(kind)] for kind in TILES]).repeat(len(self), axis=1)
        self.tiles = self._blind(box, self.players * (self.die == QUESTION), luck)

    def play_round(self, choose: Choose, luck: Luck) -> None:
        """Play the round that has been rolled."""
        order = [(self.roller + step) % self.players for step in range(self.players)]
        picking = (self.die != QUESTION).nonzero()[0]
        self._reveal(picking, [choose(self, PICK, seat, picking) for seat in range(self.players)])
        for seat in order:
            self._cat(seat, choose, luck)
        self._take(luck)
        for seat in order:
            self._tile(seat, choose, luck)
        self.bag += self.table
        self.discards |= bit(self.played).sum(axis=0)
        self.table[:] = self.played[:] = self.tiles[:] = 0
        self._reshuffle(self.pile == 0)
        self.roller = order[1]

    def _reveal(self, games: Array, picks: list[Array]) -> None:
        self.played[:, games] = self.last_pick[:, games] = picks
        self.cats = (self.played == CAT) & (self.die != QUESTION)
        self.last_table[games] = self.table[:, games].sum(axis=0)
        self.spent += of_size(self.rules, self.played)
        self.saved += self.cats & (self.hands > 0)
        self.hands ^= bit(self.played)

    def _cat(self, seat: int, choose: Choose, luck: Luck) -> None:
        self.drawn = self._draw(self.cats[seat], luck) | self._draw(self.cats[seat], luck)
        self.cats[seat] = False
        games = (count(self.drawn) == 2).nonzero()[0]
        self.last_discard[seat, games] = cards = choose(self, DISCARD, seat, games)
        self.rejected[seat][:, games] += of_size(self.rules, cards)
        self.discards[games] |= bit(cards)
        self.drawn[games] ^= bit(cards)
        self.hands[seat] |= self.drawn
        self.drawn[:] = 0

    def _take(self, luck: Luck) -> None:
        games, seats = np.arange(len(self)), np.arange(self.players)
        worth = np.array([self.ball_worth(seat) for seat in seats.tolist()])
        for place, seat in enumerate((-self.played).argsort(axis=0)):
            due = balls_shown(self.rules)[self.played[seat, games]]
            liking = (-worth[seat, :, games].T).argsort(axis=0, kind="stable")
            offered = self.table[liking, games]
            taken = np.empty_like(offered)
            taken[liking, games] = np.minimum(due - offered.cumsum(axis=0) + offered, offered)
            taken = np.maximum(taken, 0)
            chose = np.flatnonzero(taken.any(axis=0) & (taken < self.table).any(axis=0))
            odds = self.odds[(seat[chose] + seats[:, None]) % self.players, :, chose].swapaxes(1, 2)
            after = odds_after_take(odds, self.table[:, chose], taken[:, chose])
            self.odds[seat[chose], :, chose] = after.T
            self.table -= taken
            if place == 0:
                taken += self._blind(self.bag, due * (self.die == BASKET), luck)
            self.balls[seat, :, games] += taken.T

    def _tile(self, seat: int, choose: Choose, luck: Luck) -> None:
        games = ((self.die == QUESTION) & ~self.over).nonzero()[0]
        kind = np.full(len(self), NOBODY)
        kind[games] = choose(self, TILE, seat, games) - FIRST_TILE
        self.tiles[kind[games], games] -= 1
        self.balls[seat] += self._blind(self.bag, kind == TILES.index("ball"), luck)
        self.hands[seat] |= self._draw(kind == TILES.index("card"), luck)
        self.mouse[kind == TILES.index("key")] = seat

    @staticmethod
    def _blind(heap: Array, counts: Array, luck: Luck) -> Array:
        """Take up to `counts` things out of `heap`, which counts them by kind."""
        taken, kinds = np.zeros_like(heap), np.arange(len(heap))[:, None]
        for place in range(int(counts.max())):
            one = (sampled(heap, luck()) == kinds) & (counts > place)
            heap -= one
            taken += one
        return taken

    def _draw(self, drawing: Array, luck: Luck) -> Array:
        self._reshuffle(drawing & (self.pile == 0))
        card: Array = any_card(self.pile, luck()) * drawing
        self.pile ^= card
        return card

    def _reshuffle(self, empty: Array) -> None:
        games = (empty & (self.discards > 0)).nonzero()[0]
        self.pile[games] = self.shuffled[games] = self.discards[games]
        self.discards[games] = 0
