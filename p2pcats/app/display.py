"""The time at a table as a front end sees it."""

from msgspec.structs import replace

from p2pcats.app.evening import Evening
from p2pcats.app.game.display import game_snapshot
from p2pcats.app.lobby.display import room_snapshot
from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.snapshots import Snapshot
from p2pcats.text import listed


def table_snapshot(evening: Evening, base: Snapshot) -> Snapshot:
    context, room, game = evening.context, evening.room, evening.game
    shown = game if evening.phase in ("playing", "result") else None
    networked = context.presence.transport is not None
    people = [player.person for player in context.players.people]
    if shown:  # the opener may have numbered a name
        names = {player.id: shown.terms.names[seat] for seat, player in shown.people.items()}
        people = [replace(person, name=names.get(person.id, person.name)) for person in people]
    return replace(
        base,
        phase=evening.phase,
        status=base.status or _status(evening),
        people=tuple(people),
        phones_expected=context.players.phones_expected,
        room=room_snapshot(context, room, evening.tonight.standings) if room else None,
        game=game_snapshot(shown, networked=networked) if shown else None,
    )


def _status(evening: Evening) -> str:
    room, game = evening.room, evening.game
    if isinstance(room, GuestRoom) and room.plan is None:
        return room.warning or "Waiting for the table to answer..."
    if evening.phase != "starting":
        return ""
    late: list[str] = []
    if room and room.plan:
        seats = zip(room.plan.names, room.plan.players, strict=True)
        late = [name for name, player in seats if not room.plan.state(player).ready]
    elif game and game.step:
        late = [game.terms.names[seat] for seat in game.votes().late]
    elif game and game.worker.restored:
        return f"Reading the saved game... {int(game.worker.restored * 10) * 10}%"
    return f"Starting. Waiting for {listed(late)}..." if late else "Starting..."
