"""Boxes with a title, and logs that show their latest lines."""

from collections.abc import Sequence

from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import Span, wrapped


def titled_box(canvas: Canvas, title: str) -> Canvas:
    """Return the inside."""
    inside = canvas.box().part(1, 0, canvas.width - 4)
    canvas.put(2, 0, f" {title} ", theme.QUIET)
    return inside


def draw_latest(panel: Canvas, entries: Sequence[Span]) -> list[Span]:
    """Draw the end of a log, and return the entries whose beginnings are in sight."""
    lines = [
        (entry, number, [(entry[0], "  " * bool(number) + line)])
        for entry in (entries[-panel.height :] if panel.height else ())
        for number, line in enumerate(wrapped(entry[1], panel.width - 2))
    ][-panel.height :]
    panel.lines(0, 0, [line for _, _, line in lines])
    return [entry for entry, number, _ in lines if not number]
