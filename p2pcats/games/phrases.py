"""Wording that the games share."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from p2pcats.games.state import Dropped, IllegalMove, Move
from p2pcats.games.view import View
from p2pcats.text import listed

_MAX_TYPED = 200


def words(text: str, fillers: Collection[str]) -> list[str]:
    """Split typing into lower-case words and numbers: "Red 3, for B5" is red, 3, b, 5."""
    found = re.findall(r"[^\W\d_]+|[0-9]+", text[:_MAX_TYPED].lower())
    return [word for word in found if word not in fillers]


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
    leavers = listed([names[seat] for seat in event.seats])
    return f"The game goes on without {leavers}, and the cards are dealt again."
