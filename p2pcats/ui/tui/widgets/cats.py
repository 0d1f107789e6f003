"""The house cat, in its moods. It is ASCII, since terminals disagree about emoji."""

from enum import Enum

from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import Text, flowed

MOUSE = "<:3)~"
#: Where the words begin, beside the cat.
INDENT = 9


class Mood(Enum):
    CALM = "o.o"
    GLAD = "^.^"
    SLEEPY = "-.-"
    PUZZLED = "o.O"
    CROSS = ">.<"
    SMUG = "^w^"

    @property
    def face(self) -> str:
        return f"={self.value}="

    @property
    def portrait(self) -> tuple[str, str, str]:
        return " /\\_/\\ ", f"( {self.value} )", " > ^ < "


def face_of(name: str) -> str:
    """The face of the opponent with this name, numbered or not. Nobody else has one."""
    return next((cat.face for cat in OPPONENTS if cat.name == name.rstrip(" 2345")), "")


def portrait_of(name: str, mood: Mood) -> tuple[str, str, str]:
    ears, face, paws = mood.portrait
    return ears, face_of(name) or face, paws


def says(canvas: Canvas, mood: Mood, paragraphs: list[Text]) -> int:
    """Draw the cat with words beside it, and return how many rows that took."""
    lines = flowed(paragraphs, canvas.width - INDENT)
    canvas.lines(0, 0, mood.portrait, theme.ACCENT)
    canvas.lines(INDENT, 0, lines)
    return max(3, len(lines))
