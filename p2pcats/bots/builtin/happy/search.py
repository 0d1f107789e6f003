"""Rates the moves of Happy Cats: picks by looking ahead, and the rest at first sight."""

import random

import numpy as np

from p2pcats.bots.builtin.happy.bidding import REAL_HANDS, TEMPERATURE, equilibrium
from p2pcats.bots.builtin.happy.features import PICK_TEMPERATURE, HappyTurn
from p2pcats.bots.builtin.happy.guess import Guesser, by_colour, move_number
from p2pcats.bots.builtin.happy.model import DISCARD, PICK, START, TILE, Games, Luck, luck_for
from p2pcats.bots.builtin.lookahead import on_one_thread, ratings, refined
from p2pcats.bots.builtin.network import (
    POINTS,
    Array,
    Network,
    sampled,
    trained,
    utility,
    weights_file,
)
from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.games.happy import HappyView, Take

#: The hands guessed for each seat.
_HANDS = 96
#: The seconds for each seat that the equilibrium may need. With fewer, it picks at first sight.
_SOLVING_TIME = 0.015
#: The value of one more point, in a close game.
_A_POINT = np.array([1, 0.06], np.float32)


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
    if question == PICK and budget.samples and budget.seconds_left() > _SOLVING_TIME * game.players:
        generator = np.random.default_rng(rng.getrandbits(64))
        return ratings(
            moves, _pick_values(guesser, numbers, network, generator, budget), TEMPERATURE
        )
    values = network(HappyTurn(game, question, 0).features(numbers, np.zeros_like(numbers)))
    return ratings(moves, values, PICK_TEMPERATURE * (question == PICK))


def _pick_values(
    guesser: Guesser, picks: Array, network: Network, generator: np.random.Generator, budget: Budget
) -> Array:
    """The values of my picks, against rivals who pick as they should if they knew my habits."""
    games = guesser.games(_HANDS, luck_for(_HANDS, generator))
    me, *rivals = equilibrium(games, network, luck_for(_HANDS, generator))
    points = me.opinion[(me.picks[:, :1] == picks).argmax(axis=0), :REAL_HANDS].mean(axis=1)

    def try_moves(tried: Array, samples: int) -> Array:
        luck = luck_for(samples, generator)
        hands = np.resize(generator.permutation(_HANDS), samples)
        theirs = [each.picks[sampled(each.shares[:, hands], luck()), hands] for each in rivals]
        return try_picks(games[hands], picks[tried], np.array(theirs), network, luck)

    return refined(points[:, None] * _A_POINT, np.ones(len(picks), bool), try_moves, budget)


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
