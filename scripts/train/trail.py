"""Turns the decisions of a batch of games into examples, with TD(lambda)."""

import numpy as np

from p2pcats.bots.builtin.network import Array, Features, sampled, softmax, utility

_LAMBDA = np.float32(0.6)
#: The share of moves that are made at random, so that it also learns what bad moves are worth.
_RANDOM = 0.02


def explore(values: Array, temperature: float, rng: np.random.Generator) -> Array:
    """For each game, the row of the move to try."""
    utilities = utility(values)
    legal = utilities > -np.inf
    shares = softmax(utilities, temperature) + _RANDOM * legal / legal.sum(axis=0)
    return sampled(shares, rng.random(values.shape[1]))


class Trail:
    def __init__(self) -> None:
        self._steps: list[tuple[int, Array, Array, Array, Array, Array]] = []

    def add(
        self, seat: int, games: Array, features: Features, lead: Array, chosen: Array, best: Array
    ) -> None:
        """Note a seat's moves, their values, and the values of playing as well as it knows.

        `lead` is the part of the outcome that it already has, which values leave out.
        """
        inputs = np.concatenate([features.shared, features.own]).T
        banked = np.stack([lead, np.zeros_like(lead)], axis=-1)
        self._steps.append((seat, games, inputs, banked, chosen, best))

    def examples(self, outcomes: Array) -> tuple[Array, Array]:
        """Features and the values that they turned out to have, given each seat's outcomes."""
        outcomes, targets = outcomes.copy(), []
        for seat, games, _, banked, chosen, best in reversed(self._steps):
            targets.append(outcomes[seat, games] - banked)
            # Only the surprise is passed back, so exploring does not count against earlier moves.
            outcomes[seat, games] = banked + best + _LAMBDA * (targets[-1] - chosen)
        inputs = np.concatenate([step[2] for step in reversed(self._steps)])
        return inputs, np.concatenate(targets, dtype=np.float32)
