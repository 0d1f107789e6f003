"""Fits the values of moves to what they turned out to be worth."""

from functools import partial

import numpy as np

from p2pcats.bots.builtin.network import Array, Network
from scripts.train.learner import Learner

#: Errors count as they would in these units: points, and tenths of a win.
_SCALE = np.array([1, 10], np.float32)
_UNITS = 256
_RATE = 0.002
_STEP = 1024  # examples in one step


class ValueLearner:
    def __init__(self, features: Array, shared: int, rng: np.random.Generator) -> None:
        self._learner = Learner(features, shared, _UNITS, len(_SCALE), rng, momentum=0.9)
        self._rng = rng
        self.seen = 0

    def learn(self, features: Array, values: Array, passes: int, to_go: float) -> Array:
        """Return the typical errors. `to_go` is the share of the training that is left."""
        self.seen += len(features)
        squares = []

        def gradient(targets: Array, outputs: Array) -> Array:
            errors: Array = outputs - targets * _SCALE
            squares.append(np.mean(errors**2, axis=0))
            return errors / len(errors)

        order = np.concatenate([self._rng.permutation(len(features)) for _ in range(passes)])
        for chosen in np.array_split(order, len(order) // _STEP or 1):
            inputs = features.take(chosen, axis=0)
            self._learner.step(inputs, partial(gradient, values[chosen]), _RATE * (0.01 + to_go))
        return np.sqrt(np.mean(squares, axis=0)) / _SCALE

    def network(self) -> Network:
        return self._learner.network(_SCALE)
