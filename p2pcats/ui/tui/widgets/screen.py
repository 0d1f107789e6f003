"""What every screen and dialog is: something to draw, keys that work, and an answer to await."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from p2pcats.errors import Problem
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Action, Canvas
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.layouts import latin_key

if TYPE_CHECKING:
    from p2pcats.ui.tui.terminal import Terminal

T = TypeVar("T")


class Screen(ABC, Generic[T]):
    #: Whether it is drawn over the screen below. If so, it draws its own keys.
    floats = False
    #: Whether letters are typed into it, rather than being keys.
    takes_text = False
    #: Set while it is shown.
    terminal: "Terminal"

    def __init__(self) -> None:
        self.answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        #: Why the last key was refused. The next key clears it.
        self.refusal = ""
        self._tasks: set[asyncio.Task[object]] = set()

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def keys(self) -> list[KeyBinding]:
        """The keys for what is happening now."""

    def standing_keys(self) -> list[KeyBinding]:
        """The keys that seldom change, which have a row of their own."""
        return []

    async def live(self) -> None:
        """Runs for as long as the screen is shown. If it fails, so does `Terminal.show`."""

    def letter_keys(self) -> list[KeyBinding]:
        """The keys that some keyboard layouts cannot type."""
        return [key for key in (*self.keys(), *self.standing_keys()) if len(key.name) == 1]

    def interrupted(self) -> bool:
        """Take Ctrl-C, or return False to let it end the program."""
        return False

    def finish(self, answer: T) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)

    def press(self, name: str, text: str) -> bool:
        """Return whether the key meant anything here."""
        for key in (*self.keys(), *self.standing_keys()):
            if latin_key(name) in key.names.split():
                self.do(key.action)
                return True
        return False

    def do(self, action: Action) -> None:
        """Run what the player asked for. A `Problem` is not a failure here, but a refusal."""

        async def go_on(rest: Coroutine[Any, Any, object]) -> None:
            try:
                await rest
            except Problem as problem:
                self.refusal = str(problem)

        self.refusal = ""
        try:
            if asyncio.iscoroutine(rest := action()):
                self.spawn(go_on(rest))
        except Problem as problem:
            self.refusal = str(problem)

    def spawn(self, job: Coroutine[Any, Any, object]) -> None:
        """Run a job until it ends or the screen closes."""

        def ended(task: asyncio.Task[object]) -> None:
            self._tasks.discard(task)
            self.terminal.redraw()
            error = None if task.cancelled() else task.exception()
            if error and not self.answer.done():
                self.answer.set_exception(error)

        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(ended)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()


def title_bar(canvas: Canvas, title: str, words: str = "") -> None:
    bar = canvas.part(0, 0, rows=1)
    bar.fill(theme.BAR)
    end = bar.put(1, 0, title, f"{theme.BAR} bold")
    if words:
        labelled = f"table words: {words} "
        bar.right(0, labelled if end + len(labelled) < bar.width else f"{words} ", theme.BAR)
