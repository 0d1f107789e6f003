"""A waiting room as a front end sees it."""

from collections.abc import Iterator

from p2pcats.app.context import TableContext
from p2pcats.app.lobby.agreement import is_seated
from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.lobby.host_room import HostRoom
from p2pcats.app.lobby.plan import RoomPlan
from p2pcats.app.lobby.seating import LocalPlayer, table_words
from p2pcats.app.packets import SeatState
from p2pcats.app.snapshots import Member, RoomSnapshot, Standing
from p2pcats.errors import Problem
from p2pcats.table.terms import Player, check_names
from p2pcats.text import listed, look_alike_key

FIRST_RELEASE = "the first release, with no standings, waiting-room chat, hints setting or leaving"


def room_snapshot(
    context: TableContext, room: HostRoom | GuestRoom, standings: tuple[Standing, ...]
) -> RoomSnapshot | None:
    plan = room.plan
    if plan is None:
        return None
    transport = context.presence.transport
    hosting = isinstance(room, HostRoom)
    members = tuple(
        _member(name, plan.state(player), _ours(context, room, player))
        for name, player in zip(plan.names, plan.players, strict=True)
    )
    # Words for a room that does not hold our own keys could be any other room's.
    vouched = transport and (not context.players or any(member.here for member in members))
    return RoomSnapshot(
        game=plan.game,
        rules=plan.rules,
        house_rules=plan.house_rules,
        seats=plan.seats,
        members=members,
        starter=None if plan.starting_seat is None else members[plan.starting_seat].id,
        hints=plan.hints_allowed,
        opener=plan.opener,
        is_opener=hosting,
        awaits_start=isinstance(room, HostRoom) and not (room.start_when_full or plan.starting),
        networked=transport is not None,
        words=table_words(plan.players) if vouched else "",
        code=transport.endpoint.code if transport else None,
        addresses=tuple(f"{ip}:{port}" for ip, port in transport.endpoint.addresses())
        if transport
        else (),
        standings=standings,
        watching=not (hosting or context.players or context.players.phones_expected),
        spectators=plan.spectators,
        warnings=tuple(_warnings(context, room, plan, members)),
        changes=room.changes if isinstance(room, GuestRoom) else (),
        starting=plan.starting,
    )


def _ours(context: TableContext, room: HostRoom | GuestRoom, player: Player) -> LocalPlayer | None:
    ours = context.players.with_key(player.key)
    if ours is None or player.link != context.presence.key:
        return None
    # A kept seat still has the last game's nonce.
    offer = Player(ours.offer.name, player.key, player.nonce, player.link)
    return ours if isinstance(room, HostRoom) or is_seated(offer, player) else None


def _member(name: str, state: SeatState, ours: LocalPlayer | None) -> Member:
    player = state.player
    notes = {
        "a bot plays": player.bot_plays,
        "away": player.away,
        "at the result": not state.ready,
        "first release": state.first_release,
    }
    return Member(
        id=ours.id if ours else player.key,
        name=name,
        bot=player.kind == "bot",
        here=ours is not None,
        phone=player.kind == "phone",
        note=next((note for note, applies in notes.items() if applies), ""),
    )


def _warnings(
    context: TableContext, room: HostRoom | GuestRoom, plan: RoomPlan, members: tuple[Member, ...]
) -> Iterator[str]:
    presence = context.presence
    if isinstance(room, GuestRoom):
        if room.warning:
            yield room.warning
        if plan.starting and not room.ready:
            yield f"{plan.opener} wants to start the next game, and is waiting for you."
        seated = {member.id: member for member in members if member.here}
        for player in context.players.people:
            name = player.offer.name
            if player.id not in seated and len(members) >= plan.seats:
                yield f"The table is full. {name} gets the next seat that is free."
            elif player.id in seated and look_alike_key(seated[player.id].name) != look_alike_key(
                name
            ):
                yield f"Somebody else here is called {name}, so you are {seated[player.id].name}."
        try:
            check_names(plan.players)
        except Problem as problem:
            yield f"This laptop will not sit down, as {problem}."
        if presence.is_first_release(room.host):
            yield f"{plan.opener}'s laptop runs {FIRST_RELEASE} for good."
    if plan.majority not in (None, presence.key) and context.players:
        assert plan.majority
        yield (
            f"One laptop holds most seats ({plan.names_at(plan.majority)}), so it alone could "
            "vote to go on without you."
        )
    seats = zip(plan.names, plan.players, strict=True)
    if older := [name for name, player in seats if plan.state(player).first_release]:
        yield f"{listed(older)} {'run' if older[1:] else 'runs'} {FIRST_RELEASE} for good."
