"""Turns the slopes of a matrix of weights into steps, with SOAP (Vyas and others, 2024).

That is Adam, along the axes in which the slopes are uncorrelated. Many features say nearly the
same thing, which makes plain Adam slow.
"""

import numpy as np

from p2pcats.bots.builtin.network import Array

#: The steps that pass before the axes are found again, and before a step has its full size.
_REFRESH = 40


class Optimiser:
    def __init__(self, weights: Array, momentum: float) -> None:
        self._momentum = momentum
        self._steps = 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._rows, self._columns = (np.zeros((n, n), np.float32) for n in weights.shape)

    def step(self, slope: Array) -> Array:
        """What to take from the weights, at a learning rate of 1."""
        self._steps += 1
        self._rows += 0.01 * (slope @ slope.T - self._rows)
        self._columns += 0.01 * (slope.T @ slope - self._columns)
        if self._steps < _REFRESH / 2 or self._steps % _REFRESH == 0:
            self._axes = [np.linalg.eigh(each).eigenvectors for each in (self._rows, self._columns)]
        rows, columns = self._axes
        self._mean += (1 - self._momentum) * (slope - self._mean)
        square = (rows.T @ slope @ columns) ** 2 + 1e-14
        self._square += max(0.02, 1 / self._steps) * (square - self._square)
        step: Array = rows @ (rows.T @ self._mean @ columns / np.sqrt(self._square)) @ columns.T
        return step * min(1, self._steps / _REFRESH)
