"""Self-play at Happy Cats, a round at a time.

The first seat learns. It tries every pick against the same rival picks and the same luck, and
each is judged by the network's value of the next round.
"""

from dataclasses import replace

import numpy as np

from p2pcats.bots.builtin.happy.features import NO_MOVE, HappyTurn
from p2pcats.bots.builtin.happy.model import (
    DISCARD,
    FIRST_TILE,
    NOBODY,
    PICK,
    QUESTION,
    SIZES,
    START,
    Games,
    any_card,
    bits,
    highest,
    luck_for,
)
from p2pcats.bots.builtin.happy.playout import best_moves, mixed_picks, values_between_rounds
from p2pcats.bots.builtin.network import POINTS, Array, Network, sampled, softmax, utility
from p2pcats.games.happy import COLOURS
from p2pcats.games.happy.box import BAG, COLOUR_CARDS, HAND, NUMBERS, TILES
from p2pcats.games.happy.rules import HappyRules
from scripts.train.examples import Examples, Networks, Picks, as_rows, exploring

#: Games begin in each of this many first rounds, so that every later batch has all their stages.
STAGGER = 40
#: The share of games in which the rivals play as `greedy` does.
_WITH_GREEDY = 0.04
_GREEDY_TILES = np.array([TILES.index(kind) for kind in ("key", "ball", "card")])


