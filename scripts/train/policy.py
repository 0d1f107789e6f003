"""Learns how often to make each secret pick, by policy gradient.

Picking by value alone goes round in circles, since the best pick depends on how the rivals pick.
Small steps in the shares, with a reward for variety, circle close to an equilibrium, and the
average of the networks along the way is closer still.
"""

from functools import partial

import numpy as np

from p2pcats.bots.builtin.network import Array, Network
from scripts.train.examples import Picks
from scripts.train.learner import Learner

_UNITS = 192
_RATE = 0.002
_STEPS = 2  # for each batch
#: The share of the average that each batch's network takes.
_NEWEST = 0.005


class PolicyLearner:
    def __init__(self, features: Array, shared: int, rng: np.random.Generator) -> None:
        # Momentum would widen the circles.
        self._learner = Learner(features, shared, _UNITS, 1, rng, momentum=0)
        self.average = self.network()

    def learn(self, picks: Picks, temperature: float, to_go: float) -> None:
        """At the equilibrium, shares are the softmax of the utilities at this `temperature`."""
        for step in range(_STEPS):
            rows = (picks.game % _STEPS == step).nonzero()[0]
            some = Picks(*[each.take(rows, axis=0) for each in picks])
            gradient = partial(_gradient, some, temperature)
            self._learner.step(some.features, gradient, _RATE * (0.05 + to_go))
        pairs = zip(vars(self.average).values(), vars(self.network()).values(), strict=True)
        self.average = Network(*[old + _NEWEST * (new - old) for old, new in pairs])

    def network(self) -> Network:
        return self._learner.network()


def _gradient(picks: Picks, temperature: float, outputs: Array) -> Array:
    def by_game(terms: Array) -> Array:
        return np.bincount(picks.game, terms)[picks.game]

    logits = outputs[:, 0].astype(np.float64).clip(-700, 700)
    shares = np.exp(logits) / by_game(np.exp(logits))
    gains = picks.utilities - temperature * logits
    slopes: Array = shares * (by_game(shares * gains) - gains) / shares.sum()
    return slopes[:, None].astype(np.float32)
