"""One line of text entry: prompt-toolkit's buffer and editing keys, drawn on a canvas."""

from functools import cached_property

from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.input import DummyInput
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from p2pcats.text import clean
from p2pcats.ui.keyboard.decoder import DecodedKey
from p2pcats.ui.keyboard.input import ALT_EDITING_KEYS, key_presses
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.spans import cells, head, tail, width

# Its other keys begin a mode (selecting, searching, a macro) that this line could not show.
_EDITING_KEYS = """
    backspace delete left right home end c-left c-right c-delete c-home c-end
    c-a c-b c-d c-e c-f c-k c-t c-u c-w c-y c-_
"""


class LineEditor:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = Buffer(multiline=False)

    @property
    def text(self) -> str:
        """The line, made safe."""
        return clean(self._buffer.text, self._limit)

    def press(self, name: str, text: str) -> None:
        buffer = self._buffer
        if text:
            buffer.save_to_undo_stack()
            buffer.insert_text(clean(text, self._limit) if name == "paste" else text)
        elif name in _EDITING_KEYS.split() or name in ALT_EDITING_KEYS:
            with set_app(self._app):
                self._app.key_processor.feed_multiple(key_presses(DecodedKey(name)))
                self._app.key_processor.process_keys()
        buffer.delete_before_cursor(max(0, len(buffer.text) - self._limit))

    def draw(self, row: Canvas) -> None:
        document = self._buffer.document
        after = "".join(cells(document.text_after_cursor)) + " "
        under = cells(after)[0]
        x = row.put(0, 0, tail(document.text_before_cursor, row.width - 2), theme.BOLD)
        row.put(x, 0, under, "reverse")
        x += width(under)
        row.put(x, 0, head(after.removeprefix(under), row.width - x), theme.BOLD)

    @cached_property
    def _app(self) -> Application[None]:
        """It never runs. It is here for its key bindings, which act on its focused buffer."""
        layout = Layout(Window(BufferControl(self._buffer)))
        app: Application[None] = Application(layout, input=DummyInput(), output=DummyOutput())
        app.timeoutlen = None  # type: ignore[assignment]  # as documented: start no timer
        return app
