"""The other laptops at this table: whose links are admitted, who is heard, and what each says.

A laptop that falls silent stays admitted, so one that slept finds its way back by itself.
"""

import logging
import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from p2pcats.app.clock import Clock
from p2pcats.app.packets import MAX_LAPTOPS, Address, Attendance, Packet

if TYPE_CHECKING:
    from p2pcats.app.transport import Transport

AWAY_AFTER = 2.4
#: A laptop that is silent for this long is no longer waited for at the start, or to run the room.
GONE_AFTER = 6.0
#: The link key in the terms of a game with no network.
NO_LINK = bytes(32)

logger = logging.getLogger(__name__)


@dataclass
class _Laptop:
    #: When it was last heard here, and by anyone. At first, when it was admitted.
    heard: float
    relayed: float
    first_packet: float = math.inf
    attendance: Attendance | None = None
    latest: dict[type, Packet] = field(default_factory=dict)
    was_away: bool = False


class Presence:
    """With no transport, there is never anyone else."""

    def __init__(self, transport: "Transport | None", clock: Clock) -> None:
        self.transport = transport
        self.key = transport.key if transport else NO_LINK
        #: The links that have seats, which are never dropped to make room.
        self.seated: Collection[bytes] = ()
        #: Those and all that have had seats here, any of which may come to run the waiting room.
        self.ever_seated: deque[bytes] = deque(maxlen=64)
        self._clock = clock
        self._laptops: dict[bytes, _Laptop] = {}

    def __contains__(self, link: bytes) -> bool:
        return link in self._laptops

    def __iter__(self) -> Iterator[bytes]:
        return iter(list(self._laptops))

    def set_seated(self, links: Iterable[bytes]) -> None:
        self.seated = dict.fromkeys(links)
        self.ever_seated.extend([link for link in self.seated if link not in self.ever_seated])

    def admit(self, link: bytes) -> None:
        if self.transport and link != self.key and link not in self._laptops:
            if len(self._laptops) >= MAX_LAPTOPS - 1:
                self.expel(max((k for k in self if k not in self.seated), key=self.silence))
            now = self._clock.now()
            self._laptops[link] = _Laptop(now, now)
            self.transport.endpoint.admit(link)

    def dial(self, link: bytes, address: Address | None) -> None:
        """Admit a link, and call it whenever it is silent."""
        self.admit(link)
        if self.transport and link in self:
            self.transport.endpoint.keep(link, address)

    def expel(self, link: bytes) -> None:
        if self.transport and self._laptops.pop(link, None):
            self.transport.endpoint.expel(link)

    def address(self, link: bytes) -> Address | None:
        return self.transport.endpoint.address(link) if self.transport else None

    def send(self, link: bytes, packet: Packet) -> None:
        if self.transport and self.silence(link) < 2 * GONE_AFTER:
            self.transport.send(link, packet)

    def hear(self, link: bytes, packet: Packet) -> bool:
        """Say whether it differs from that laptop's last of its kind. Most are only repeated."""
        laptop = self._laptops[link]
        laptop.heard = self._clock.now()
        laptop.first_packet = min(laptop.first_packet, laptop.heard)
        if isinstance(packet, Attendance):
            laptop.attendance = packet
        before, laptop.latest[type(packet)] = laptop.latest.get(type(packet)), packet
        return packet != before

    def hear_of(self, link: bytes, seconds_ago: float) -> None:
        if laptop := self._laptops.get(link):
            laptop.relayed = max(laptop.relayed, self._clock.now() - seconds_ago)

    def tick(self) -> None:
        """Count pings too: a laptop that is busy, or has nothing to say, is still there."""
        now = self._clock.now()
        for link, laptop in self._laptops.items():
            assert self.transport
            laptop.heard = max(laptop.heard, now - self.transport.endpoint.silence(link))
            if (away := now - laptop.heard > AWAY_AFTER) != laptop.was_away:
                laptop.was_away = away
                logger.info("laptop %s is %s", link[:4].hex(), "silent" if away else "heard again")

    def silence(self, link: bytes) -> float:
        """Seconds since we heard it."""
        if link == self.key:
            return 0.0
        laptop = self._laptops.get(link)
        return self._clock.now() - laptop.heard if laptop else math.inf

    def silence_anywhere(self, link: bytes) -> float:
        """Seconds since any player heard it."""
        laptop = self._laptops.get(link)
        return min(self.silence(link), self._clock.now() - laptop.relayed if laptop else math.inf)

    def attendance(self, link: bytes) -> Attendance | None:
        laptop = self._laptops.get(link)
        return laptop.attendance if laptop else None

    def has_left(self, link: bytes) -> bool:
        attendance = self.attendance(link)
        return bool(attendance and attendance.leaving)

    def is_here(self, link: bytes, within: float = AWAY_AFTER) -> bool:
        return self.silence(link) <= within and not self.has_left(link)

    def is_first_release(self, link: bytes) -> bool:
        """Whether it has talked for a while, with none of the packets added since."""
        laptop = self._laptops.get(link)
        return bool(laptop and not laptop.attendance and laptop.heard - laptop.first_packet > 3)
