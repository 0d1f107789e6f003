"""Does less on each tick while a game only waits for somebody to move.

A full tick repeats what the other laptops may have lost, and takes a new snapshot. While all of
them are heard and hold what we hold, that is seldom needed. Silence is still checked on every
tick, and heartbeats still go every second, since a laptop that cannot hear another relies on them.
"""

from p2pcats.app.evening import Evening
from p2pcats.app.packets import Packet, Start

#: Seconds without news before ticks are skipped, and then between full ones.
IDLE_AFTER = 3
FULL_TICK_EVERY = 4
_TICKS_A_SECOND = 2


class IdleTicks:
    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self._quiet_ticks = 0

    def wake(self) -> None:
        """Call on any news or request."""
        self._quiet_ticks = 0

    def hear(self, packet: Packet) -> None:
        """A laptop that has restarted sends `Start` until it has heard what we hold."""
        if isinstance(packet, Start):
            self.wake()

    def take(self, whole_second: bool) -> bool:
        """Do the little that an idle tick needs, or return False if it must be a full one."""
        evening = self._evening
        game = evening.game if evening.phase == "playing" else None
        evening.context.presence.tick()
        self._quiet_ticks = self._quiet_ticks + 1 if game and game.is_settled else 0
        seconds = self._quiet_ticks // _TICKS_A_SECOND
        if not game or seconds < IDLE_AFTER or (whole_second and seconds % FULL_TICK_EVERY == 0):
            return False
        if whole_second:
            game.peers.send_heartbeat()
        return True
