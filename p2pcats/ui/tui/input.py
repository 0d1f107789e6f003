"""The keyboard and mouse: prompt-toolkit reads them on each system, and our `Decoder` parses."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from p2pcats.ui.tui.decoder import PASTE_END, PASTE_START, Decoder, Event

# The old Windows console's mouse events, as the numbers that xterm gives them.
_WINDOWS_MOUSE = {"LEFT;MOUSE_DOWN": 0, "NONE;SCROLL_UP": 64, "NONE;SCROLL_DOWN": 65}


class DecodedInput(Input):
    """Gives every event to `on_event`, and none to the application's own key bindings."""

    def __init__(self, on_event: Callable[[Event], None]) -> None:
        self._input = create_input()
        self._decoder = Decoder()
        self._on_event = on_event

    def read_keys(self) -> list[KeyPress]:
        presses = self._input.read_keys()
        while held_back := self._input.flush_keys():
            presses = presses + held_back
        for event in self._decoder.feed("".join(map(_as_sent, presses)), time.monotonic()):
            self._on_event(event)
        return []

    def flush_keys(self) -> list[KeyPress]:
        for event in self._decoder.flush():
            self._on_event(event)
        return []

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


def _as_sent(press: KeyPress) -> str:
    """The characters that prompt-toolkit made this key press of."""
    if press.key == Keys.BracketedPaste:
        return PASTE_START + press.data + PASTE_END
    if press.key == Keys.WindowsMouseEvent:
        what, x, y = press.data.rsplit(";", 2)
        button = _WINDOWS_MOUSE.get(what)
        return "" if button is None else f"\x1b[<{button};{int(x) + 1};{int(y) + 1}M"
    return press.data
