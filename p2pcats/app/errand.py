"""How a command tells a screen which table to go to."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias

from p2pcats.app.options import Options

if TYPE_CHECKING:
    from p2pcats.app.room import Room
    from p2pcats.app.sitting import Sitting

#: Shows a line to someone who is waiting.
Tell: TypeAlias = Callable[[str], None]
#: One of `ways`, with all but the options filled in: the screen may have yet to ask for a name.
Errand: TypeAlias = Callable[[Options, Tell], Awaitable["Room | Sitting"]]
