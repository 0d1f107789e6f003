"""Rates the moves of Happy Cats: picks by looking ahead, and the rest at first sight.

Any fixed way of picking loses heavily to a rival who knows it. So a second network, the *policy*,
gives each pick a share, and looking ahead only shifts those shares.
"""

import random

import numpy as np

from p2pcats.bots.builtin.happy.features import HappyTurn
from p2pcats.bots.builtin.happy.guess import Guesser, by_colour, move_number
from p2pcats.bots.builtin.happy.model import DISCARD, PICK, START, TILE, Games, Luck, luck_for
from p2pcats.bots.builtin.lookahead import on_one_thread, ratings, refined
from p2pcats.bots.builtin.network import (
    POINTS,
    Array,
    Network,
    sampled,
    softmax,
    trained,
    utility,
    weights_file,
)
from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.games.happy import HappyView, Take

#: How far a pick's logit moves for each unit of its utility.
#: More wins more against a rival who picks as the policy does, and is easier to predict.
_SHIFT = 8
#: Most rivals mix their picks less than the policy does, whose own temperature is 1.
_RIVAL_TEMPERATURE = 0.5


@on_one_thread
def rate_moves(view: HappyView, rng: random.Random, budget: Budget) -> list[Rating]:
    moves, guesser = view.legal_moves, Guesser(view)
    game = guesser.games(1, lambda: np.zeros(1))
    if takes := [move for move in moves if isinstance(move, Take)]:
        values = np.zeros((len(takes), 2))
        values[:, POINTS] = [by_colour(take.balls) @ game.ball_worth(0)[:, 0] for take in takes]
        return ratings(takes, values)

    network = trained(__package__, weights_file(game.players))
    question = DISCARD if view.drawn else TILE if view.tiles else PICK
    numbers = np.array([move_number(move) for move in moves])
    features = HappyTurn(game, question, 0).features(numbers, np.zeros_like(numbers))
    values = network(features)
    if question != PICK:
        return ratings(moves, values)
    policy = trained(__package__, weights_file(game.players, "policy"))
    generator = np.random.default_rng(rng.getrandbits(64))

    def try_moves(tried: Array, samples: int) -> Array:
        luck = luck_for(samples, generator)
        games = guesser.games(samples, luck)
        theirs = [_pick(games, seat, policy, luck) for seat in range(1, games.players)]
        return try_picks(games, numbers[tried], np.array(theirs), network, luck)

    better = refined(values, np.ones(len(moves), bool), try_moves, budget, trust=1)
    logits = policy(features)[:, 0] + _SHIFT * utility(better)
    return ratings(moves, better, softmax(logits, 1))


def _pick(games: Games, seat: int, policy: Network, luck: Luck) -> Array:
    moves, logits = HappyTurn(games, PICK, seat).choices(policy)
    rows = sampled(softmax(logits[..., 0], _RIVAL_TEMPERATURE), luck())
    picks: Array = moves[rows, np.arange(len(games))]
    return picks


def try_picks(games: Games, mine: Array, rivals: Array, network: Network, luck: Luck) -> Array:
    """For each of the first seat's picks, its mean value when the round is over."""
    # Every pick meets the same hidden cards and the same luck, so few samples tell them apart.
    samples = np.tile(np.arange(len(games)), len(mine))
    picks: list[Array] = [mine.repeat(len(games)), *rivals[:, samples]]

    def choose(games: Games, question: int, seat: int, asked: Array) -> Array:
        if question == PICK or not len(asked):
            return picks[seat].take(asked)
        moves, values = HappyTurn(games[asked], question, seat).choices(network)
        best: Array = moves[utility(values).argmax(axis=0), np.arange(len(asked))]
        return best

    games = games[samples]
    games.play_round(choose, lambda: luck()[samples])
    turn = HappyTurn(games, START, 0)
    values = turn.choices(network)[1][0]
    values[:, POINTS] += turn.lead
    values = np.where(games.over[:, None], games.outcome()[0], values)
    means: Array = values.reshape(len(mine), -1, 2).mean(axis=1)
    return means
