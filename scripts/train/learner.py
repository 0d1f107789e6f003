"""Fits a network to examples, by gradient descent with Adam."""

import numpy as np

from p2pcats.bots.builtin.network import Array, Network

#: Errors count as they would in these units: points, and tenths of a win.
_SCALE = np.array([1, 10], np.float32)
_STEP = 512  # examples in one step
_DECAY = 0.02


class Learner:
    """The network on standardised features, which are a row for each example."""

    def __init__(self, features: Array, shared: int, units: int, rng: np.random.Generator) -> None:
        self._shared = shared
        self._mean, self._spread = features.mean(0), np.maximum(features.std(0), 0.4)
        self._mean[0], self._spread[0] = 0, 1
        width = features.shape[1]
        shapes = [(width, units), (units, units // 4), (units // 4,), (units // 4, 2), (2,)]
        self._weights = [
            rng.standard_normal(shape, np.float32) * shape[0] ** -0.5 * (len(shape) - 1)
            for shape in shapes
        ]
        self._drifts = [np.zeros_like(each) for each in self._weights]
        self._sizes = [np.full_like(each, 0.01) for each in self._weights]

    def learn(self, features: Array, values: Array, examples: Array, rate: float) -> Array:
        """Learn from the examples with these indexes. Return the root mean square errors."""
        errors = []
        for chosen in np.array_split(examples, len(examples) // _STEP + 1):
            inputs = features.take(chosen, axis=0)
            inputs -= self._mean
            inputs /= self._spread
            error, slopes = self._slopes(inputs, values[chosen] * _SCALE)
            errors.append(np.mean(error**2, axis=0))
            for weight, slope, drift, size in zip(
                self._weights, slopes, self._drifts, self._sizes, strict=True
            ):
                drift += 0.1 * (slope - drift)
                size += 0.01 * (slope * slope + 1e-12 - size)
                weight -= rate * (drift / np.sqrt(size) + _DECAY * weight)
        return np.sqrt(np.mean(errors, axis=0)) / _SCALE

    def _slopes(self, inputs: Array, targets: Array) -> tuple[Array, list[Array]]:
        first, hidden, hidden_bias, output, output_bias = self._weights
        lower = inputs @ first
        lower *= (lower_on := lower > 0)
        upper = lower @ hidden + hidden_bias
        upper *= (upper_on := upper > 0)
        error = upper @ output + output_bias - targets
        at_output = error / len(error)
        at_upper = at_output @ output.T * upper_on
        at_lower = at_upper @ hidden.T
        at_lower *= lower_on
        return error, [
            inputs.T @ at_lower,
            lower.T @ at_upper,
            at_upper.sum(0),
            upper.T @ at_output,
            at_output.sum(0),
        ]

    def network(self) -> Network:
        """The same network, for features as they come."""
        first, hidden, hidden_bias, output, output_bias = (each.copy() for each in self._weights)
        first /= self._spread[:, None]
        first[0] -= self._mean @ first
        shared, own = np.split(first, [self._shared])
        return Network(shared, own, hidden, hidden_bias, output / _SCALE, output_bias / _SCALE)
