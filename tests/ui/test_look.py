"""What is sent to terminals that can draw more, or less."""

import ast
import io
import unicodedata
from pathlib import Path

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output.vt100 import Vt100_Output

from p2pcats.ui import tui
from p2pcats.ui.tui.look import Look, stand_in
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas

BLACK_CAT = "\U0001f408\u200d\u2b1b"


class Tty(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def xterm(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("PROMPT_TOOLKIT_NO_CPR", raising=False)


def sent(text, choice="auto", encoding="utf-8", answers=()):
    look = Look(choice, Vt100_Output(Tty(io.BytesIO(), encoding), lambda: Size(24, 80), "xterm"))
    look.measure()
    for columns in answers:
        look.measured(columns)
    canvas = Canvas(12, 1)
    canvas.put(0, 0, text)
    chars = list(look.chars(canvas.grid[0]))
    assert sum(char.width for char in chars) == canvas.width
    return "".join(char.char for char in chars).rstrip()


def test_every_character_that_the_screens_draw_has_a_stand_in():
    trees = (
        ast.parse(path.read_bytes())
        for path in Path(tui.__file__).parent.rglob("*.py")
        if path.stem not in ("look", "layouts")
    )
    texts = (
        node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    )
    chars = {char for text in texts if isinstance(text, str) for char in text if not char.isascii()}
    assert "─" in chars
    assert {c for c in chars if not stand_in(c) and unicodedata.category(c) != "Cf"} == set()


def test_colours_and_kinds_of_border_are_still_told_apart():
    assert len({stand_in(colour.shape) for colour in theme.COLOURS.values()}) == len(theme.COLOURS)
    assert sent("╭─│┄┆╔═║╱", "ascii") == "+-|.:#=#/"


@pytest.mark.parametrize(
    ("terminal", "shown"),
    [
        ({}, "│Zoë 猫│"),
        ({"answers": [3]}, "│Zoë 猫│"),
        ({"answers": [6]}, "|Zoë 猫|"),
        ({"answers": [6], "choice": "unicode"}, "│Zoë 猫│"),
        ({"answers": [3], "choice": "ascii"}, "|Zoë 猫|"),
        ({"encoding": "latin-1"}, "|Zoë ??|"),
        ({"encoding": "shift-jis"}, "|Zo? 猫|"),
    ],
)
def test_ascii_is_chosen_where_drawing_characters_are_missing_or_wide(terminal, shown):
    assert sent("│Zoë 猫│", **terminal) == shown


def test_the_linux_console_gets_ascii(monkeypatch):
    monkeypatch.setenv("TERM", "linux")
    assert sent("╭★") == "+*"


def test_an_emoji_is_joined_only_where_the_terminal_has_shown_that_it_can():
    assert sent(f"{BLACK_CAT}|", answers=[3, 2]) == f"{BLACK_CAT}  |"
    assert sent(f"{BLACK_CAT}|", answers=[3, 4]) == sent(f"{BLACK_CAT}|") == "\U0001f408\u2b1b|"


@pytest.mark.parametrize("word", ["گربه\u200cها", "ශ්\u200dරී"])
def test_scripts_are_sent_their_joiners(word):
    assert sent(word) == word
