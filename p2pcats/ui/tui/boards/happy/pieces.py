"""What is in the Happy Cats box, drawn. A ball always shows its colour's letter as well."""

from collections.abc import Mapping, Sequence

from p2pcats.games import Move
from p2pcats.games.happy import Play
from p2pcats.games.happy.rules import HappyRules
from p2pcats.ui.tui.boards.cards import draw_face, numeral
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import DOUBLE, SQUARE, Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.spans import Span

_DIE = {
    "2": ("●    ", "", "    ●"),
    "3": ("●    ", "  ●  ", "    ●"),
    "4": ("●   ●", "", "●   ●"),
    "5": ("●   ●", "  ●  ", "●   ●"),
    "basket": (" ╭─╮ ", "╒╧═╧╕", "╰┴┴┴╯"),
    "?": (" ╭─╮ ", "  ╭╯ ", "  ●  "),
}
_TILES = {"ball": "●", "card": "[+]", "key": "o─┬┐"}
_MOST_DOTS = 4


def draw_die(place: Canvas, face: str | None) -> None:
    side = place.part(0, 0, 9, 5).box(edges=SQUARE, inside=theme.PAPER)
    side.lines(1, 0, _DIE[face] if face else (), theme.PAPER)


def draw_rolling_die(place: Canvas, frames: int) -> None:
    """The faces that tumble past depend on the frame alone, so they tell nothing of the roll."""
    faces = list(_DIE)
    draw_die(place.part(3 * (frames - 1), 0), faces[frames * 5 % len(faces)])


def draw_heap(place: Canvas, balls: Sequence[str]) -> None:
    """Pile balls on the bottom row. Each keeps its place in the heap as more are added."""
    for spacing in (2, 1):
        spots = [
            (spacing * (slope - level) + level * (spacing - 1), level)
            for slope in range(len(balls))
            for level in range(min(slope + 1, place.height))
        ][: len(balls)]
        columns = 1 + max((x for x, _ in spots), default=0)
        if columns <= place.width:
            break
    for (x, level), ball in zip(spots, balls, strict=False):
        left = (place.width - columns) // 2
        place.put(left + x, place.height - 1 - level, "●", theme.COLOURS[ball].paint)


def draw_ball(place: Canvas, name: str) -> None:
    colour = theme.COLOURS[name]
    place.lines(0, 0, [" ▄▄▄ ", [(colour.solid, f"  {name[0].upper()}  ")], " ▀▀▀ "], colour.paint)


def draw_tile(place: Canvas, kind: str, *, chosen: bool) -> None:
    style, edges = (theme.ACCENT, DOUBLE) if chosen else (theme.QUIET, SQUARE)
    face = place.box(style, edges, theme.PAPER)
    face.centre(0, _TILES[kind], theme.PAPER)
    face.centre(1, kind, theme.PAPER)


def draw_card(place: Canvas, card: Move, rules: HappyRules, *, chosen: bool = False) -> None:
    """A number card or the cat. A `place` four columns wide is a card in a fan."""
    big, narrow = place.height > 4, place.width <= 4
    if isinstance(card, Play):
        balls = rules.balls[card.number]
        counts = narrow or balls > _MOST_DOTS
        dots = f"{balls}•"[: place.width - 2] if counts else (" " * big).join("●" * balls)
        lines = [f"{card.number:<7}", *numeral(card.number)] if big else [str(card.number)]
        lines.append(dots)
    elif big:
        lines = [*Mood.GLAD.portrait, "cat"]
    else:
        lines = ["^^", "oo"] if narrow else ["^..^", "cat"]
    # The next card of a fan covers this one's edge, so there the face shows the choice too.
    draw_face(place, lines, theme.CHOSEN if chosen and narrow else theme.PAPER, chosen=chosen)


def beads(balls: Sequence[str]) -> list[Span]:
    """Balls small enough for a line of text."""
    return [(theme.COLOURS[ball].filled, ball[0].upper()) for ball in balls]


def ball_counts(balls: Mapping[str, int]) -> list[Span]:
    line: list[Span] = []
    for name, count in balls.items():
        style = theme.COLOURS[name].filled if count else theme.QUIET
        line += [(style, f"{name[0].upper()} {count:<2}"), ("", " ")]
    return line
