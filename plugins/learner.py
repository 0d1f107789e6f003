"""Trains a small policy for Happy Cats with numpy alone, and seats it as a plugin.

    python plugins/learner.py weights.npy
    p2pcats arena happy plugins/learner.py:weights=weights.npy random

The policy is one softmax layer over the PettingZoo environment's observations and actions, so a
model trained there with any library is seated in the same way.
"""

import argparse
import random
from functools import cache
from pathlib import Path

import numpy as np

from p2pcats import Bot, hookimpl
from p2pcats.bots.adapters.arrays import MOVES, action_mask, observe
from p2pcats.games import GAMES

GAME = "happy"
BATCH = 10
DISCOUNT = 0.9
RATE = 0.01


class Learner(Bot):
    """Plays the move that its trained policy likes best."""

    games = (GAME,)

    def __init__(self, weights: Path):
        self.weights = load(weights)

    def choose(self, view):
        legal = np.flatnonzero(action_mask(view))
        return MOVES[GAME][legal[np.argmax(self.weights[legal] @ observe(view))]]


# A bot is made for every game, so the file is read once per process instead.
load = cache(np.load)


def episode(weights, rng):
    """Play `random` once. For each choice, return what is needed to nudge it, and what it won."""
    match, steps, leads = GAMES[GAME].match(2, rng), [], []
    while not match.over:
        moves = match.legal_moves
        if match.turn == 1 or len(moves) == 1:
            match.push(rng.choice(moves))
            continue
        view = match.view(0)
        seen, legal = observe(view), np.flatnonzero(action_mask(view))
        logits = weights[legal] @ seen
        odds = np.exp(logits - logits.max())
        [pick] = rng.choices(range(len(legal)), odds)
        slope = -odds / odds.sum()  # of the pick's log-probability, by logit
        slope[pick] += 1
        steps.append((seen, legal, slope))
        leads.append(view.points - match.view(1).points)
        match.push(MOVES[GAME][legal[pick]])
    leads.append(match.scores[0] - match.scores[1])
    gains = np.diff(leads).astype(float)
    for step in reversed(range(len(gains) - 1)):
        gains[step] += DISCOUNT * gains[step + 1]
    return list(zip(steps, gains, strict=True)), leads[-1]


def train(games, seed):
    """REINFORCE, with a learned linear baseline and RMSprop."""
    rng = random.Random(seed)
    features = len(observe(GAMES[GAME].match(2, rng).view(0)))
    weights, baseline = np.zeros((len(MOVES[GAME]), features)), np.zeros(features)
    gradient, scale, recent = np.zeros_like(weights), np.zeros_like(weights), []
    for played in range(1, games + 1):
        steps, lead = episode(weights, rng)
        for (seen, legal, slope), gain in steps:
            surprise = gain - baseline @ seen
            baseline += 0.001 * surprise * seen
            gradient[legal] += surprise * np.outer(slope, seen)
        if played % BATCH == 0:
            scale = 0.99 * scale + 0.01 * gradient**2
            weights += RATE * gradient / (np.sqrt(scale) + 1)
            gradient[:] = 0
        recent.append(lead)
        if played % 1000 == 0:
            print(f"{played} games: {np.mean(recent):+.1f} points ahead of random")
            recent.clear()
    return weights


@hookimpl
def p2pcats_bots():
    return {"learner": Learner}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the learner against random.")
    parser.add_argument("weights", type=Path, help="the .npy file to write")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    np.save(arguments.weights, train(arguments.games, arguments.seed))
