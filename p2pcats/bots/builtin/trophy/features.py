"""What the network is told about a turn of Cat Ass Trophy. It reads only what the mover can see."""

import numpy as np

from p2pcats.bots.builtin.network import Array, Features, Network, stacked, utility
from p2pcats.bots.builtin.trophy.model import (
    ALL,
    COLOUR_LINES,
    NUMBER_LINES,
    SET,
    Rounds,
    by_line,
    cost,
    count,
    one_by_one,
    same_colour,
    same_numbers,
)
from p2pcats.bots.builtin.trophy.tallies import cheapest, dearest_single
from p2pcats.games.trophy.cards import HAND, pool_size

#: A knock helps the rivals a little, so players who see that could swap for ever. After this many
#: turns in a round, each further one takes this value from a swap, and later ten times as much.
_PATIENT_TURNS, _MOST_TURNS = 9, 15
_IMPATIENCE = np.array([0.1, 0.01], np.float32)


class TrophyTurn:
    """Values the first seat's moves. Arrays of moves have a row for each move of a game."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds = rounds
        self._hand = rounds.hands[0]
        self._reach = self._hand | rounds.pool  # the same after any swap
        self._unseen = ALL & ~(rounds.seen | self._hand)
        self._known = known = rounds.hands[1:] & rounds.seen
        self._all_known = np.bitwise_or.reduce(known)
        self._knocks = rounds.knocks.sum(axis=0)
        self._last = rounds.turns_left <= rounds.players
        self._promise = [
            2 * by_line(self._reach, lines).clip(max=SET + 1)
            + 3 * (by_line(self._reach, lines) >= SET)
            - by_line(self._all_known, lines)
            for lines in (COLOUR_LINES, NUMBER_LINES)
        ]
        # What each rival seems to collect: its two likeliest colours, then numbers.
        self._gave = rounds.gave[1:] & ~known
        self._wanted = _best_lines(
            [
                4 * by_line(known, lines)
                + by_line(known & rounds.last_moves[1:], lines)
                - 2 * by_line(self._gave, lines)
                + 2
                for lines in (COLOUR_LINES, NUMBER_LINES)
            ]
        )
        self._wanted *= count(self._wanted & known) > 0
        self._shared = self._shared_features()

    def every_move(self) -> Array:
        gives, takes = self._gives(), self._takes()
        swaps = (gives[:, None] | takes).reshape(-1, len(self._hand))
        return np.concatenate([np.zeros_like(swaps[:1]), swaps])

    def choices(self, network: Network) -> tuple[Array, Array]:
        """The promising moves and their values, for a third of the work of valuing every move.

        It finds the two best cards to take for my least useful one, then tries every card for them.
        """
        gives, takes = self._gives(), self._takes()
        games = np.arange(len(self._hand))
        gives = np.take_along_axis(gives, self._usefulness(gives).argsort(axis=0), axis=0)
        first = np.concatenate([np.zeros_like(takes[:1]), gives[0] | takes])
        values = self.values(network, first)
        wanted = takes[utility(values[1:]).argsort(axis=0)[-2:], games]
        second = np.concatenate([gives[1:] | wanted[1], gives[1:5] | wanted[0]])
        more = self.values(network, second)
        return np.concatenate([first, second]), np.concatenate([values, more])

    def values(self, network: Network, moves: Array) -> Array:
        values = network(self.features(moves)).reshape(*moves.shape, 2)
        turns = self.rounds.turns_taken[0] * ~self._last
        delay = (turns - _PATIENT_TURNS).clip(min=0) + 9 * (turns - _MOST_TURNS).clip(min=0)
        if delay.any():
            values -= (delay * (moves > 0))[..., None] * _IMPATIENCE
        return values

    def _gives(self) -> Array:
        return one_by_one(self._hand, HAND)

    def _takes(self) -> Array:
        return one_by_one(self.rounds.pool, pool_size(self.rounds.players))

    def _usefulness(self, cards: Array) -> Array:
        of_number = count(self._hand & same_numbers(cards))
        of_colour = count(self._hand & same_colour(cards))
        result: Array = np.maximum(of_number, of_colour) ** 2 - cost(cards) / of_number
        return result

    def _shared_features(self) -> Array:
        rounds, known, wanted = self.rounds, self._known, self._wanted
        held = count(wanted & known)
        leads = (rounds.totals[1:] - rounds.totals[0]) / np.sqrt(1 + rounds.later)
        rows = [
            1,
            rounds.players,
            rounds.later == 0,
            1 / (1 + rounds.later),
            leads.min(axis=0).clip(-20, 20),
            leads.min(axis=0).clip(-3, 3),
            leads.mean(axis=0).clip(-20, 20),
            rounds.turns_taken[0].clip(max=3),
            rounds.turns_taken[0].clip(max=10),
            (rounds.turns_taken[1:] < rounds.turns_taken[0] + 1).sum(axis=0),
            rounds.turns_left * self._last,
            rounds.turns_left == 1,
            self._knocks == 1,
            rounds.knocks[0] > 0,
            rounds.knocks[1] > 0,
            by_line(self._reach, NUMBER_LINES),
            by_line(known[0], NUMBER_LINES),
            by_line(self._gave[0], NUMBER_LINES),
            held[:, 0],
            held.max(axis=1),
            held.sum(axis=1),
            count(wanted[:, 0] & self._gave[0]),
            count(wanted[:, 0] & self._unseen),
            count(wanted[:, 0] & self._reach),
            cost(wanted[2:, 0]),
            cost(known[0] & ~wanted[::2, 0]),
            count(known[0] & wanted[0, 0] & wanted[2, 0]),
        ]
        last = rounds.last_moves[1:]
        by_rival = np.array(
            [
                count(known),
                cost(known),
                (last == 0) & (rounds.turns_taken[1:] > 0),
                cost(last & known),
                cost(last & ~known),
                count(self._gave & (wanted[0] | wanted[2])),
            ]
        )
        return stacked([*rows, by_rival[:, 0], by_rival.mean(axis=1)], self._hand.shape)

    def features(self, moves: Array) -> Features:
        """Each move by the hand and the pool that it leaves."""
        rounds, known, wanted = self.rounds, self._known[0], self._wanted
        hand, pool = self._hand ^ moves, rounds.pool ^ moves
        given = moves & pool
        numbers = by_line(hand, NUMBER_LINES)
        # My two likeliest colours for a set, then numbers.
        lines = _best_lines(
            [
                4 * by_line(hand, COLOUR_LINES) + self._promise[0][:, None],
                4 * numbers + self._promise[1][:, None],
            ]
        )
        held, spare, rest = count(hand & lines), count(pool & lines), hand & ~lines
        whole = held >= SET
        loose = hand & ~np.bitwise_or.reduce(lines * whole)
        score = cost(loose)
        purrfect = whole[0] & whole[2]
        knocking = moves == 0
        knocks = self._knocks + knocking
        final = self._last | (knocks >= 2) | purrfect
        crossing, both = lines[0] & lines[2], lines[0] | lines[2]
        theirs = wanted[:, :1]
        their_spare = count(pool & theirs)
        others = np.bitwise_or.reduce(wanted[::2, 1:], axis=1)[:, None]
        given_lines = np.array([same_colour(given), same_numbers(given)])
        rows = [
            knocking,
            knocks == 1,
            final,
            purrfect,
            score,
            score * final,
            score * (knocks == 1),
            numbers,
            numbers > 0,
            dearest_single(loose),
            count(pool & same_numbers(loose)),
            count(pool & (NUMBER_LINES[0] | NUMBER_LINES[1])),
            # My lines.
            held,
            held >= SET - 1,
            whole[::2],
            spare,
            held + spare >= SET,
            count(self._unseen & lines),
            count(self._all_known & lines),
            count(self._gave[0] & lines[::2]),
            count(hand & (rounds.seen | moves) & lines[::2]),
            cheapest(rest),
            cheapest(self._reach & ~lines),
            cost(rest),
            dearest_single(rest[::2]),
            count(pool & ~lines[::2] & same_numbers(rest[::2])),
            cost(lines[2:]),
            # The way to a Purrfect Hand.
            count(hand & both),
            count(crossing & hand),
            count(crossing & pool),
            count(crossing & self._unseen),
            # What the rivals can take.
            their_spare,
            their_spare > 0,
            count(pool & same_numbers(known)),
            count(pool & theirs[0] & theirs[2]),
            count(pool & others),
            cost(given),
            count(given_lines & known),
            count(given_lines & self._all_known),
            count(given_lines & self._gave[0]),
            count(given_lines & pool),
            count(given_lines & self._unseen),
            np.maximum.reduce(by_line(pool, COLOUR_LINES)),
        ]
        games = np.tile(np.arange(len(self._hand)), len(moves))
        return Features(self._shared, stacked(rows, moves.shape), games)


def _best_lines(promise: list[Array]) -> Array:
    """The two most promising colours, then numbers, given how promising each line is."""
    best = []
    for each, lines in zip(promise, (COLOUR_LINES, NUMBER_LINES), strict=True):
        # With its index in the low bits, the highest promise names its line.
        places = np.arange(len(lines), dtype=np.int16).reshape(-1, *[1] * (each.ndim - 1))
        keys = (each.astype(np.int16) + 64) * 8 + places
        first = keys.max(axis=0)
        second = (keys * (keys != first)).max(axis=0)
        best += [lines.take(first & 7), lines.take(second & 7)]
    return np.array(best)
