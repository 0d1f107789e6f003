"""How a command tells a screen which table to go to."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias

from p2pcats.app.options import Options

if TYPE_CHECKING:
    from p2pcats.app.old.live import LiveGame
    from p2pcats.app.old.room import Room

#: Shows a line to someone who is waiting.
ShowStatus: TypeAlias = Callable[[str], None]
#: One of `ways`, with all but the options filled in: the screen may have yet to ask for a name.
TableRequest: TypeAlias = Callable[[Options, ShowStatus], Awaitable["Room | LiveGame"]]
