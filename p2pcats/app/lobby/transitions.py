"""From a waiting room to the start of a game's journal, and from a game back to the room."""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from p2pcats.app.context import TableContext
from p2pcats.app.lobby.guest_room import GuestRoom, can_run_room
from p2pcats.app.lobby.host_room import HostRoom
from p2pcats.app.lobby.plan import RoomPlan
from p2pcats.app.packets import Address
from p2pcats.app.storage.journal import JournalHeader
from p2pcats.table.terms import Terms


def journal_header(
    context: TableContext,
    room: HostRoom | GuestRoom,
    terms: Terms,
    record: Path | None,
    results: bytes,
) -> JournalHeader:
    """Make the secrets for our seats, with all that it takes to resume and to find the room."""
    presence, plan = context.presence, room.plan
    addresses: Iterable[Address | None]
    if isinstance(room, GuestRoom):
        host, opener, addresses = room.host, room.opener, room.addresses
    else:
        host, opener = presence.key, room.plan.opener
        addresses = (presence.address(player.link) for player in terms.players)
    header = JournalHeader(
        terms.raw,
        context.players.take_seats(terms),
        time.time(),
        opener,
        str(record.absolute()) if record else None,
        addresses={seat: address for seat, address in enumerate(addresses) if address},
        hints=plan.hints_allowed if plan else False,
        room=plan.id if plan else None,
        host=host,
        results=results,
    )
    if transport := presence.transport:
        endpoint = transport.endpoint
        header.link, header.port, header.code = transport.secret, endpoint.port, endpoint.code
    return header


def plan_after(terms: Terms, header: JournalHeader, before: RoomPlan | None) -> RoomPlan:
    """The room with the players of these terms. After a resume, there is no `before`."""
    if before and before.game is terms.game:
        return replace(before, players=terms.players, starting=False)
    return RoomPlan.from_terms(terms, header.room or _first_host(terms, header), header.opener)


def host_after(context: TableContext, terms: Terms, header: JournalHeader) -> bytes:
    """Everyone has the same terms, and so finds the same laptop to run the room."""
    host = _first_host(terms, header)
    if context.options.script:
        return host
    links = (host, *(player.link for player in terms.players))
    return next((link for link in links if can_run_room(context, link)), host)


def _first_host(terms: Terms, header: JournalHeader) -> bytes:
    return header.host or terms.players[0].link
