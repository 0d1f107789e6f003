"""Small windows over a screen: a question, a menu, a line to type, pages to read, a wait."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.keys import KeyBinding, draw_keys, up_down
from p2pcats.ui.tui.widgets.line_editor import LineEditor
from p2pcats.ui.tui.widgets.screen import Screen
from p2pcats.ui.tui.widgets.spans import Text, flowed

T = TypeVar("T")

Page: TypeAlias = Callable[[], Sequence[Text]]

_WIDTH = 64


class Dialog(Screen[T]):
    floats = True

    def __init__(self, title: str, *paragraphs: Text, mood: Mood = Mood.CALM) -> None:
        super().__init__()
        self._title = title
        self._paragraphs = list(paragraphs)
        self._mood = mood

    def draw(self, canvas: Canvas) -> None:
        self._open(canvas, 0)

    def _open(self, canvas: Canvas, rows: int) -> Canvas:
        """Draw the window and the cat's words, and return `rows` rows under them."""
        words = self._paragraphs + [[(theme.BAD, self.refusal)]] * bool(self.refusal)
        spoken = max(3, len(flowed(words, _WIDTH - 4 - cats.INDENT)))
        inside = self._window(canvas, _WIDTH, spoken + (rows and rows + 1))
        return inside.part(0, cats.says(inside, self._mood, words) + 1)

    def _window(self, canvas: Canvas, columns: int, rows: int) -> Canvas:
        canvas.fade()
        window = canvas.middle(columns, rows + 4)
        inside = window.box(theme.ACCENT).part(1, 0, window.width - 4)
        window.part(2, 0, window.width - 4).put(0, 0, f" {self._title} ", theme.BOLD)
        draw_keys(inside, inside.height - 1, self.keys())
        return inside.part(0, 0, rows=inside.height - 2)


class MessageDialog(Dialog[None]):
    def keys(self) -> list[KeyBinding]:
        return [KeyBinding("enter escape space q", "OK", partial(self.finish, None))]


class Confirm(Dialog[bool]):
    """Enter says no, so that a key pressed once too often undoes nothing."""

    def keys(self) -> list[KeyBinding]:
        return [
            KeyBinding("y", "yes", partial(self.finish, True)),
            KeyBinding("n escape enter", "no", partial(self.finish, False)),
        ]


class Menu(Dialog[T | None]):
    def __init__(self, title: str, question: str, choices: Mapping[str, T], at: int = 0) -> None:
        super().__init__(title, question)
        self._choices = list(choices.items())
        self._at = at

    def keys(self) -> list[KeyBinding]:
        return [
            *up_down("choose", self._step),
            KeyBinding("enter", "OK", partial(self.finish, self._choices[self._at][1])),
            KeyBinding("escape q", "back", partial(self.finish, None)),
        ]

    def _step(self, by: int) -> None:
        self._at = (self._at + by) % len(self._choices)

    def draw(self, canvas: Canvas) -> None:
        room = self._open(canvas, len(self._choices))
        first = max(0, self._at - room.height + 1)
        for y, (label, value) in enumerate(self._choices[first : first + room.height]):
            row = room.part(0, y, rows=1)
            row.on_click(partial(self.finish, value))
            draw_choice(row, label, chosen=first + y == self._at)


async def offer_letter_keys(screen: Screen[Any], typed: str) -> None:
    """Let someone whose keyboard types no Latin letters pick a key with the arrows and Enter."""
    labelled_first = sorted(screen.letter_keys(), key=lambda key: not key.label)
    keys = {f"{key.cap}  {key.label}": key.name for key in labelled_first}
    why = (
        f"'{typed}' is not a key here. Switch your keyboard to a Latin layout, or choose with "
        "the arrows."
    )
    if name := await screen.terminal.show(Menu("Keys", why, {"Back": "", **keys})):
        screen.press(name, "")


def draw_choice(row: Canvas, text: Text, *, chosen: bool) -> None:
    if chosen:
        row.fill(theme.CHOSEN)
        words = text if isinstance(text, str) else "".join(words for _, words in text)
        row.put(0, 0, f"▸ {words}", theme.CHOSEN)
    else:
        row.put(2, 0, text)


class InputDialog(Dialog[str | None]):
    """A line of typing, made safe. It may be empty; None means that the player backed out."""

    takes_text = True

    def __init__(self, title: str, *paragraphs: Text, limit: int) -> None:
        super().__init__(title, *paragraphs)
        self._line = LineEditor(limit)

    def keys(self) -> list[KeyBinding]:
        return [
            KeyBinding("enter", "OK", lambda: self.finish(self._line.text)),
            KeyBinding("escape", "back", partial(self.finish, None)),
        ]

    def press(self, name: str, text: str) -> bool:
        if text or not super().press(name, text):
            self.do(partial(self._line.press, name, text))
        return True

    def draw(self, canvas: Canvas) -> None:
        self._draw_field(self._open(canvas, 1), "> ")

    def _draw_field(self, row: Canvas, label: str) -> None:
        self._line.draw(row.part(row.put(0, 0, label, theme.ACCENT), 0, rows=1))


class Pager(Dialog[None]):
    """Pages that scroll. They are asked for at each frame, so they can follow a live game."""

    def __init__(self, title: str, pages: Page, *, from_the_end: bool = False) -> None:
        super().__init__(title)
        self._pages = pages
        self._follows = from_the_end
        self._top = self._lowest = self._page = 0

    def keys(self) -> list[KeyBinding]:
        scrolling = [
            *up_down("scroll", self._scroll),
            KeyBinding("space pagedown", "next page", partial(self._scroll, self._page)),
            KeyBinding("pageup", "", partial(self._scroll, -self._page)),
            KeyBinding("home", "", partial(self._scroll, -self._lowest)),
            KeyBinding("end", "", partial(self._scroll, self._lowest)),
        ]
        close = KeyBinding("escape enter q ?", "close", partial(self.finish, None))
        return [close, *scrolling] if self._lowest else [close]

    def _scroll(self, by: int) -> None:
        self._top = max(0, min(self._top + by, self._lowest))
        self._follows = self._follows and self._top == self._lowest

    def draw(self, canvas: Canvas) -> None:
        columns = min(canvas.width, 96)
        lines = flowed(self._pages(), columns - 4)
        self._page = min(len(lines), canvas.height - 5)
        self._lowest = len(lines) - self._page
        self._top = self._lowest if self._follows else min(self._top, self._lowest)
        # The title bar stays in sight.
        below = canvas.part(0, 1)
        self._window(below, columns, self._page).lines(0, 0, lines[self._top :][: self._page])
        if self._top < self._lowest:
            window = below.middle(columns - 4, self._page + 4)
            window.right(window.height - 2, "more below ↓", theme.BOLD)
