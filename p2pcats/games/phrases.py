"""Wording that the games share."""

from collections.abc import Collection, Sequence
from typing import Any

from p2pcats.games.state import Dropped, IllegalMove, Move
from p2pcats.games.view import View
from p2pcats.text import listed_seats, typed_words


def words(text: str, fillers: Collection[str]) -> list[str]:
    """The words and numbers of a typed move that carry meaning."""
    return [word for word in typed_words(text) if word not in fillers]


def completed(word: str, options: Sequence[str]) -> str | None:
    """The first option that starts with `word`."""
    return next((option for option in options if option.startswith(word)), None)


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def allowed(move: Move, view: View[Any]) -> Move:
    if objection := view.objection(move):
        raise IllegalMove(objection)
    return move


def departure(event: Dropped, names: Sequence[str]) -> str:
    leavers = listed_seats(names, event.seats)
    return f"The game goes on without {leavers}, and the cards are dealt again."