def deal(rules: HappyRules, players: int, games: int, rng: np.random.Generator) -> Games:
    def zeros(*shape: int) -> Array:
        return np.zeros((*shape, games), np.int64)

    everything, hands = zeros() + bits(NUMBERS), zeros(players)
    for hand in [*hands] * HAND:
        hand |= any_card(everything ^ hands.sum(axis=0), rng.random(games))
    colours = rng.permuted(zeros(1) + np.arange(len(COLOUR_CARDS))[:, None] // 2, axis=0)
    return Games(
        rules,
        roller=0,
        hands=hands,
        colours=colours[:players],
        balls=zeros(players, len(COLOURS)),
        odds=zeros(players, len(COLOURS)) + 1 / len(COLOURS),
        spent=zeros(players, len(SIZES)),
        rejected=zeros(players, len(SIZES)),
        saved=zeros(players),
        last_pick=zeros(players),
        last_discard=zeros(players),
        bag=zeros(len(COLOURS)) + len(BAG) // len(COLOURS),
        table=zeros(len(COLOURS)),
        pile=everything ^ hands.sum(axis=0),
        discards=zeros(),
        shuffled=everything,
        mouse=zeros() + NOBODY,
        last_table=zeros(),
        die=zeros(),
        tiles=zeros(len(TILES)),
        played=zeros(players),
        cats=zeros(players) > 0,
        drawn=zeros(),
    )


def some_rules(rng: np.random.Generator) -> HappyRules:
    """Now and then house rules, so that no card's number stands in for its balls."""
    if rng.random() < 0.92:
        return HappyRules()
    bands = rng.integers(1, 6, size=5).repeat(len(NUMBERS) // 5)
    return replace(HappyRules(), balls=(0, *bands.tolist()))


class SelfPlay:
    """A batch is one round of each of many games. A game that ends is dealt again."""

    def __init__(self, players: int, games: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._luck = luck_for(games, rng)
        self._games = deal(HappyRules(), players, games, rng)
        self._greedy = self._luck() < _WITH_GREEDY
        self._rounds = 0

    def play(self, networks: Networks, temperature: float) -> Examples:
        games = replace(self._games, rules=some_rules(self._rng))
        each = np.arange(len(games))
        start = HappyTurn(games, START, 0)
        start_features = as_rows(start.features(0 * each, each))
        games.roll(self._luck)

        turn = HappyTurn(games, PICK, 0)
        moves = turn.every_move()
        moves[1:, games.die == QUESTION] = NO_MOVE  # nobody picks, so one try is enough
        legal = moves != NO_MOVE
        game = legal.nonzero()[1]
        features = turn.features(moves[legal], game)
        logits = np.full(legal.shape, -np.inf, np.float32)
        logits[legal] = networks["policy"](features)[:, 0]
        shares, inputs = softmax(logits, 1), as_rows(features)
        tries, values, examples = self._try(games, game, moves[legal], networks, temperature)

        # From a cell of `legal` to its try.
        places = legal.cumsum().reshape(legal.shape) - 1
        expected = (shares[..., None] * values[places]).sum(axis=0)
        examples.append(_example(start_features, expected, start.lead))
        # All the picks of some games, which show their differences better than some picks of all.
        some = ((games.die != QUESTION) & (self._luck() < 0.5))[game].nonzero()[0]
        examples.append(_example(inputs[some], values[some], turn.lead[game[some]]))
        self._go_on(tries[places[sampled(exploring(shares, legal), self._luck()), each]])
        return Examples(
            np.concatenate([example.features for example in examples]),
            np.concatenate([example.values for example in examples]),
            Picks(inputs, game, utility(values)),
        )

    def _try(
        self, games: Games, game: Array, mine: Array, networks: Networks, temperature: float
    ) -> tuple[Games, Array, list[Examples]]:
        """Play the round once for each of my picks, in the game with that index.

        Return the games after it, their values, and examples of my discards and tiles.
        """
        network, picks, made = networks["values"], [mine], []
        for seat in range(1, games.players):
            mixed = mixed_picks(HappyTurn(games, PICK, seat), networks["policy"], self._luck)
            picks.append(np.where(self._greedy, _greedy(games, PICK, seat), mixed)[game])

        def choose(tries: Games, question: int, seat: int, asked: Array) -> Array:
            if question == PICK or not len(asked):
                return picks[seat][asked]
            turn = HappyTurn(tries[asked], question, seat)
            if seat > 0:
                greedy = _greedy(turn.games, question, seat)
                return np.where(self._greedy[game[asked]], greedy, best_moves(turn, network))
            moves, losses = self._explore(turn, network, temperature)
            inputs = as_rows(turn.features(moves, np.arange(len(asked))))
            made.append((asked, inputs, turn.lead, losses))
            return moves

        tries, examples = games[game], []
        tries.play_round(choose, lambda: self._luck()[game])
        values = values_between_rounds(tries, network)
        for asked, inputs, lead, losses in made:
            examples.append(_example(inputs, values[asked], lead))
            values[asked] += losses  # so that exploring does not count against the pick
        return tries, values, examples

    def _explore(
        self, turn: HappyTurn, network: Network, temperature: float
    ) -> tuple[Array, Array]:
        """A move to try in each game, and how much worse it looks than the best."""
        moves, values = turn.choices(network)
        each, utilities = np.arange(len(turn.games)), utility(values)
        shares = exploring(softmax(utilities, temperature), moves != NO_MOVE)
        rows = sampled(shares, self._rng.random(len(each)))
        return moves[rows, each], values[utilities.argmax(axis=0), each] - values[rows, each]

    def _go_on(self, games: Games) -> None:
        again = (games.over | (np.arange(len(games)) % STAGGER == self._rounds)).nonzero()[0]
        for name, fresh in deal(games.rules, games.players, len(again), self._rng).arrays.items():
            games.arrays[name][..., again] = fresh
        self._games = games
        self._rounds += 1


def _example(features: Array, values: Array, lead: Array) -> Examples:
    """The network's values leave out the lead that a seat already has."""
    values = values.astype(np.float32)
    values[:, POINTS] -= lead
    return Examples(features, values)


def _greedy(games: Games, question: int, seat: int) -> Array:
    if question == PICK:
        return highest(games.hands[seat])
    if question == DISCARD:
        return highest(games.drawn & -games.drawn)
    return FIRST_TILE + _GREEDY_TILES[(games.tiles[_GREEDY_TILES] > 0).argmax(axis=0)]
