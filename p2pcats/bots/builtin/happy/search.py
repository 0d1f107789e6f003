"""Rates the moves of Happy Cats: picks by looking ahead, and the rest at first sight.

Any fixed way of picking loses heavily to a rival who knows it. So a second network, the *policy*,
gives each pick a share, and looking ahead only shifts those shares.
"""

import random

import numpy as np

from p2pcats.bots.builtin.happy.features import HappyTurn
from p2pcats.bots.builtin.happy.guess import Guesser, by_colour, move_number
from p2pcats.bots.builtin.happy.model import DISCARD, PICK, TILE, luck_for
from p2pcats.bots.builtin.happy.playout import expected_picks, try_picks
from p2pcats.bots.builtin.lookahead import on_one_thread, ratings, refined
from p2pcats.bots.builtin.network import POINTS, Array, softmax, trained, utility, weights_file
from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.games.happy import HappyView, Take

#: How far a pick's logit moves for each unit of its utility.
#: More wins more against a rival who picks as expected, and is easier to predict.
_SHIFT = 4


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
        rivals = range(1, games.players)
        theirs = [expected_picks(games, seat, network, policy, luck) for seat in rivals]
        return try_picks(games, numbers[tried], np.array(theirs), network, luck)

    better = refined(values, np.ones(len(moves), bool), try_moves, budget, trust=1)
    logits = policy(features)[:, 0] + _SHIFT * utility(better)
    return ratings(moves, better, softmax(logits, 1))
