"""Keys. One list says what works now, what the screen shows, and what can be clicked."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct

from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Action, Canvas
from p2pcats.ui.tui.widgets.spans import width

_CAPS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}


class KeyBinding(Struct, frozen=True):
    #: Between spaces, such as "escape q". The first is the one shown.
    names: str
    #: With no label, the key works but is not shown.
    label: str
    action: Action
    #: Shown beside the next key, whose label is for both.
    paired: bool = False

    @property
    def name(self) -> str:
        return self.names.split()[0]

    @property
    def cap(self) -> str:
        return _CAPS.get(self.name, self.name.title() if self.name[1:] else self.name)


def across(label: str, step: Callable[[int], object]) -> list[KeyBinding]:
    return [
        KeyBinding("left s-tab", "", partial(step, -1), paired=True),
        KeyBinding("right tab", label, partial(step, 1)),
    ]


def up_down(label: str, step: Callable[[int], object]) -> list[KeyBinding]:
    return [
        KeyBinding("up scroll-up s-tab", "", partial(step, -1), paired=True),
        KeyBinding("down scroll-down tab", label, partial(step, 1)),
    ]


def draw_keys(canvas: Canvas, y: int, keys: Iterable[KeyBinding]) -> None:
    x = 0
    for key in keys:
        if key.label or key.paired:
            text = [(theme.ACCENT, key.cap), ("", key.label and f" {key.label}")]
            canvas.part(x, y, width(text), 1).on_click(key.action)
            x = canvas.put(x, y, text) + (2 if key.label else 1)
