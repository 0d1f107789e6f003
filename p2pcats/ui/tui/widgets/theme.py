"""Styles. We never learn the terminal's background, so each must read on light and on dark.

Text is the terminal's own colour or a middle tone, and a fill brings its own text colour.
`NO_COLOR` leaves only bold and reverse, so colour never carries a meaning alone.
"""

from typing import NamedTuple

BOLD = "bold"
QUIET = "#808080"
ACCENT = "#d75f00 bold"
GOOD = "#00875f bold"
BAD = "#ff005f bold"
CHAT = "#0087d7 bold"
# Given back to front and reversed, these stay solid when there is no colour.
BAR = "#875f00 bg:#ffffff reverse"
CHOSEN = "#ffaf5f bg:#000000 reverse bold"
ALERT = "#af0000 bg:#ffffff reverse bold"
PAPER = "#000000 bg:#ffffd7 bold"


class Colour(NamedTuple):
    paint: str
    writing: str
    shape: str

    @property
    def filled(self) -> str:
        return f"{self.writing} bg:{self.paint} bold"

    @property
    def solid(self) -> str:
        return f"{self.paint} bg:{self.writing} reverse bold"


COLOURS = {
    "red": Colour("#d70000", "#ffffff", "♥"),
    "yellow": Colour("#ffd700", "#000000", "★"),
    "green": Colour("#008700", "#ffffff", "♣"),
    "blue": Colour("#005fff", "#ffffff", "◆"),
    "purple": Colour("#8700d7", "#ffffff", "♠"),
    "orange": Colour("#ff8700", "#000000", "▲"),
    "teal": Colour("#00d7d7", "#000000", "■"),
}
