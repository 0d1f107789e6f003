"""Signals while the full screen is up: being told to stop, Ctrl-Z, and `fg`. Windows has none."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator

from prompt_toolkit.application import Application


@contextlib.contextmanager
def handled(app: Application[None], leave: Callable[[], None]) -> Iterator[None]:
    """Never die or stop with the terminal in raw mode, and take it again after a stop."""
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as installed:
        if sys.platform != "win32":
            for number, handler in {
                signal.SIGTERM: leave,
                signal.SIGHUP: leave,
                signal.SIGTSTP: lambda: suspend(app, whole_job=False),
                signal.SIGCONT: lambda: _take_terminal(app),
            }.items():
                loop.add_signal_handler(number, handler)
                installed.callback(loop.remove_signal_handler, number)
        yield


def suspend(app: Application[None], *, whole_job: bool) -> None:
    """Give the terminal back and stop. The whole job includes a parent such as `make`."""
    if sys.platform != "win32":
        app.renderer.erase()
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        with app.input.cooked_mode():
            os.kill(0 if whole_job else os.getpid(), signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
        app.invalidate()


def _take_terminal(app: Application[None]) -> None:
    """After SIGSTOP, which cannot be caught, the shell has changed the modes and the screen."""
    if app.is_running:
        # The application's own raw mode restores the first modes at the end.
        app.input.raw_mode().__enter__()
        app.renderer.erase()
        app.invalidate()
