"""Lines in and lines out: a prompt with completion at a terminal, bare lines on a pipe."""

import asyncio
import contextlib
import queue
import sys
import textwrap
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

_LONGEST_LINE = 1000


class Left(Exception):
    """The player has left, or there is no more input."""


class Console:
    """With `quiet_stdout`, everything goes to standard error, to leave the other for JSON."""

    def __init__(self, *, quiet_stdout: bool = False, prompting: bool = True) -> None:
        self._out = sys.stderr if quiet_stdout else sys.stdout
        #: Whether a person is typing. They may type at any time; a script is read only when asked.
        self.live = prompting and sys.stdin is not None and sys.stdin.isatty()
        self.choices: Callable[[], Sequence[str]] = tuple
        self._next: asyncio.Future[str] | None = None
        self._requests: queue.SimpleQueue[asyncio.Future[str]] | None = None
        self._session: PromptSession[str] | None = None
        if self.live and self._out.isatty():
            with contextlib.suppress(Exception):  # Git Bash is a terminal with no console
                self._session = self._prompt_session()

    def say(self, *lines: str) -> None:
        app = self._session.app if self._session else None
        if app and app.is_running and not app.is_done:
            # Take the prompt down, with whatever is half typed, and draw it again below.
            app.renderer.erase()
            app.invalidate()
        for line in lines:
            if app and len(line) >= (width := app.output.get_size().columns) > 0:
                line = textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
            print(line, file=self._out, flush=True)

    async def read(self) -> str:
        """The next line. Raises `Left` at its end, and gives "quit" for Ctrl-C."""
        if self._session:
            self._session.app.erase_when_done = False
            try:
                return await self._session.prompt_async("> ", handle_sigint=False)
            except KeyboardInterrupt:
                return "quit"
            except EOFError:
                raise Left from None
        if self._next is None:
            self._next = self._request()
        # Shielded, so that a line which was asked for is not lost if the asker moves on.
        line = await asyncio.shield(self._next)
        self._next = None
        if not line:
            raise Left
        return line.strip()

    def withdraw(self) -> None:
        """Leave no trace of a prompt that is about to be cancelled."""
        if self._session:
            self._session.app.erase_when_done = True

    def _request(self) -> asyncio.Future[str]:
        loop = asyncio.get_running_loop()

        def serve(requests: queue.SimpleQueue[asyncio.Future[str]]) -> None:
            # A reader of its own: Python aborts at exit if a thread is blocked in `sys.stdin`.
            with (
                open(0, encoding="utf-8-sig", errors="replace", closefd=False) as lines,
                contextlib.suppress(RuntimeError),
            ):
                while True:
                    wanted = requests.get()
                    loop.call_soon_threadsafe(wanted.set_result, lines.readline(_LONGEST_LINE))

        if self._requests is None:
            self._requests = queue.SimpleQueue()
            threading.Thread(target=serve, args=[self._requests], daemon=True).start()
        wanted: asyncio.Future[str] = loop.create_future()
        self._requests.put(wanted)
        return wanted

    def _prompt_session(self) -> "PromptSession[str]":
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.output import create_output
        from prompt_toolkit.shortcuts import CompleteStyle

        from p2pcats.ui.keyboard.input import DecodedInput, key_presses

        completer = WordCompleter(lambda: list(self.choices()), ignore_case=True, sentence=True)
        return PromptSession(
            completer=completer,
            complete_style=CompleteStyle.READLINE_LIKE,
            enable_suspend=True,
            input=DecodedInput(key_presses),
            output=create_output(self._out),
        )


class InputWaiter:
    """Waits for a line or for news, whichever is first, and keeps the prompt up in between."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._news = asyncio.Event()
        self._reading: asyncio.Task[str] | None = None

    def alert(self, *_: object) -> None:
        self._news.set()

    async def wait(self, *, asking: bool) -> str | None:
        """A line, or None for news. A script's lines are read only when we are `asking`."""
        if self._reading is None and (asking or self._console.live):
            self._reading = asyncio.create_task(self._console.read())
            self._reading.add_done_callback(self.alert)
        if not (self._reading and self._reading.done()):
            await self._news.wait()
        self._news.clear()
        if self._reading and self._reading.done():
            reading, self._reading = self._reading, None
            return reading.result()
        return None

    async def close(self) -> None:
        if self._reading:
            self._console.withdraw()
            self._reading.cancel()
            await asyncio.gather(self._reading, return_exceptions=True)
