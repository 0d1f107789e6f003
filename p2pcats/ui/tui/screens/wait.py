"""What is on show while something slow is done."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from p2pcats.progress import OnProgress
from p2pcats.ui.background import on_thread
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text

T = TypeVar("T")

_BAR_COLUMNS = 30


def progress_bar(done: int, total: int) -> str:
    full = _BAR_COLUMNS * done // max(total, 1)
    return f"{'█' * full}{'░' * (_BAR_COLUMNS - full)} {100 * done // max(total, 1)}%"


class Wait(Screen[T | None]):
    """The answer is the job's, or None if the player gives up, which cancels the job."""

    def __init__(
        self, title: str, job: Callable[[], Awaitable[T]], status: Callable[[], str]
    ) -> None:
        super().__init__()
        self._title = title
        self._job = job
        self._status = status

    async def live(self) -> None:
        await self.terminal.painted()
        self.finish(await self._job())

    def keys(self) -> list[KeyBinding]:
        return [KeyBinding("escape q", "stop waiting", partial(self.finish, None))]

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "p2pcats")
        words: list[Text] = [[(theme.BOLD, self._title)], "", *self._status().splitlines()]
        cats.says(canvas.part(2, 2, canvas.width - 4), cats.Mood.SLEEPY, words)


async def wait_for(terminal: Terminal, title: str, job: Callable[[OnProgress], T]) -> T | None:
    """Run a blocking job under a progress bar. None means that the player stopped waiting."""
    bar = ""

    def show(done: int, total: int) -> None:
        nonlocal bar
        bar = progress_bar(done, total)
        terminal.redraw()

    return await terminal.show(Wait(title, partial(on_thread, job, show), lambda: bar))
