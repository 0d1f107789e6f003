"""The prompt-toolkit application: a stack of screens, with keys and clicks for the top one."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from functools import lru_cache, partial
from itertools import starmap
from typing import Any, TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout import screen as raster
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.keys import draw_keys
from p2pcats.ui.tui.widgets.screen import Screen

T = TypeVar("T")

# 80x24 is what we ask for, but a status line or two can be spared.
LEAST_COLUMNS, LEAST_ROWS = 80, 22
MOST_COLUMNS, MOST_ROWS = 160, 50
_KEY_NAMES = {"c-m": "enter", "c-j": "enter", "c-h": "backspace", "c-i": "tab", " ": "space"}
_WHEEL = {MouseEventType.SCROLL_UP: "scroll-up", MouseEventType.SCROLL_DOWN: "scroll-down"}
_char = lru_cache(maxsize=8192)(raster.Char)


class Terminal:
    def __init__(self) -> None:
        self._stack: list[Screen[Any]] = []
        self._inputs: asyncio.Queue[Callable[[Screen[Any]], None]] = asyncio.Queue()
        self._restacked = asyncio.Event()
        self._painted = asyncio.Event()
        self._on_show: tuple[Screen[Any] | None, Canvas] = None, Canvas(0, 0)
        self._ending: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        bindings = KeyBindings()
        bindings.add(Keys.Any)(self._key)
        self._app: Application[None] = Application(
            Layout(_CanvasControl(self._paint, self._mouse)),
            key_bindings=bindings,
            full_screen=True,
            mouse_support=True,
            include_default_pygments_style=False,
            # Elsewhere a signal tells of a resize, and an idle table need not wake to look.
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
        )
        self._app.ttimeoutlen = 0.05  # how long Esc waits to see if it begins a longer key

    async def run(self, story: Coroutine[Any, Any, None]) -> None:
        """Hold the terminal until `story` ends or the player quits, and always give it back."""
        telling = asyncio.create_task(story)
        listening = asyncio.create_task(self._listen())
        showing = asyncio.create_task(self._app.run_async(set_exception_handler=False))
        jobs = telling, listening, showing, self._ending
        with _quick_turns(), _on_signals(self.quit):
            try:
                ended, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for job in jobs:
                    job.cancel()
                await asyncio.gather(*jobs, return_exceptions=True)
        with contextlib.suppress(EOFError):  # the terminal has gone
            for job in ended:
                job.result()

    async def show(self, screen: Screen[T]) -> T:
        screen.terminal = self
        self._stack.append(screen)
        screen.spawn(screen.live())
        self._restack()
        try:
            return await screen.answer
        finally:
            self._stack.remove(screen)
            screen.close()
            self._restack()

    def quit(self) -> None:
        if not self._ending.done():
            self._ending.set_result(None)

    def redraw(self) -> None:
        self._app.invalidate()

    async def painted(self) -> None:
        """Wait until a first screen is up."""
        if self._stack:
            await self._painted.wait()

    def bell(self) -> None:
        self._app.output.bell()

    def _restack(self) -> None:
        self._restacked.set()
        self.redraw()

    # Input.

    def _key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        if key in (Keys.ControlC, Keys.SIGINT):
            if not any(screen.interrupted() for screen in reversed(self._stack)):
                self.quit()
        elif key == Keys.ControlL:
            self._app.renderer.clear()
        else:
            name = key.value if isinstance(key, Keys) else key.lower()
            text = event.data if key == Keys.BracketedPaste or not isinstance(key, Keys) else ""
            self._inputs.put_nowait(lambda top: top.press(_KEY_NAMES.get(name, name), text))

    def _mouse(self, event: MouseEvent) -> object:
        seen, canvas = self._on_show
        pressed = (event.event_type, event.button) == (MouseEventType.MOUSE_DOWN, MouseButton.LEFT)
        if wheel := _WHEEL.get(event.event_type):
            self._inputs.put_nowait(lambda top: top.press(wheel, ""))
        elif pressed and (action := canvas.clicked(*event.position)):
            self._inputs.put_nowait(lambda top: top.do(action) if top is seen else None)
        return NotImplemented  # so that merely moving the mouse draws nothing

    async def _listen(self) -> None:
        """One input at a time, so that a key typed ahead reaches the screen it was meant for."""
        while True:
            deliver = await self._inputs.get()
            while not self._stack or self._stack[-1].answer.done():
                self._restacked.clear()
                await self._restacked.wait()
            deliver(self._stack[-1])
            self.redraw()
            await asyncio.sleep(0)  # lets a dialog that it asked for open

    # Output.

    def _paint(self, columns: int, rows: int) -> Canvas:
        if not self._stack:  # between two screens, the old one stays up
            return self._on_show[1]
        canvas = Canvas(max(columns, LEAST_COLUMNS), max(rows, LEAST_ROWS))
        try:
            self._draw(canvas.middle(MOST_COLUMNS, MOST_ROWS))
        except Exception as error:
            # The event loop would only log it, over the screen, at every frame.
            if not self._ending.done():
                self._ending.set_exception(error)
        if columns < LEAST_COLUMNS or rows < LEAST_ROWS:
            canvas.put(0, 0, "Make this window 80x24 or bigger.".ljust(canvas.width), theme.ALERT)
        self._on_show = self._stack[-1], canvas
        self._painted.set()
        return canvas

    def _draw(self, canvas: Canvas) -> None:
        base = max((n for n, screen in enumerate(self._stack) if not screen.floats), default=0)
        for screen in self._stack[base:]:
            canvas.forget_clicks()
            screen.draw(canvas if screen.floats else canvas.part(0, 0, rows=canvas.height - 2))
        if not screen.floats:
            draw_keys(canvas.part(1, 0), canvas.height - 2, screen.keys())
            draw_keys(canvas.part(1, 0), canvas.height - 1, screen.standing_keys())


class _CanvasControl(Window):
    """A window that copies a canvas cell for cell, which is far quicker than laying out text."""

    def __init__(
        self, paint: Callable[[int, int], Canvas], mouse: Callable[[MouseEvent], object]
    ) -> None:
        super().__init__()
        self._paint = paint
        self._mouse = mouse

    def write_to_screen(
        self,
        screen: raster.Screen,
        mouse_handlers: MouseHandlers,
        write_position: raster.WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        columns, rows = write_position.width, write_position.height
        for y, row in enumerate(self._paint(columns, rows).grid[:rows]):
            screen.data_buffer[y].update(enumerate(starmap(_char, row[:columns])))
            mouse_handlers.mouse_handlers[y].default_factory = lambda: self._mouse
        screen.height = rows


@contextlib.contextmanager
def _quick_turns() -> Iterator[None]:
    """A key press gives up the GIL several times, and a busy thread keeps it 5 ms each time."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


@contextlib.contextmanager
def _on_signals(leave: Callable[[], None]) -> Iterator[None]:
    """Leave properly when told to stop, rather than die with the terminal in raw mode."""
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as handlers:
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                loop.add_signal_handler(number, leave)
                handlers.callback(partial(loop.remove_signal_handler, number))
        yield
