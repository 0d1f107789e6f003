"""How the networks play a round of the model's games, for looking ahead and for training."""

import numpy as np

from p2pcats.bots.builtin.happy.features import HappyTurn
from p2pcats.bots.builtin.happy.model import PICK, START, Games, Luck, highest
from p2pcats.bots.builtin.network import POINTS, Array, Network, sampled, softmax, utility

#: How often a rival is expected to mix its picks as the policy does.
_MIXING = 0.35


def mixed_picks(turn: HappyTurn, policy: Network, luck: Luck) -> Array:
    moves, logits = turn.choices(policy)
    picks: Array = moves[sampled(softmax(logits[..., 0], 1), luck()), np.arange(len(turn.games))]
    return picks


def best_moves(turn: HappyTurn, network: Network) -> Array:
    moves, values = turn.choices(network)
    best: Array = moves[utility(values).argmax(axis=0), np.arange(len(turn.games))]
    return best


def expected_picks(games: Games, seat: int, network: Network, policy: Network, luck: Luck) -> Array:
    """A guess at a rival's pick in each game.

    Most rivals pick what looks best at first sight. That is also the best answer to the policy, so
    expecting it guards against a rival who knows the policy.
    """
    turn = HappyTurn(games, PICK, seat)
    picks = np.where(luck() < _MIXING, mixed_picks(turn, policy, luck), best_moves(turn, network))
    expected: Array = np.where(games.never_saves[seat], highest(games.hands[seat]), picks)
    return expected


def values_between_rounds(games: Games, network: Network) -> Array:
    """The first seat's value of each game, with the lead that it already has."""
    turn = HappyTurn(games, START, 0)
    values = turn.choices(network)[1][0]
    values[:, POINTS] += turn.lead
    final: Array = np.where(games.over[:, None], games.outcome()[0], values)
    return final


def try_picks(games: Games, mine: Array, rivals: Array, network: Network, luck: Luck) -> Array:
    """For each of the first seat's picks, its mean value when the round is over."""
    # Every pick meets the same hidden cards and the same luck, so few samples tell them apart.
    samples = np.tile(np.arange(len(games)), len(mine))
    picks: list[Array] = [mine.repeat(len(games)), *rivals[:, samples]]

    def choose(games: Games, question: int, seat: int, asked: Array) -> Array:
        if question == PICK or not len(asked):
            return picks[seat].take(asked)
        return best_moves(HappyTurn(games[asked], question, seat), network)

    games = games[samples]
    games.play_round(choose, lambda: luck()[samples])
    means: Array = values_between_rounds(games, network).reshape(len(mine), -1, 2).mean(axis=1)
    return means
