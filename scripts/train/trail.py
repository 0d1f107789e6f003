"""Turns the decisions of a batch of games into examples, with TD(lambda)."""

from typing import NamedTuple, TypeAlias

import numpy as np

from p2pcats.bots.builtin.network import Array, Features, Kind, Network, utility
from scripts.train.policy import Picks

Networks: TypeAlias = dict[Kind, Network]

_LAMBDA = np.float32(0.6)
#: The share of moves that are made at random, so that it also learns what bad moves are worth.
_RANDOM = 0.02


def exploring(shares: Array, legal: Array) -> Array:
    """How often to try each move, given how often it would be made in earnest."""
    tried: Array = shares + _RANDOM * legal / legal.sum(axis=0)
    return tried


def as_rows(features: Features) -> Array:
    return np.concatenate([features.shared.T.take(features.game, axis=0), features.own.T], axis=1)


class Step(NamedTuple):
    """One seat's moves in some games."""

    seat: int
    games: Array
    features: Array
    #: The part of the outcome that it already has, which values leave out.
    lead: Array
    #: The values of those moves, and of playing in earnest.
    chosen: Array
    best: Array
    #: For secret picks, every move. `weights` is 1 over the chance of the one tried, or else 0.
    picks: Picks | None = None
    weights: Array | int = 0


class Examples(NamedTuple):
    features: Array
    values: Array
    picks: list[Picks]


def examples(steps: list[Step], outcomes: Array) -> Examples:
    """What each move turned out to be worth, given each seat's outcomes."""
    outcomes, targets, picks = outcomes.copy(), [], []
    for step in reversed(steps):
        banked = np.stack([step.lead, np.zeros_like(step.lead)], axis=-1)
        targets.append(outcomes[step.seat, step.games] - banked)
        # Only the surprise is passed back, so exploring does not count against earlier moves.
        surprise = targets[-1] - step.chosen
        outcomes[step.seat, step.games] = banked + step.best + _LAMBDA * surprise
        if step.picks:
            utilities = step.picks.utilities + step.weights * utility(surprise)
            picks.append(step.picks._replace(utilities=utilities.astype(np.float32)))
    features = np.concatenate([step.features for step in reversed(steps)])
    return Examples(features, np.concatenate(targets, dtype=np.float32), picks)
