"""The class that every bot extends."""

import random
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from p2pcats.games import Event, Move

MOVE_TIME = 5.0


class Bot:
    """One seat in one game. Options, as in `mine:depth=2`, are keyword arguments of `__init__`.

    Views are typed `Any` here so that a subclass can name the view of the game it plays.
    """

    #: The games it plays, such as `("trophy",)`. None means all.
    games: ClassVar[Collection[str] | None] = None
    #: The numbers of players it can play with, such as `(2, 3)`. None means all.
    players: ClassVar[Collection[int] | None] = None
    #: Seconds allowed for a move, callbacks included. The kit sets it before `__init__`.
    move_time: float = MOVE_TIME

    @cached_property
    def rng(self) -> random.Random:
        """The bot's own generator. The kit sets a seeded one before `__init__`."""
        return random.Random()

    def choose(self, view: Any) -> "Move":
        """Return one of `view.legal_moves`."""
        raise NotImplementedError(f"{type(self).__name__} has no choose(self, view)")

    def on_start(self, view: Any) -> None:
        """Called first, with the first view that this bot is shown."""

    def on_event(self, event: "Event") -> None:
        """Called once for each event of the history, in order, before the next `choose`."""

    def on_end(self, view: Any) -> None:
        """Called last, with the view of the finished game."""
