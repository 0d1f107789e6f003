"""Fits the values of moves to what they turned out to be worth."""

from functools import partial

import numpy as np

from p2pcats.bots.builtin.network import Array, Network
from scripts.train.learner import Learner

#: Errors count as they would in these units: points, and tenths of a win.
_SCALE = np.array([1, 10], np.float32)
_STEP = 512  # examples in one step
_MEMORY = 300_000  # examples remembered


class ValueLearner:
    def __init__(self, features: Array, shared: int, units: int, rng: np.random.Generator) -> None:
        self._learner = Learner(features, shared, units, len(_SCALE), rng)
        self._rng = rng
        self._features = np.empty((_MEMORY, features.shape[1]), np.float32)
        self._values = np.empty((_MEMORY, len(_SCALE)), np.float32)
        self.seen = 0

    def learn(self, features: Array, values: Array, reuse: int, rate: float) -> Array:
        """Remember examples, and learn from `reuse` times as many. Return the typical errors."""
        places = np.arange(self.seen, self.seen + len(features)) % _MEMORY
        self._features[places], self._values[places] = features, values * _SCALE
        self.seen += len(features)
        # At first it looks back only a little, as early examples are soon out of date.
        recent = min(_MEMORY, max(len(features), self.seen // 4))
        ages = self._rng.integers(recent, size=reuse * len(features))
        examples = (self.seen - 1 - ages) % _MEMORY
        squares = []

        def gradient(targets: Array, outputs: Array) -> Array:
            errors: Array = outputs - targets
            squares.append(np.mean(errors**2, axis=0))
            return errors / len(errors)

        for chosen in np.array_split(examples, len(examples) // _STEP + 1):
            inputs = self._features.take(chosen, axis=0)
            self._learner.step(inputs, partial(gradient, self._values[chosen]), rate)
        return np.sqrt(np.mean(squares, axis=0)) / _SCALE

    def network(self) -> Network:
        return self._learner.network(_SCALE)
