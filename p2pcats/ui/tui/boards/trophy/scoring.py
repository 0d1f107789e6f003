"""How hands were scored: turned over at the end of a round, and on the score sheet."""

from collections.abc import Sequence
from itertools import islice

from p2pcats.games.trophy import Card, Scored, TrophyView
from p2pcats.games.trophy.cards import HAND, costly, is_purrfect
from p2pcats.games.trophy.words import working
from p2pcats.ui.tui.boards.board import BIG_COLUMNS, Board
from p2pcats.ui.tui.boards.cards import card_size, draw_back
from p2pcats.ui.tui.boards.trophy.pieces import chips, draw_card
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import DOUBLE, Canvas
from p2pcats.ui.tui.widgets.spans import Span, Text, padded, shortened
from p2pcats.ui.wording import BOAST

_ENDINGS = {"knocks": "two knocks", "purrfect": "a Purrfect Hand!", "turn limit": "out of turns"}
_NAME = 14
_BESIDE = 37  # the columns for a name and a sum
_MOST_TERMS = 8


def split(hand: Sequence[Card]) -> tuple[list[Card], list[Card]]:
    """The cards that cost, by number, and those that are free."""
    paid = sorted(costly(hand), key=lambda card: card.number)
    return paid, [card for card in hand if card not in paid]


def terms(hand: Sequence[Card]) -> str:
    """What is added up, as in "1+4+8"."""
    return "+".join(map(str, sorted({card.number for card in costly(hand)})))


def draw_boast(canvas: Canvas, name: str) -> None:
    """Somebody declares a Purrfect Hand."""
    inside = canvas.box(theme.ACCENT, DOUBLE).middle(60, 3)
    words: list[Text] = [
        [(theme.BOLD, f"{shortened(name, 20)} has a Purrfect Hand!")],
        [(theme.CHOSEN, f" {BOAST} "), ("", "")],
    ]
    cats.says(inside, cats.Mood.SMUG, words)


def draw_showdown(canvas: Canvas, board: Board[TrophyView], scored: Scored) -> None:
    view = board.view
    canvas.put(1, 0, f"Round {scored.round} is over: {_ENDINGS[scored.why]}", theme.BOLD)
    canvas.right(0, f" {BOAST} " * (scored.why == "purrfect"), theme.CHOSEN)
    columns = 6 if canvas.width >= BIG_COLUMNS else 4
    rows = 4 if canvas.height > 4 * len(view.seats) else 3
    big_columns, big_rows = card_size(big=True)
    if canvas.height > big_rows * len(view.seats) and canvas.width >= HAND * big_columns + _BESIDE:
        columns, rows = big_columns, big_rows
    for number, seat in enumerate(view.seats):
        row = canvas.part(1, 1 + number * rows, rows=rows)
        row.put(0, 1, shortened(board.names[seat], _NAME), theme.BOLD)
        cards = row.part(_NAME + 1, 0, HAND * columns)
        places = [cards.part(place * columns, 0, columns) for place in range(HAND)]
        if seat in board.scene.face_down:
            for place in places:
                draw_back(place)
            continue
        paid, free = split(scored.hands[seat])
        for place, card in zip(places, [*paid, *free], strict=True):
            draw_card(place, card)
        if free:
            brace = cards.part(len(paid) * columns, rows - 1)
            brace.put(0, 0, f"╰{' free '.center(brace.width - 2, '─')}╯", theme.GOOD)
        total = [(theme.QUIET, f"total {view.scores[seat]} "), board.winner_mark(seat)]
        row.lines(_NAME + 2 + cards.width, 1, [_sum(scored.hands[seat]), total], theme.BOLD)


def sheet(board: Board[TrophyView], latest: int | None) -> list[Text]:
    """The latest round comes first, because the sheet may be cut short. None lists them all."""
    points = board.view.sheet[: -1 if board.scene.unturned else None]
    rounds = (event for event in reversed(board.view.events) if isinstance(event, Scored))
    lines: list[Text] = [[(theme.ACCENT, "Totals: the lowest wins")]]
    for seat, name in enumerate(board.names):
        total = _total([row[seat] or 0 for row in points])
        standing = total if seat in board.view.seats else "left the game"
        lines.append([(theme.BOLD, padded(name, _NAME)), ("", f" {standing}")])
    for scored in islice((each for each in rounds if each.round <= len(points)), latest):
        lines += ["", [(theme.ACCENT, f"Round {scored.round}: {_ENDINGS[scored.why]}")]]
        for name, hand in zip(board.names, scored.hands, strict=True):
            if hand:
                lines.append([("", f"{padded(name, _NAME)} "), *_account(hand)])
    key = "Each number costs once. Five of a colour, or five of a number, are free."
    return [*lines, "", [(theme.QUIET, key)]]


def _sum(hand: Sequence[Card]) -> str:
    return "0: Purrfect!" if is_purrfect(hand) else working(hand).replace(" + ", "+")


def _account(hand: Sequence[Card]) -> list[Span]:
    paid, free = split(hand)
    label = "free: " if free else " " * len("free: ")
    return [*chips(paid), (theme.GOOD, label), *chips(free), ("", _sum(hand))]


def _total(points: Sequence[int]) -> str:
    shown = " + ".join(map(str, points)) + " = " if 1 < len(points) <= _MOST_TERMS else ""
    return f"{shown}{sum(points)}"
