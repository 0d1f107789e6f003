"""The full-screen application.

`terminal` shows a stack of `screen`s, each drawn on a `canvas`. `visit` says which comes when.
A game's own drawing and keys are in `boards`; the rest knows no game.
"""

from typing import TYPE_CHECKING

from p2pcats.app.old.requests import TableRequest
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import DataFolder
from p2pcats.ui.tui.navigation import Navigator
from p2pcats.ui.tui.terminal import Terminal

if TYPE_CHECKING:
    from p2pcats.app.old.live import LiveGame
    from p2pcats.app.storage.records import Replay

__all__ = ["replay", "run"]


async def run(options: Options, errand: TableRequest | None) -> "LiveGame | None":
    """Go to a table, or with no errand to the lobby. Return the last game that was sat at."""
    terminal = Terminal(options.home.settings().look)
    visit = Navigator(terminal, options)
    await terminal.run(visit.make(errand))
    return visit.sitting


async def replay(game: "Replay") -> None:
    from p2pcats.ui.tui.screens.replay import ReplayScreen

    terminal = Terminal(DataFolder.default().settings().look)
    await terminal.run(terminal.show(ReplayScreen(game)))
