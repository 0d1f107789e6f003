"""How the built-in bots play a game that has no strategy of its own. It needs only the rules."""

import random
from itertools import takewhile
from typing import Any

from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.games import Match, Move, View

#: A playout that has not ended after this many moves counts as lost.
_LONGEST = 10_000


def greedy(view: View[Any]) -> Move:
    """A move that wins at once in one sampled game, or else the first."""
    sample = view.sample(random.Random(0))

    def wins(move: Move) -> bool:
        match = sample.copy()
        match.push(move)
        return view.seat in match.winners

    return max(view.legal_moves, key=wins)


def beginner(view: View[Any], rng: random.Random) -> Move:
    return rng.choice(view.legal_moves)


def rate_moves(view: View[Any], rng: random.Random, budget: Budget) -> list[Rating]:
    """Rate each move by the percentage of random playouts that it wins."""
    wins = dict.fromkeys([greedy(view), *view.legal_moves], 0.0)
    samples = 0
    while samples < budget.samples:
        # Every move meets the same hidden cards and the same luck, so few samples tell them apart.
        sample, luck = view.sample(rng), rng.random()
        in_time = takewhile(lambda _: budget.seconds_left() > 0, wins)
        results = [_playout(sample, move, random.Random(luck)) for move in in_time]
        if len(results) < len(wins):
            break
        samples += 1
        for move, winners in zip(wins, results, strict=True):
            wins[move] += 1 / len(winners) if view.seat in winners else 0
    ranked = sorted(wins, key=wins.__getitem__, reverse=True)
    return [Rating(move, 100 * wins[move] / max(samples, 1), move == ranked[0]) for move in ranked]


def _playout(sample: Match, move: Move, rng: random.Random) -> tuple[int, ...]:
    """The winners, if `move` is followed by random ones."""
    match = sample.copy(rng)
    match.push(move)
    for _ in range(_LONGEST):
        if match.over:
            break
        match.push(rng.choice(match.legal_moves))
    return match.winners
