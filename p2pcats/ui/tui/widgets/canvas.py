"""A grid of cells to draw on. Each frame is drawn afresh, and only what changed is sent."""

import copy
from collections.abc import Callable, Iterable
from typing import Self, TypeAlias

from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.spans import Text, cells, spans, width

#: What a key or a click does. If it returns a coroutine, the screen runs that too.
Action: TypeAlias = Callable[[], object]

ROUND = "╭╮╰╯─│"
SQUARE = "┌┐└┘─│"
DOUBLE = "╔╗╚╝═║"
DASHED = "╭╮╰╯┄┆"


class Canvas:
    """The whole grid, or a part of it with its own origin. Nothing is drawn outside it."""

    def __init__(self, columns: int, rows: int) -> None:
        self.width, self.height = columns, rows
        #: Rows of (character, style), shared by all parts.
        self.grid = [[(" ", "")] * columns for _ in range(rows)]
        self._x = self._y = 0
        self._buttons: list[tuple[Canvas, Action]] = []

    def part(self, x: int, y: int, columns: int | None = None, rows: int | None = None) -> Self:
        """Without a size, all that is right of and below the corner."""
        x, y = max(x, 0), max(y, 0)
        part = copy.copy(self)
        part._x, part._y = self._x + x, self._y + y
        part.width = max(0, min(self.width if columns is None else columns, self.width - x))
        part.height = max(0, min(self.height if rows is None else rows, self.height - y))
        return part

    def middle(self, columns: int, rows: int) -> Self:
        return self.part((self.width - columns) // 2, (self.height - rows) // 2, columns, rows)

    def put(self, x: int, y: int, text: Text, style: str = "") -> int:
        """Write one line, ending it with "…" if it does not fit. Return the column after it."""
        new = [(char, style) for style, words in spans(text, style) for char in cells(words)]
        x = max(x, 0)
        room = self.width - x
        if not (new and room > 0 and 0 <= y < self.height):
            return x + len(new)
        if len(new) > room:
            if not new[room - 1][0]:
                new[room - 2] = " ", new[room - 2][1]
            new[room - 1 :] = [("…", new[room - 1][1])]
        row, start = self.grid[self._y + y], self._x + x
        end = start + len(new)
        # Half of a wide character cannot be left behind.
        if not row[start][0]:
            row[start - 1] = " ", row[start - 1][1]
        if end < len(row) and not row[end][0]:
            row[end] = " ", row[end][1]
        row[start:end] = new
        return x + len(new)

    def centre(self, y: int, text: Text, style: str = "") -> None:
        self.put((self.width - width(text)) // 2, y, text, style)

    def right(self, y: int, text: Text, style: str = "") -> None:
        self.put(self.width - width(text), y, text, style)

    def lines(self, x: int, y: int, lines: Iterable[Text], style: str = "") -> None:
        for row, line in enumerate(lines, y):
            self.put(x, row, line, style)

    def fill(self, style: str = "", char: str = " ") -> None:
        self.lines(0, 0, [char * self.width] * self.height, style)

    def box(self, style: str = theme.QUIET, edges: str = ROUND, inside: str = "") -> Self:
        """Draw a frame at the edge, clear what is in it, and return that."""
        top_left, top_right, bottom_left, bottom_right, across, down = tuple(edges)
        span = self.width - 2
        side = [(style, down), (inside, " " * span), (style, down)]
        self.put(0, 0, top_left + across * span + top_right, style)
        self.lines(0, 1, [side] * (self.height - 2))
        self.put(0, self.height - 1, bottom_left + across * span + bottom_right, style)
        return self.part(1, 1, span, self.height - 2)

    def fade(self) -> None:
        """Grey out the whole grid, to draw a dialog over it."""
        for row in self.grid:
            row[:] = [(char, "" if char == " " else theme.QUIET) for char, _ in row]

    def on_click(self, action: Action) -> None:
        self._buttons.append((self, action))

    def forget_clicks(self) -> None:
        self._buttons.clear()

    def clicked(self, x: int, y: int) -> Action | None:
        """The action of the topmost thing at this place in the whole grid."""
        for part, action in reversed(self._buttons):
            if 0 <= x - part._x < part.width and 0 <= y - part._y < part.height:
                return action
        return None
