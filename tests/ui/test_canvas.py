"""Whatever text it is given, the grid keeps its shape."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.utils import get_cwidth

from p2pcats.text import clean, look_alike_key
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import cells, shortened, width, wrapped

AWKWARD = "a 猫🐱\u0301\u200d\ufe0f\u202e\x1b\x9b\n🇫🏽"
texts = st.text(st.sampled_from(AWKWARD) | st.characters(), max_size=30)


@settings(deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(-2, 14), texts), max_size=4))
def test_a_row_stays_as_wide_as_the_canvas_and_holds_no_control(writes):
    canvas = Canvas(16, 1)
    for x, text in writes:
        canvas.part(2, 0, 12).put(x, 0, text)
    row = [char for char, _ in canvas.grid[0]]
    assert row[:2] == row[-2:] == [" ", " "]
    assert sum(map(get_cwidth, row)) == len(row) == 16
    assert all(get_cwidth(row[x - 1]) == 2 for x, char in enumerate(row) if not char)
    drawn = set("".join(row)) - set("\u200c\u200d")
    assert not {unicodedata.category(char) for char in drawn} & {"Cc", "Cf"}


@pytest.mark.parametrize("mark", ["\u20dd", "\ufe0f", "\U0001f3fd", "\u200b", "\U0001f1eb"])
def test_names_that_are_drawn_alike_count_as_alike(mark):
    name = clean(f"Zoë{mark}")
    drawn = "".join(cells(name))
    assert drawn in ("Zoë", "ZoëF")
    assert look_alike_key(name) == look_alike_key(drawn)


@settings(deadline=None, database=None)
@given(texts, st.integers(4, 12))
def test_wrapping_and_shortening_keep_to_the_room(text, room):
    assert all(width(line) <= room for line in wrapped(text, room))
    assert width(shortened(text, room)) <= room


def test_wrapping_loses_nothing_even_without_spaces():
    assert wrapped("a good move", 6) == ("a good", "move")
    assert wrapped("Bo: 这步棋走得好", 7) == ("Bo: 这", "步棋走", "得好")


def test_long_names_that_differ_by_their_number_still_differ():
    assert shortened("Maximiliana the Cat 2", 10) == "Maximil… 2"


def test_emoji_whose_width_terminals_dispute_are_simplified():
    assert cells("🇫🇷👍🏽❤️") == ("F", "R", "👍", "", "❤")
