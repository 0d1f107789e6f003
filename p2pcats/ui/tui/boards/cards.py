"""The shape of a playing card, in any game."""

from collections.abc import Sequence

from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import DASHED, DOUBLE, ROUND, Canvas
from p2pcats.ui.tui.widgets.cats import Mood, says

_BACK = "#af5f00"
#: A face-down card, small enough for a line of text.
BACK = _BACK, "▒▒"
_NUMERALS = (
    "┏━┓╺┓ ┏━┓┏━┓╻ ╻┏━╸┏━┓┏━┓┏━┓┏━┓",
    "┃ ┃ ┃ ┏━┛ ━┫┗━┫┗━┓┣━┓  ┃┣━┫┗━┫",
    "┗━┛╺┻╸┗━╸┗━┛  ╹┗━┛┗━┛  ╹┗━┛┗━┛",
)


def card_size(big: bool) -> tuple[int, int]:
    return (9, 7) if big else (6, 4)


def numeral(number: int) -> list[str]:
    """A number three rows tall, for a big card."""
    starts = [3 * int(digit) for digit in str(number)]
    return [" ".join(row[start : start + 3] for start in starts) for row in _NUMERALS]


def draw_face(place: Canvas, lines: Sequence[str], style: str, *, chosen: bool = False) -> None:
    """Draw a card that fills `place`, with these lines in its middle."""
    face = (
        place.box(theme.ACCENT, DOUBLE, style) if chosen else place.box(theme.QUIET, ROUND, style)
    )
    for y, line in enumerate(lines, (face.height - len(lines)) // 2):
        face.centre(y, line, style)


def draw_back(place: Canvas) -> None:
    face = place.box()
    face.fill(_BACK, "▒")
    if face.height > 3:
        face.lines(0, 1, Mood.SLEEPY.portrait, _BACK)


def draw_no_hand(place: Canvas) -> None:
    """What a spectator has in place of a hand."""
    words = "The hands are secret. This screen shows what everyone can see."
    says(place.part(1, 1), Mood.SLEEPY, [[(theme.QUIET, words)]])


def draw_gap(place: Canvas) -> None:
    """Where a card is yet to be put."""
    place.box(edges=DASHED)
