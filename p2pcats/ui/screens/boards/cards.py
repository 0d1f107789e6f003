"""The shape of a playing card, in any game."""

from p2pcats.ui.screens import ink
from p2pcats.ui.screens.canvas import DASHED, DOUBLE, ROUND, Canvas
from p2pcats.ui.screens.cats import Mood

_BACK = "#af5f00"


def card_size(big: bool) -> tuple[int, int]:
    return (9, 7) if big else (6, 4)


def draw_blank(place: Canvas, style: str, *, chosen: bool = False) -> Canvas:
    """Draw a card that fills `place`, and return its face to write on."""
    return place.box(ink.ACCENT, DOUBLE, style) if chosen else place.box(ink.QUIET, ROUND, style)


def draw_back(place: Canvas) -> None:
    face = place.box()
    face.fill(_BACK, "▒")
    if face.height > 3:
        face.lines(0, 1, Mood.SLEEPY.portrait, _BACK)


def draw_gap(place: Canvas) -> None:
    """Where a card is yet to be put."""
    place.box(edges=DASHED)
