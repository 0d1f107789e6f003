"""The first screen of all, and the loading that waits until a screen is up."""

import asyncio
import importlib

from p2pcats.app.options import Options
from p2pcats.text import MAX_NAME
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.dialogs import InputDialog


async def load(terminal: Terminal) -> None:
    """Import all that a game needs, on a thread, so that keys work in the meantime."""
    await terminal.painted()
    for module in ("p2pcats.app.old.actions", "p2pcats.ui.tui.screens.table"):
        await asyncio.to_thread(importlib.import_module, module)


async def ask_name(terminal: Terminal, options: Options) -> str | None:
    """Ask once, and remember the answer. None means that the player would rather leave."""
    name = await terminal.show(_Welcome(options))
    if name is not None:
        name = name or await _usual_name(terminal, options)
        options.home.remember_name(name)
    return name


async def _usual_name(terminal: Terminal, options: Options) -> str:
    await load(terminal)
    from p2pcats.app.old.actions import usual_name

    return usual_name(options)


class _Welcome(InputDialog):
    def __init__(self, options: Options) -> None:
        question = [(theme.BOLD, "Hello! What is your name?")]
        super().__init__("p2pcats", question, "The other players will see it.", limit=MAX_NAME)
        self._options = options

    async def live(self) -> None:
        usual = await _usual_name(self.terminal, self._options)
        self._paragraphs.append(f"Or just press Enter to be {usual}.")
