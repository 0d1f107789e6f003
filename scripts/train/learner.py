"""Adjusts a network's weights, by gradient descent with Adam."""

from collections.abc import Callable

import numpy as np

from p2pcats.bots.builtin.network import Array, Network

_DECAY = 0.02


class Learner:
    """The network on standardised features, which are a row for each example."""

    def __init__(
        self, features: Array, shared: int, units: int, outputs: int, rng: np.random.Generator
    ) -> None:
        self._shared = shared
        self._mean, self._spread = features.mean(0), np.maximum(features.std(0), 0.4)
        self._mean[0], self._spread[0] = 0, 1
        width, upper = features.shape[1], units // 4
        shapes = [(width, units), (units, upper), (upper,), (upper, outputs), (outputs,)]
        self._weights = [
            rng.standard_normal(shape, np.float32) * shape[0] ** -0.5 * (len(shape) - 1)
            for shape in shapes
        ]
        self._drifts = [np.zeros_like(each) for each in self._weights]
        self._sizes = [np.full_like(each, 0.01) for each in self._weights]

    def step(self, features: Array, gradient: Callable[[Array], Array], rate: float) -> None:
        """Lower a loss. `gradient` is given the outputs, and returns its slope at each."""
        inputs = features - self._mean
        inputs /= self._spread
        for weight, slope, drift, size in zip(
            self._weights, self._slopes(inputs, gradient), self._drifts, self._sizes, strict=True
        ):
            drift += 0.1 * (slope - drift)
            size += 0.01 * (slope * slope + 1e-12 - size)
            weight -= rate * (drift / np.sqrt(size) + _DECAY * weight)

    def _slopes(self, inputs: Array, gradient: Callable[[Array], Array]) -> list[Array]:
        first, hidden, hidden_bias, output, output_bias = self._weights
        lower = inputs @ first
        lower *= (lower_on := lower > 0)
        upper = lower @ hidden + hidden_bias
        upper *= (upper_on := upper > 0)
        at_output = gradient(upper @ output + output_bias)
        at_upper = at_output @ output.T * upper_on
        at_lower = at_upper @ hidden.T
        at_lower *= lower_on
        return [
            inputs.T @ at_lower,
            lower.T @ at_upper,
            at_upper.sum(0),
            upper.T @ at_output,
            at_output.sum(0),
        ]

    def network(self, scale: Array | int = 1) -> Network:
        """The same network, for features as they come, with its outputs divided by `scale`."""
        first, hidden, hidden_bias, output, output_bias = (each.copy() for each in self._weights)
        first /= self._spread[:, None]
        first[0] -= self._mean @ first
        shared, own = np.split(first, [self._shared])
        return Network(shared, own, hidden, hidden_bias, output / scale, output_bias / scale)
