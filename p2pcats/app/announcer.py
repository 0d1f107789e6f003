"""What this laptop keeps telling the others about itself: its notice, attendance and results."""

from typing import TYPE_CHECKING

from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.lobby.host_room import HostRoom
from p2pcats.app.packets import Attendance, Notice, Results

if TYPE_CHECKING:
    from p2pcats.app.evening import Evening


class Announcer:
    def __init__(self, evening: "Evening") -> None:
        self._evening = evening
        self._presence = evening.context.presence
        self._sent: dict[bytes, Attendance] = {}

    def announce(self, *, resend: bool) -> None:
        """Send whatever has changed or, with `resend`, the attendance to everyone."""
        if transport := self._presence.transport:
            attendance = self._attendance()
            sent, self._sent = self._sent, dict.fromkeys(self._presence, attendance)
            for link in self._presence:
                if resend or sent.get(link) != attendance:
                    self._presence.send(link, attendance)
            transport.announce(self._notice(private=bool(transport.endpoint.code)))

    def greet(self, link: bytes) -> None:
        """A laptop has just started, and has heard nothing that was sent before."""
        self._sent.pop(link, None)

    def share_results(self) -> None:
        """Only with a laptop that is in the room too: another may be about to see for itself."""
        tonight = self._evening.tonight
        for link in self._results_partners():
            attendance = self._presence.attendance(link)
            if attendance and not attendance.playing and attendance.results != tonight.digest:
                self._presence.send(link, tonight.packet())

    def hear_results(self, sender: bytes, results: Results) -> None:
        if sender in self._results_partners() and sender in self._presence.seated:
            self._evening.tonight.merge(results)

    def _results_partners(self) -> list[bytes]:
        room = self._evening.room
        return [room.host] if isinstance(room, GuestRoom) else [*self._presence] if room else []

    def _notice(self, *, private: bool) -> Notice | None:
        evening, game = self._evening, self._evening.game
        if evening.leaving or evening.problem:
            return None
        if isinstance(evening.room, HostRoom):
            return evening.room.notice(private)
        if game and game.here and (evening.room is None or game.needed):
            terms, names = game.terms, game.terms.names
            return Notice(terms.game.name, names, game.header.opener, len(names), private, terms.id)
        return None

    def _attendance(self) -> Attendance:
        evening = self._evening
        context, game, room = evening.context, evening.game, evening.room
        spectators = game.peers.spectators if game and room is None else None
        host = room.host if isinstance(room, GuestRoom) else self._presence.key
        return Attendance(
            name=evening.name,
            host=(game.header.host or host) if game and room is None else host,
            table=game.terms.id if game else None,
            playing=evening.in_game,
            stays=evening.stays,
            leaving=evening.leaving,
            players=context.players.states if room or evening.in_game else (),
            departures=tuple(context.departures),
            knocking=tuple(spectators.at_our_door().items()) if spectators else (),
            welcomed=tuple(spectators.welcomed) if spectators else (),
            refused=tuple(spectators.refused) if spectators else (),
            results=evening.tonight.digest,
        )
