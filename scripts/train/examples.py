"""What self-play is given, and what it hands to the learners."""

from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from p2pcats.bots.builtin.network import Array, Features, Kind, Network

Networks: TypeAlias = dict[Kind, Network]

#: The share of moves that are made at random, so that it also learns what bad moves are worth.
_RANDOM = 0.02


class Picks(NamedTuple):
    """Every secret pick that a seat could have made in some games, a row for each."""

    features: Array
    game: Array
    #: What the pick was worth against the picks that the rivals made.
    utilities: Array


class Examples(NamedTuple):
    features: Array
    values: Array
    picks: Picks | None = None


class SelfPlay(Protocol):
    def play(self, networks: Networks, temperature: float) -> Examples:
        """One batch. The higher the `temperature`, the more often it tries a second-best move."""


def exploring(shares: Array, legal: Array) -> Array:
    """How often to try each move, given how often it would be made in earnest."""
    tried: Array = shares + _RANDOM * legal / legal.sum(axis=0)
    return tried


def as_rows(features: Features) -> Array:
    return np.concatenate([features.shared.T.take(features.game, axis=0), features.own.T], axis=1)
