"""The end of a game: who came where, and the trophy."""

from p2pcats.app import Outcome
from p2pcats.text import counted
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import Text, padded, shortened
from p2pcats.ui.wording import BOAST, places

_GOLD = "#d78700 bold"
_PLACES = ("1st", "2nd", "3rd", "4th", "5th")
_CAT = ("/\\_/\\", "( ^w^ )")
_SMALL_CUP = (
    '▄▄▄▄▄(")▄(")▄▄▄▄▄',
    "█▀ █████████████ ▀█",
    "▀▄ █████ ★ █████ ▄▀",
    "▀▀███████████▀▀",
    "▀▀███▀▀",
    "▄███████▄",
)
_BIG_CUP = (
    '▄▄▄▄▄▄▄▄▄(")▄▄▄(")▄▄▄▄▄▄▄▄▄',
    "▄▄▄▄███████████████████████████▄▄▄▄",
    "██▀  ███████████████████████████  ▀██",
    "██   ██████████▀▀▀▀▀▀▀██████████   ██",
    "▀█▄  ██████████   ★   ██████████  ▄█▀",
    "▀██▄▀█████████▄▄▄▄▄▄▄█████████▀▄██▀",
    "▀▀█████████████████████████▀▀",
    "▀▀█████████████████▀▀",
    "▀▀███████▀▀",
    "█████",
    "▄▄███████▄▄",
    "▄█████████████████▄",
)
#: Stars around the cup, as (columns from its middle, rows from its top), in tenths of its size.
_STARS = ((-8, 0), (7, 1), (-9, 6), (9, 5), (-6, 9), (6, 8), (-4, -1), (4, -1))


def draw_ranking(canvas: Canvas, outcome: Outcome, me: str | None) -> None:
    """For a game that ended fairly."""
    big = canvas.width >= 100 and canvas.height >= len(_BIG_CUP) + 7
    cup, columns = (_BIG_CUP, 56) if big else (_SMALL_CUP, 34)
    rows = len(_CAT) + len(cup) + 3
    page = canvas.middle(columns + 44, rows)
    _draw_trophy(page.part(0, 0, columns), cup, outcome.winners)

    lines: list[Text] = [[(theme.ACCENT, "Final ranking")], ""]
    for place, name, score in places(outcome):
        tag = padded(f"{shortened(name, 16)} (you)" if name == me else name, 23)
        if place is None or score is None:
            lines.append([(theme.QUIET, f"      {tag} left")])
        else:
            style = theme.CHOSEN if place == 0 else theme.BOLD
            lines.append([(style, f" {_PLACES[place]}  {tag} {counted(score, 'point'):>10} ")])
        lines += [""] * big
    page.lines(columns + 1, (rows - len(lines)) // 2, lines)


def _draw_trophy(canvas: Canvas, cup: tuple[str, ...], winners: tuple[str, ...]) -> None:
    boast = BOAST if len(winners) == 1 else "We are the biggest baddest cats!"
    colours = list(theme.COLOURS.values())
    for number, (x, y) in enumerate(_STARS):
        spot = canvas.width // 2 + x * canvas.width // 20, 3 + y * len(cup) // 10
        canvas.put(*spot, "*", f"{colours[number % len(colours)].paint} bold")
    canvas.centre(0, f'"{boast}"', theme.BOLD)
    for y, line in enumerate((*_CAT, *cup), 2):
        canvas.centre(y, line, _GOLD if y >= 2 + len(_CAT) else theme.ACCENT)
    plate = " & ".join(shortened(name, (canvas.width - 2) // len(winners) - 3) for name in winners)
    canvas.centre(2 + len(_CAT) + len(cup), f" {plate} ".center(len(cup[-1]) + 2), theme.BAR)
