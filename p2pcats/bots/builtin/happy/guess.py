"""Turns a view of Happy Cats into the model's games, and guesses what the view hides."""

from typing import Any

import numpy as np

from p2pcats.bots.builtin.happy.model import (
    CAT,
    FIRST_TILE,
    NOBODY,
    Games,
    Luck,
    bits,
    odds_after_take,
    of_size,
)
from p2pcats.bots.builtin.network import Array
from p2pcats.games import Move
from p2pcats.games.happy import (
    COLOURS,
    Dealt,
    Discard,
    Discarded,
    Drew,
    HappyView,
    LaidOut,
    Play,
    Reshuffled,
    Revealed,
    Rolled,
    Tile,
    Took,
)
from p2pcats.games.happy.box import DIE, HAND, NUMBERS, TILES


def move_number(move: Move | None) -> int:
    if isinstance(move, Tile):
        return FIRST_TILE + TILES.index(move.kind)
    return move.number if isinstance(move, Play | Discard) else CAT


def by_colour(balls: tuple[str, ...]) -> Array:
    return np.array([balls.count(colour) for colour in COLOURS])


class _Past:
    """What the events so far give away, by seat at the table."""

    def __init__(self, view: HappyView) -> None:
        self.odds = np.full((view.players, len(COLOURS), 1), 1 / len(COLOURS))
        #: The cards that it played, and those that its cat discarded.
        self.spent: list[list[int]] = [[] for _ in range(view.players)]
        self.rejected: list[list[int]] = [[] for _ in range(view.players)]
        self.saved, self.last_pick, self.last_discard = ([0] * view.players for _ in range(3))
        self.last_table = 0
        self.cats = [False] * view.players
        self.shuffled = NUMBERS
        held = [HAND] * view.players
        table = by_colour(())
        for event in view.events:
            if type(event) is Rolled:
                table = by_colour(())
            elif type(event) is LaidOut:
                table = by_colour(event.balls)
            elif type(event) is Took and not event.blind:
                odds, taken = np.roll(self.odds, -event.seat, axis=0), by_colour(event.balls)
                self.odds[event.seat] = odds_after_take(odds, table[:, None], taken[:, None])
                table = table - taken
            elif type(event) is Drew:
                held[event.seat] += event.count > 0
                self.cats[event.seat] = False
            elif type(event) is Discarded:
                self.rejected[event.seat].append(event.number)
                self.last_discard[event.seat] = event.number
            elif type(event) is Reshuffled:
                self.shuffled = event.numbers
            elif type(event) is Dealt:  # again, when a player leaves
                self.shuffled, self.cats = NUMBERS, [False] * view.players
            elif type(event) is Revealed:
                self.last_table = table.sum()
                for seat, pick in enumerate(event.picks):
                    self.last_pick[seat] = card = move_number(pick)
                    self.cats[seat] = card == CAT
                    self.spent[seat].append(card)
                    self.saved[seat] += card == CAT and held[seat] > 0
                    held[seat] -= card != CAT


class Guesser:
    """The seats that are still playing are numbered from 0, clockwise from the view's own."""

    def __init__(self, view: HappyView) -> None:
        assert view.seat is not None and view.roller is not None and view.colour and view.die
        first = view.seats.index(view.seat)
        seats = [*view.seats[first:], *view.seats[:first]]
        past = _Past(view)

        def column(values: Any) -> Array:
            return np.array(values)[..., None]

        def by_seat(values: Any) -> Array:
            return column([values[seat] for seat in seats])

        def by_size(cards: list[list[int]]) -> Array:
            return by_seat([of_size(view.rules, np.array(each, int)).sum(axis=1) for each in cards])

        self._sizes = by_seat(view.hand_sizes)
        # Until they are guessed, the rivals' cards are in the pile.
        self._game = Games(
            view.rules,
            roller=seats.index(view.roller),
            hands=column([bits(view.hand), *[0] * len(seats[1:])]),
            colours=column([COLOURS.index(view.colour)] * len(seats)),
            balls=by_seat([[won[colour] for colour in COLOURS] for won in view.balls]),
            odds=past.odds[seats],
            spent=by_size(past.spent),
            rejected=by_size(past.rejected),
            saved=by_seat(past.saved),
            last_pick=by_seat(past.last_pick),
            last_discard=by_seat(past.last_discard),
            bag=column([view.bag[colour] for colour in COLOURS]),
            table=column(by_colour(view.table)),
            pile=column(bits(view.unseen)),
            discards=column(bits(view.discards)),
            shuffled=column(bits(past.shuffled)),
            mouse=column(seats.index(view.mouse) if view.mouse in seats else NOBODY),
            last_table=column(past.last_table),
            die=column(DIE.index(view.die)),
            tiles=column([view.tiles.count(kind) for kind in TILES]),
            played=by_seat([*map(move_number, view.picks or [None] * view.players)]),
            cats=by_seat(past.cats),
            drawn=column(bits(view.drawn)),
        )

    def games(self, copies: int, luck: Luck) -> Games:
        """Games that agree with the view, each with its own guess at the rivals' secrets."""
        return self._game[np.zeros(copies, int)].guessed_by(0, self._sizes, luck)
