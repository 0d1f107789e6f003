"""Rates the moves of Cat Ass Trophy, by playing on to my next turn against guessed hands."""

import random
from dataclasses import replace

import numpy as np

from p2pcats.bots.builtin.lookahead import on_one_thread, ratings, refined
from p2pcats.bots.builtin.network import Array, Network, trained, utility, weights_file
from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.bots.builtin.trophy.features import TrophyTurn
from p2pcats.bots.builtin.trophy.model import ALL, Rounds, count, move_bits, one_by_one, score
from p2pcats.games.trophy import Swap, TrophyView
from p2pcats.games.trophy.cards import HAND


@on_one_thread
def rate_moves(view: TrophyView, rng: random.Random, budget: Budget) -> list[Rating]:
    start = Rounds.of(view)
    network = trained(__package__, weights_file(start.players))
    moves = np.array([move_bits(move) for move in view.legal_moves], np.uint64)
    purrfect = [isinstance(move, Swap) and move.declare for move in view.legal_moves]
    # When nobody moves after me, only my own score matters. A Purrfect Hand wins a tie.
    if view.turns_left == 1 or any(purrfect):
        points = -score(start.hands[0] ^ moves)
        return ratings(view.legal_moves, np.column_stack([points, purrfect]))
    generator = np.random.default_rng(rng.getrandbits(64))

    def try_moves(tried: Array, samples: int) -> Array:
        # Every move meets the same hidden cards, so few samples tell them apart.
        rounds = guessed(start, samples, generator)[np.tile(np.arange(samples), len(tried))]
        values = _next_turn(rounds.after(moves[tried].repeat(samples)), network)
        means: Array = values.reshape(len(tried), samples, 2).mean(axis=1)
        return means

    values = TrophyTurn(start).values(network, moves[:, None])[:, 0]
    after = start[np.zeros(len(moves), int)].after(moves)
    values = refined(values, after.turns_left >= start.players, try_moves, budget)
    return ratings(view.legal_moves, values)


def guessed(start: Rounds, samples: int, generator: np.random.Generator) -> Rounds:
    """Copies of a round, with the rivals' hands filled up from the cards that I have not seen."""
    rounds = start[np.zeros(samples, int)]
    unseen = ALL & ~(start.seen | start.hands[0])
    cards = one_by_one(unseen, int(count(unseen)[0]))
    pile = generator.permuted(cards.repeat(samples, axis=1), axis=0)
    hands = rounds.hands.copy()
    for hand in hands[1:]:
        hidden = HAND - count(hand)[0]
        hand |= pile[:hidden].sum(axis=0)
        pile = pile[hidden:]
    return replace(rounds, hands=hands)


def _next_turn(rounds: Rounds, network: Network) -> Array:
    """My value once the rivals have made their best moves. I am the last seat of `rounds`."""
    values, live = np.zeros((len(rounds.pool), 2), np.float32), np.arange(len(rounds.pool))
    for me in reversed(range(rounds.players)):
        if len(ended := rounds.over.nonzero()[0]):
            values[live[ended]] = rounds[ended].outcome()[me]
            going = (~rounds.over).nonzero()[0]
            rounds, live = rounds[going], live[going]
        if not len(live):
            break
        moves, found = TrophyTurn(rounds).choices(network)
        best = utility(found).argmax(axis=0), np.arange(len(live))
        values[live] = found[best]
        rounds = rounds.after(moves[best])
    return values
