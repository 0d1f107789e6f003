"""What prompt-toolkit has read reaches our decoder as the terminal sent it."""

import random

import pytest
from prompt_toolkit.input import DummyInput, create_pipe_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from p2pcats.ui.keyboard import input as keyboard
from p2pcats.ui.keyboard.decoder import Click, DecodedKey, Decoder
from tests.ui.sequences import BY_HAND, pieces, sequence


@pytest.fixture
def reading(monkeypatch):
    def reading(source):
        events = []
        monkeypatch.setattr(keyboard, "create_input", lambda: source)
        return keyboard.DecodedInput(lambda event: events.append(event) or []), events

    return reading


def test_nothing_is_lost_or_held_back_wherever_it_is_cut(reading):
    rng = random.Random(2)
    with create_pipe_input() as pipe:
        decoded, events = reading(pipe)
        for sent in [*BY_HAND, *(sequence(rng) for _ in range(200))]:
            events.clear()
            for piece in pieces(rng, sent + "k"):
                pipe.send_text(piece)
                decoded.read_keys()
            assert events == Decoder().feed(sent + "k", 0), sent


def test_the_old_windows_console_gives_clicks_and_emoji(reading):
    class Console(DummyInput):
        def read_keys(self):
            mouse = ["NONE;MOUSE_MOVE;1;1", "LEFT;MOUSE_DOWN;4;6", "NONE;SCROLL_UP;0;0"]
            clicks = [KeyPress(Keys.WindowsMouseEvent, each) for each in mouse]
            return [*clicks, KeyPress("\ud83d"), KeyPress("\udc31")]

    decoded, events = reading(Console())
    decoded.read_keys()
    assert events == [Click(4, 6), DecodedKey("scroll-up"), DecodedKey("🐱", "🐱")]
