"""Self-play at Cat Ass Trophy, one round to a game."""

from typing import NamedTuple

import numpy as np

from p2pcats.bots.builtin.network import Array, Network, sampled, softmax, utility
from p2pcats.bots.builtin.trophy.features import TrophyTurn
from p2pcats.bots.builtin.trophy.model import ALL, Rounds, one_by_one, score
from p2pcats.games.trophy import DECK
from p2pcats.games.trophy.cards import HAND, pool_size
from scripts.train.examples import Examples, Networks, as_rows, exploring

#: The share of games in which some seats play as `greedy` does.
_WITH_GREEDY = 0.12
_LAMBDA = np.float32(0.6)


class _Step(NamedTuple):
    """One seat's moves in some games."""

    seat: int
    games: Array
    features: Array
    #: The values of those moves, and of the best ones.
    chosen: Array
    best: Array


def deal(players: int, games: int, rng: np.random.Generator) -> Rounds:
    """Rounds from anywhere in a game, with made-up scores for the earlier ones."""
    deck = rng.permuted(one_by_one(np.full(games, ALL), len(DECK)), axis=0)
    hands = deck[: players * HAND].reshape(players, HAND, games).sum(axis=1)
    pool = deck[-pool_size(players) :].sum(axis=0)
    earlier = rng.integers(players, size=games)
    totals = (rng.normal(0, 4.5, hands.shape) * np.sqrt(earlier)).round().astype(np.int32)
    no_cards, zeros = np.zeros_like(hands), np.zeros_like(totals)
    # A few short rounds teach it the turn limit.
    limit = np.where(rng.random(games) < 0.02, rng.integers(1, 16, games), 16 * players)
    later = players - 1 - earlier + 3 * (rng.random(games) < 0.05)
    return Rounds(hands, pool, pool, no_cards, no_cards, zeros, zeros, limit, totals, later)


class SelfPlay(NamedTuple):
    """A batch is this many whole rounds."""

    players: int
    games: int
    rng: np.random.Generator

    def play(self, networks: Networks, temperature: float) -> Examples:
        return _play(networks["values"], self.players, self.games, temperature, self.rng)


def _play(
    network: Network, players: int, games: int, temperature: float, rng: np.random.Generator
) -> Examples:
    rounds, live = deal(players, games, rng), np.arange(games)
    greedy = (rng.random(games) < _WITH_GREEDY) & (
        np.arange(players)[:, None] != rng.integers(players, size=games)
    )
    steps, outcomes, seat = [], np.zeros((players, games, 2), np.float32), 0
    while len(live):
        moves = np.zeros_like(rounds.pool)
        if len(naive := greedy[seat, live].nonzero()[0]):
            moves[naive] = _greedy(rounds[naive])
        if len(own := (~greedy[seat, live]).nonzero()[0]):
            turn, each = TrophyTurn(rounds[own]), np.arange(len(own))
            choices, values = turn.choices(network)
            utilities = utility(values)
            shares = exploring(softmax(utilities, temperature), utilities > -np.inf)
            rows = sampled(shares, rng.random(len(own)))
            moves[own], chosen = choices[rows, each], values[rows, each]
            if len(odd := (rng.random(len(own)) < 0.01).nonzero()[0]):  # beyond the promising ones
                every = turn.every_move()
                moves[own[odd]] = every[rng.integers(len(every), size=len(odd)), odd]
            features = turn.features(moves[own][None])
            chosen[odd] = network(features)[odd]
            best = values[utilities.argmax(axis=0), each]
            steps.append(_Step(seat, live[own], as_rows(features), chosen, best))
        rounds, seat = rounds.after(moves), (seat + 1) % players
        if len(ended := rounds.over.nonzero()[0]):
            outcomes[:, live[ended]] = np.roll(rounds[ended].outcome(), seat, axis=0)
            going = (~rounds.over).nonzero()[0]
            rounds, live = rounds[going], live[going]
    return _examples(steps, outcomes)


def _examples(steps: list[_Step], outcomes: Array) -> Examples:
    """What each move turned out to be worth, by TD(lambda), given each seat's outcomes."""
    outcomes, targets = outcomes.copy(), []
    for step in reversed(steps):
        targets.append(outcomes[step.seat, step.games])
        # Only the surprise is passed back, so exploring does not count against earlier moves.
        outcomes[step.seat, step.games] = step.best + _LAMBDA * (targets[-1] - step.chosen)
    features = np.concatenate([step.features for step in reversed(steps)])
    return Examples(features, np.concatenate(targets))


def _greedy(rounds: Rounds) -> Array:
    moves = TrophyTurn(rounds).every_move()
    return moves[score(rounds.hands[0] ^ moves).argmin(axis=0), np.arange(moves.shape[1])]
