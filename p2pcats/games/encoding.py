"""What the games' encodings of a view as numbers have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from p2pcats.games.needs import MAX_DECK
from p2pcats.games.view import View


def marks(present: Iterable[object], everything: Iterable[object]) -> list[float]:
    """1 for each of `everything` that is present, and 0 for the rest."""
    found = set(present)
    return [each in found for each in everything]


def hand_and_seats(view: View[Any], seats: Sequence[int | None]) -> list[float]:
    """The encoding of a game that has none of its own."""
    hand = marks(view.hand, range(1, MAX_DECK + 1))
    return hand + marks(view.seats, seats) + marks(view.to_move, seats)
