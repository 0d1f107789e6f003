"""The keyboard and mouse: prompt-toolkit reads them on each system, and our `Decoder` parses."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import ALL_KEYS, KEY_ALIASES, Keys

from p2pcats.ui.keyboard.decoder import (
    PASTE_END,
    PASTE_START,
    CursorReport,
    DecodedKey,
    Decoder,
    Event,
)

#: With any other key, prompt-toolkit would ignore the Alt and take the key.
ALT_EDITING_KEYS = [f"alt-{key}" for key in ("backspace", "left", "right", *"bcdfluy")]
# The old Windows console's mouse events, as the numbers that xterm gives them.
_WINDOWS_MOUSE = {"LEFT;MOUSE_DOWN": 0, "NONE;SCROLL_UP": 64, "NONE;SCROLL_DOWN": 65}


class DecodedInput(Input):
    """`on_event` takes each event, and returns what the application's key bindings should get."""

    def __init__(self, on_event: Callable[[Event], list[KeyPress]]) -> None:
        self._input = create_input()
        self._decoder = Decoder()
        self._on_event = on_event

    def read_keys(self) -> list[KeyPress]:
        presses = self._input.read_keys()
        while held_back := self._input.flush_keys():
            presses = presses + held_back
        events = self._decoder.feed("".join(map(_as_sent, presses)), time.monotonic())
        return [press for event in events for press in self._on_event(event)]

    def flush_keys(self) -> list[KeyPress]:
        return [press for event in self._decoder.flush() for press in self._on_event(event)]

    @property
    def closed(self) -> bool:
        return self._input.closed

    def fileno(self) -> int:
        return self._input.fileno()

    def typeahead_hash(self) -> str:
        return self._input.typeahead_hash()

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._input.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._input.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._input.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._input.detach()


def key_presses(event: Event) -> list[KeyPress]:
    """An event as prompt-toolkit's key bindings know it. They get no clicks."""
    match event:
        case CursorReport(x, y):
            return [KeyPress(Keys.CPRResponse, f"\x1b[{y + 1};{x + 1}R")]
        case DecodedKey("paste", text):
            return [KeyPress(Keys.BracketedPaste, text)]
        case DecodedKey(_, text) if text:
            return [KeyPress(text)]
        case DecodedKey(name):
            alt = [KeyPress(Keys.Escape)] if name in ALT_EDITING_KEYS else []
            key = name.removeprefix("alt-") if alt else name
            key = KEY_ALIASES.get(key, key)
            if key in ALL_KEYS:
                return [*alt, KeyPress(Keys(key), "")]
            if alt:
                return [*alt, KeyPress(key)]
    return []


def _as_sent(press: KeyPress) -> str:
    """The characters that prompt-toolkit made this key press of."""
    if press.key == Keys.BracketedPaste:
        return PASTE_START + press.data + PASTE_END
    if press.key == Keys.WindowsMouseEvent:
        what, x, y = press.data.rsplit(";", 2)
        button = _WINDOWS_MOUSE.get(what)
        return "" if button is None else f"\x1b[<{button};{int(x) + 1};{int(y) + 1}M"
    return press.data
