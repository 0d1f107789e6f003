"""Typing and editing a line."""

import pytest

from p2pcats.ui.keyboard.decoder import Decoder
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.line_editor import LineEditor

LEFT, HOME, DELETE = "\x1b[D", "\x1b[H", "\x1b[3~"


def typed(sent, limit=20):
    line = LineEditor(limit)
    for key in Decoder().feed(sent, 0):
        line.press(key.name, key.text)
    return line


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        ("that was nto\x1b\x7fok", "that was ok"),
        ("good gme\x17game\x7f\x7f", "good ga"),
        (f"ct{LEFT}a{HOME}{DELETE}b\x05s", "bats"),
        ("one two\x1bb\x0b\x01\x19 ", "two one"),
        ("one two\x1b[1;5D\x1b\x1b[D\x1bd", "two"),
        ("oops\x15\x1f!", "oops!"),
        ("a\x12\x18\x11\x00\x1b9\x1b[1;2Db", "ab"),
        ("\x1b[200~two\nlines\x1b[31m\x1b[201~", "two lines[31m"),
        ("گربه\u200cها \U0001f408\u200d\u2b1b", "گربه\u200cها \U0001f408\u200d\u2b1b"),
        ("x" * 20 + HOME + "abc", "x" * 20),
    ],
    ids=ascii,
)
def test_the_usual_keys_edit(sent, text):
    assert typed(sent).text == text


@pytest.mark.parametrize(
    ("moves", "shown", "under"),
    [("", "efgh猫猫  ", " "), (LEFT, "cdefgh猫猫", "猫"), (HOME, "abcdefgh猫", "a")],
)
def test_the_cursor_stays_in_sight(moves, shown, under):
    row = Canvas(10, 1)
    typed("abcdefgh猫猫" + moves).draw(row)
    assert "".join(char for char, _ in row.grid[0]) == shown
    assert "".join(char for char, style in row.grid[0] if style == "reverse") == under
