"""Adjusts a network's weights, by gradient descent."""

from collections.abc import Callable

import numpy as np

from p2pcats.bots.builtin.network import Array, Network
from scripts.train.optimiser import Optimiser

_DECAY = 0.02


class Learner:
    """The network on standardised features, which are a row for each example."""

    def __init__(
        self,
        features: Array,
        shared: int,
        units: int,
        outputs: int,
        rng: np.random.Generator,
        momentum: float,
    ) -> None:
        self._shared = shared
        self._mean, self._spread = features.mean(0), np.maximum(features.std(0), 0.4)
        self._mean[0], self._spread[0] = 0, 1
        width, upper = features.shape[1], units // 3
        shapes = [(width, units), (units, upper), (1, upper), (upper, outputs), (1, outputs)]
        # The biases start at 0, and the outputs small.
        self._weights = [
            rng.standard_normal(shape, np.float32) * shape[0] ** -0.5 * size
            for shape, size in zip(shapes, (1, 1, 0, 0.3, 0), strict=True)
        ]
        self._optimisers = [Optimiser(each, momentum) for each in self._weights]

    def step(self, features: Array, gradient: Callable[[Array], Array], rate: float) -> None:
        """Lower a loss. `gradient` is given the outputs, and returns its slope at each."""
        inputs = features - self._mean
        inputs /= self._spread
        slopes = self._slopes(inputs, gradient)
        for weight, slope, optimiser in zip(self._weights, slopes, self._optimisers, strict=True):
            weight -= rate * (optimiser.step(slope) + _DECAY * weight)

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
            at_upper.sum(0, keepdims=True),
            upper.T @ at_output,
            at_output.sum(0, keepdims=True),
        ]

    def network(self, scale: Array | int = 1) -> Network:
        """The same network, for features as they come, with its outputs divided by `scale`."""
        first, hidden, hidden_bias, output, output_bias = (each.copy() for each in self._weights)
        first /= self._spread[:, None]
        first[0] -= self._mean @ first
        shared, own = np.split(first, [self._shared])
        return Network(shared, own, hidden, hidden_bias[0], output / scale, output_bias[0] / scale)
