"""The other laptops in one game: what is sent to each, and what is taken from each.

Packets and the time come in, and packets go out through `Presence`.
"""

from collections.abc import Iterator

from p2pcats.app.context import TableContext
from p2pcats.app.game.parting import Parting
from p2pcats.app.game.spectators import Spectators
from p2pcats.app.game.worker import NodeWorker, StepResult
from p2pcats.app.packets import (
    MAX_SPECTATORS,
    Departure,
    Heartbeat,
    PlayerState,
    Scoped,
    Start,
)
from p2pcats.app.presence import AWAY_AFTER
from p2pcats.app.storage.journal import JournalEntry, JournalHeader
from p2pcats.table.repair import Sync
from p2pcats.table.terms import Terms

_MISSED_BEAT = 1.5


class GamePeers:
    def __init__(
        self, context: TableContext, terms: Terms, header: JournalHeader, worker: NodeWorker
    ) -> None:
        self._presence = presence = context.presence
        #: By seat.
        self.links = [player.link for player in terms.players]
        self.others = [link for link in dict.fromkeys(self.links) if link != presence.key]
        self.spectators = Spectators(context, self.links, private=bool(header.code))
        self.parting = Parting(presence, terms.id, self.others)
        #: Whether this is the table's latest game. An earlier one talks only to those still in it.
        self.current = True
        self._context = context
        self._terms = terms
        self._header = header
        self._worker = worker
        self._met: set[bytes] = set()
        self._synced: set[bytes] = set()
        presence.set_seated(self.links)
        for seat, link in enumerate(self.links):
            presence.dial(link, header.addresses.get(seat))

    def audience(self) -> list[bytes]:
        return [*self.others, *sorted(self.spectators.admitted)]

    def all_heard(self) -> bool:
        """Whether nobody has missed a beat. Each laptop sends something every second."""
        presence = self._presence
        return all(presence.silence(link) < _MISSED_BEAT for link in self.audience())

    def away(self, seat: int) -> bool:
        return self._presence.silence_anywhere(self.links[seat]) > AWAY_AFTER

    def state(self, seat: int) -> PlayerState | None:
        """What a seat's laptop says of it."""
        return self._context.player_states(self.links[seat]).get(self._terms.players[seat].key)

    def departures(self) -> Iterator[tuple[bytes, Departure]]:
        """The players' laptops that have given this game up."""
        for link in self.others:
            attendance = self._presence.attendance(link)
            for departure in attendance.departures if attendance else ():
                if departure.table == self._terms.id:
                    yield link, departure

    def hear(self, sender: bytes, packet: Sync | Heartbeat, size: int) -> bool:
        """Say whether the worker has something to do."""
        if isinstance(packet, Sync):
            if sender not in self.others and sender not in self.spectators.admitted:
                return False
            self._synced.add(sender)
            self._met.add(sender)
            return self._worker.deliver(sender, packet, size)
        if sender in self.others:
            for link, milliseconds in zip(self.links, packet.silences, strict=False):
                self._presence.hear_of(link, milliseconds / 1000)
            self.spectators.hear_answers(packet.spectators, ())
            if self.parting.hear(sender, packet.finished):
                self.send_heartbeat()
        return False

    def publish(self, step: StepResult) -> None:
        for link, sync in step.outgoing:
            self._send(link, sync)
        if self.parting.note(step.done):
            self.send_heartbeat()  # at once, since we may be about to leave

    def tick(self, *, over: bool) -> None:
        """Once a second, and as soon as the game is open."""
        presence = self._presence
        for link in [link for link in self.spectators.admitted if link not in presence]:
            self.spectators.admitted.remove(link)
            self._met.discard(link)
            self._synced.discard(link)
            self._worker.forget(link)
        addresses = tuple(presence.address(link) for link in self.links)
        known = self._header.addresses
        if moved := {s: new for s, new in enumerate(addresses) if new and known.get(s) != new}:
            known |= moved
            self._worker.remember(JournalEntry(addresses=moved))
        for link in self.audience():
            if link not in self._met:
                self._met.add(link)
                self._worker.meet(link)
            if link not in self._synced and self._header.places and self.current:
                attendance = presence.attendance(link)
                # Nobody new is brought into a game that is over, unless they came to see it.
                if not (over and attendance and attendance.table):
                    presence.send(link, Start(self._terms.raw, addresses))
        self.send_heartbeat()

    def send_heartbeat(self) -> None:
        if self._header.places:
            silences = (min(self._presence.silence_anywhere(link), 3600) for link in self.links)
            heartbeat = Heartbeat(
                tuple(int(seconds * 1000) for seconds in silences),
                tuple(sorted(self.parting.finished)),
                tuple(self.spectators.watching()[:MAX_SPECTATORS]),
            )
            for link in self.audience():
                self._send(link, heartbeat)

    def _send(self, link: bytes, packet: Sync | Heartbeat) -> None:
        attendance = self._presence.attendance(link)
        if attendance and (self.current or attendance.table == self._terms.id):
            self._presence.send(link, Scoped(self._terms.id, packet))
        elif self.current:
            self._presence.send(link, packet)
