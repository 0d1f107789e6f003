"""The prompt-toolkit application: a stack of screens, with keys and clicks for the top one."""

import asyncio
import contextlib
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from typing import Any, TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings, KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout import screen as raster
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.output import create_output

from p2pcats.ui.keyboard.decoder import Click, CursorReport, DecodedKey, Event
from p2pcats.ui.keyboard.input import DecodedInput
from p2pcats.ui.tui import signals
from p2pcats.ui.tui.look import Look
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import offer_letter_keys
from p2pcats.ui.tui.widgets.keys import draw_keys
from p2pcats.ui.tui.widgets.screen import Screen

T = TypeVar("T")

# 80x24 is what we ask for, but a status line or two can be spared.
LEAST_COLUMNS, LEAST_ROWS = 80, 22
MOST_COLUMNS, MOST_ROWS = 160, 50
# prompt-toolkit keeps a Windows console's last column to itself, and we draw nothing needed there.
_HIDDEN_COLUMNS = 1 if sys.platform == "win32" else 0
# How long ESC waits to see if it begins a sequence. It is longer while text is typed, because
# after a false Esc the rest of the sentence would be taken for keys.
ESCAPE_WAIT, ESCAPE_WAIT_IN_TEXT = 0.05, 0.5
REPEAT_WITHIN = 0.35
_NOTICE_TIME = 3.0
# An earlier program may have left the keypad sending escape sequences.
_NUMERIC_KEYPAD = "\x1b>"


class Terminal:
    def __init__(self, look: str = "auto") -> None:
        #: Whether the key being delivered came just after the same key, on whichever screen.
        self.repeated = False
        self._last_input: tuple[Event | None, float] = None, 0.0
        self._notice = ""
        self._notice_timer: asyncio.TimerHandle | None = None
        self._stack: list[Screen[Any]] = []
        self._inputs: asyncio.Queue[Callable[[Screen[Any]], None]] = asyncio.Queue()
        self._restacked = asyncio.Event()
        self._painted = asyncio.Event()
        self._on_show: tuple[Screen[Any] | None, Canvas] = None, Canvas(0, 0)
        self._ending: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        output = create_output()
        self.look = Look(look, output)
        bindings = KeyBindings()
        bindings.add(Keys.SIGINT)(lambda _: self._interrupt())
        self._app: Application[None] = Application(
            Layout(_CanvasControl(self._paint, self.look)),
            input=DecodedInput(self._take),
            output=output,
            key_bindings=bindings,
            full_screen=True,
            mouse_support=True,
            include_default_pygments_style=False,
            # Elsewhere a signal tells of a resize, and an idle table need not wake to look.
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
        )
        self._app.before_render += self._prepare

    async def run(self, job: Coroutine[Any, Any, None]) -> None:
        """Hold the terminal until `job` ends or the player quits, and always give it back."""
        working = asyncio.create_task(job)
        listening = asyncio.create_task(self._listen())
        showing = asyncio.create_task(self._app.run_async(set_exception_handler=False))
        tasks = working, listening, showing, self._ending
        with _quick_turns(), signals.handled(self._app, self.quit):
            try:
                ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        with contextlib.suppress(EOFError):  # the terminal has gone
            for task in ended:
                task.result()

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
        typing = self._stack and self._stack[-1].takes_text
        self._app.ttimeoutlen = ESCAPE_WAIT_IN_TEXT if typing else ESCAPE_WAIT
        self._restacked.set()
        self.redraw()

    def _prepare(self, app: Application[None]) -> None:
        """Before the first frame, when raw mode keeps the terminal's answers from being echoed."""
        if app.render_counter == 1:
            if app.output.responds_to_cpr:
                app.output.write_raw(_NUMERIC_KEYPAD)
            self.look.measure()

    # Input.

    def _take(self, event: Event) -> list[KeyPress]:
        match event:
            case CursorReport(x):
                self.look.measured(x)
                self.redraw()
            case DecodedKey("c-c"):
                self._interrupt()
            case DecodedKey("c-l"):
                self._app.renderer.clear()
                self.redraw()
            case DecodedKey("c-z"):
                signals.suspend(self._app, whole_job=True)
            case _:
                last, last_at = self._last_input
                self._last_input = event, (now := time.monotonic())
                if isinstance(event, Click):
                    self._inputs.put_nowait(partial(self._click, event, *self._on_show))
                else:
                    repeated = event == last and now - last_at < REPEAT_WITHIN
                    self._inputs.put_nowait(partial(self._press, event, repeated))
        return []

    def _interrupt(self) -> None:
        if not any(screen.interrupted() for screen in reversed(self._stack)):
            self.quit()
        self.redraw()

    def _click(
        self, click: Click, seen: Screen[Any] | None, canvas: Canvas, top: Screen[Any]
    ) -> None:
        self.repeated = False
        if top is seen and (action := canvas.clicked(click.x, click.y)):
            self._notify("")
            top.do(action)

    def _press(self, key: DecodedKey, repeated: bool, top: Screen[Any]) -> None:
        self.repeated = repeated
        self._notify("")
        if top.press(key.name, key.text):
            return
        if not key.name.isascii() and top.letter_keys():
            top.spawn(offer_letter_keys(top, key.text))
        elif key.name == "paste":
            self._notify("Pasted text does nothing here.")
        elif key.name == "enter" or key.text.strip():
            what = f"'{key.text}'" if key.text else "Enter"
            self._notify(f"{what} does nothing just now. The keys on show are those that work.")

    def _notify(self, notice: str) -> None:
        """Show a line above the keys for a moment."""
        if self._notice_timer:
            self._notice_timer.cancel()
        self._notice = notice
        if notice:
            loop = asyncio.get_running_loop()
            self._notice_timer = loop.call_later(_NOTICE_TIME, self._notify, "")
        self.redraw()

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
        if columns + _HIDDEN_COLUMNS < LEAST_COLUMNS or rows < LEAST_ROWS:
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
        if self._notice:
            canvas.put(0, canvas.height - 3, f" {self._notice} ", theme.CHOSEN)


class _CanvasControl(Window):
    """A window that copies a canvas cell for cell, which is far quicker than laying out text."""

    def __init__(self, paint: Callable[[int, int], Canvas], look: Look) -> None:
        super().__init__()
        self._paint = paint
        self._look = look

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
            screen.data_buffer[y].update(enumerate(self._look.chars(row[:columns])))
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
