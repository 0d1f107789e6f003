"""Somebody else's waiting room, as a guest or as a spectator."""

import time

from p2pcats.app.old.room import Room
from p2pcats.app.old.seating import PendingSeat
from p2pcats.app.old.transport import Transport
from p2pcats.app.options import Options
from p2pcats.app.packets import Bye, Greeting, Join, Packet, Seating, Start
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.table.terms import Terms
from p2pcats.text import clean

WARN_AFTER = 3.0
GIVE_UP_AFTER = 90.0


class GuestRoom(Room):
    """`party` is whom to seat: each name, and its bot if it is one. A spectator brings nobody."""

    line: Transport

    def __init__(
        self,
        options: Options,
        line: Transport,
        host: bytes,
        opener: str,
        party: list[tuple[str, str | None]],
    ) -> None:
        super().__init__(options, line)
        self._host = host
        self._opener = opener
        self._heard = time.monotonic()
        self._take_chairs(party, [])
        self._open()

    def hear(self, sender: bytes, packet: Packet, size: int) -> None:
        if sender != self._host:
            return
        try:
            match packet:
                case Seating() if packet.game in GAMES:
                    self._heard = time.monotonic()
                    self._show(packet)
                    self._avoid_clashes(packet)
                case Start(terms, addresses):
                    self._sit(Terms(terms), self._opener, dict(enumerate(addresses)))
                case Bye(reason):
                    raise Problem(clean(reason) or "The opener closed the table.")
        except Problem as problem:
            self._fail(problem)

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        return None

    def _take_chairs(self, party: list[tuple[str, str | None]], taken: list[str]) -> None:
        self._chairs = []
        for name, bot in party:
            names = taken + [chair.player.name for chair in self._chairs]
            self._chairs.append(PendingSeat.take(self.options.home, name, names, self._key, bot))

    def _avoid_clashes(self, seating: Seating) -> None:
        """A second copy on one machine has the first one's key, until it takes another name."""
        others = [player for player in seating.players if player.link != self._key]
        if {player.key for player in others} & {chair.player.key for chair in self._chairs}:
            taken = [player.name for player in others] + [c.player.name for c in self._chairs]
            if len(others) + len(self._chairs) > seating.seats:
                raise Problem("That table has too few seats left.")
            self._take_chairs([(chair.wanted, chair.bot) for chair in self._chairs], taken)
            self._ask()

    def _ask(self) -> None:
        if self._chairs:
            self.line.send(self._host, Join(tuple(chair.player for chair in self._chairs)))

    def _every_second(self) -> None:
        self._ask()
        silence = time.monotonic() - self._heard
        warning = f"{self._opener}'s laptop does not answer." if silence > WARN_AFTER else None
        if silence > GIVE_UP_AFTER:
            self._fail(Problem(" ".join([str(warning), *self.line.endpoint.trouble()])))
        elif warning != self.warning:
            self.warning = warning
            self.on_change()

    def _farewell(self) -> None:
        self.line.send(self._host, Bye(""))
