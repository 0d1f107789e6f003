"""What the waiting room and the games at one table share."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from p2pcats.app.clock import Clock
from p2pcats.app.lobby.seating import LocalPlayers
from p2pcats.app.options import Options
from p2pcats.app.packets import MAX_DEPARTURES, Departure, PlayerState
from p2pcats.app.presence import Presence


@dataclass
class TableContext:
    options: Options
    clock: Clock
    presence: Presence
    players: LocalPlayers
    #: Adds a line from the program to what people read.
    note: Callable[[str], None]
    #: The games that this laptop has given up, which it tells the others.
    departures: deque[Departure] = field(default_factory=lambda: deque(maxlen=MAX_DEPARTURES))
    #: Every game that was offered here and is not to be started again.
    past_tables: deque[bytes] = field(default_factory=lambda: deque(maxlen=256))

    def player_states(self, link: bytes) -> dict[bytes, PlayerState]:
        """What a laptop says of its players, by their keys."""
        attendance = self.presence.attendance(link)
        own = self.players.states if link == self.presence.key else ()
        return {state.key: state for state in (attendance.players if attendance else own)}
