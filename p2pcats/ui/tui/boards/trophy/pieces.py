"""The cards of Cat Ass Trophy, in every size. Each shows its colour's letter or name as well."""

from collections.abc import Iterable

from p2pcats.games.trophy import Card
from p2pcats.ui.tui.boards.cards import draw_face, numeral
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import Span


def draw_card(place: Canvas, card: Card, *, chosen: bool = False) -> None:
    colour = theme.COLOURS[card.colour]
    if place.height <= 3:
        lines = [str(card).upper()]
    elif place.height == 4:
        lines = [str(card.number), card.colour[0].upper() + colour.shape]
    else:
        lines = [f"{card.number}   {colour.shape}", *numeral(card.number), card.colour]
    draw_face(place, lines, colour.filled, chosen=chosen)


def chips(cards: Iterable[Card]) -> list[Span]:
    """Cards small enough for a line of text."""
    line: list[Span] = []
    for card in cards:
        line += [(theme.COLOURS[card.colour].filled, str(card).upper()), ("", " ")]
    return line
