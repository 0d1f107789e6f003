"""After a restart, a laptop hears what the others hold before it signs anything.

If its disk lost a message that had been sent, signing another for that place would be cheating.
Any laptop may hold the only copy, so each must be heard, and a spectator speaks for none of them.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from p2pcats.table.referee import Referee
from p2pcats.table.repair import Peer

#: How many ticks in a row a laptop must be in touch with one that we hear, for all that it holds
#: to have reached us that way.
RELAY_TICKS = 5


class CatchUp:
    def __init__(self, referee: Referee, seats: Collection[int] = (), *, lost: bool = False):
        """Wait to hear from `seats`. With `lost`, something is known to be missing from the disk.

        Without it the wait is only a precaution, which a vote or a relay may cut short.
        """
        self._referee = referee
        self._waiting = set(seats)
        self._heard_any = False
        self._relayed: Counter[int] = Counter()
        self.lost = lost

    @property
    def unheard(self) -> tuple[int, ...]:
        if self._referee.over:
            return ()
        return tuple(seat for seat in self._referee.dealer.state.seats if seat in self._waiting)

    def allows_drop(self, leavers: Collection[int]) -> bool:
        """Without `lost`, those who are voted out need not be heard. With it, nobody votes."""
        return all(seat in leavers for seat in self.unheard)

    def update(self, peers: Mapping[bytes, Peer]) -> None:
        """Stop waiting for each laptop whose status shows nothing that we lack."""
        for seat in self.unheard:
            peer = peers.get(self._referee.terms.players[seat].link)
            if peer and peer.holds_nothing_new(self._referee):
                self._waiting.remove(seat)
                self._heard_any = True

    def tick(self, in_touch: Collection[int]) -> None:
        if self._heard_any and not self.lost:
            self._relayed = Counter({seat: self._relayed[seat] + 1 for seat in in_touch})
            self._waiting -= {seat for seat in in_touch if self._relayed[seat] >= RELAY_TICKS}
