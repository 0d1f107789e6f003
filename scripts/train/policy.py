"""Learns how often to make each secret pick, by policy gradient.

Picking by value alone goes round in circles, since the best pick depends on how the rivals pick.
Small steps in the shares, with a reward for variety, circle close to an equilibrium, and the
average of the networks along the way is closer still.
"""

from dataclasses import astuple
from functools import partial
from typing import NamedTuple

import numpy as np

from p2pcats.bots.builtin.network import Array, Network, softmax
from scripts.train.learner import Learner

_UNITS = 128
_RATE = 0.0004
#: The share of the average that each batch's network takes.
_NEWEST = 0.025


class Picks(NamedTuple):
    """One seat's choice in many games. Tables have a row for each move and a column for a game."""

    #: A row for each legal move, in the order of the table's cells.
    features: Array
    legal: Array
    #: An unbiased guess at each move's utility.
    utilities: Array


class PolicyLearner:
    def __init__(self, features: Array, shared: int, rng: np.random.Generator) -> None:
        self._learner = Learner(features, shared, _UNITS, 1, rng)
        self._rng = rng
        self.average = self.network()

    def learn(self, picks: list[Picks], temperature: float) -> None:
        """At the equilibrium, shares are the softmax of the utilities at this `temperature`."""
        for index in self._rng.permutation(len(picks)):
            gradient = partial(_gradient, picks[index], temperature)
            self._learner.step(picks[index].features, gradient, _RATE)
        pairs = zip(astuple(self.average), astuple(self.network()), strict=True)
        self.average = Network(*[old + _NEWEST * (new - old) for old, new in pairs])

    def network(self) -> Network:
        return self._learner.network()


def _gradient(picks: Picks, temperature: float, outputs: Array) -> Array:
    logits = np.full(picks.legal.shape, -1e4, np.float32)
    logits[picks.legal] = outputs[:, 0]
    shares = softmax(logits, 1)
    gains = picks.utilities - np.float32(temperature) * logits
    gains -= (shares * gains).sum(axis=0)
    # Not a mean, so that the few games that last longest count no more than the others.
    slopes: Array = (shares * gains)[picks.legal, None] / -512
    return slopes
