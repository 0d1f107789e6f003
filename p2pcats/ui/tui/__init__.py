"""The full-screen application.

`terminal` shows a stack of `screens`, each built from `widgets`. `navigation` follows the client's
phase from one to the next. A game's own drawing and keys are in `boards`; the rest knows no game.
"""

from typing import TYPE_CHECKING

from p2pcats.app import Client, DataFolder, Profile, requests
from p2pcats.ui.tui.navigation import Navigator
from p2pcats.ui.tui.terminal import Terminal

if TYPE_CHECKING:
    from p2pcats.app import Replay
    from p2pcats.bots.arena.story import Story

__all__ = ["history", "replay", "run", "saved_game"]


async def run(client: Client, first: requests.TableRequest | None) -> None:
    """Go to a table, or with no request to the lobby."""
    terminal = Terminal(client.profile.look)
    await terminal.run(Navigator(terminal, client).run(first))


async def history(home: DataFolder) -> None:
    from p2pcats.ui.tui.screens.history import HistoryScreen

    terminal = Terminal(Profile(home).look)
    await terminal.run(terminal.show(HistoryScreen(home)))


async def replay(game: "Replay") -> None:
    from p2pcats.ui.tui.screens.replay import ReplayScreen

    terminal = Terminal(Profile(DataFolder.default()).look)
    await terminal.run(terminal.show(ReplayScreen(game)))


async def saved_game(story: "Story", seat: int | None) -> None:
    from p2pcats.ui.tui.screens.saved_game import SavedGameScreen

    terminal = Terminal(Profile(DataFolder.default()).look)
    await terminal.run(terminal.show(SavedGameScreen(story, seat)))
