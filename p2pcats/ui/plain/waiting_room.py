"""The waiting room in plain lines."""

import asyncio
from collections.abc import Iterator

from p2pcats.app.old.host_room import HostRoom
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.room import Room
from p2pcats.app.old.snapshots import Roster
from p2pcats.errors import Problem
from p2pcats.text import clean
from p2pcats.ui.plain.console import Console, InputWaiter, Left

_COMMANDS = (
    "Type 'start', 'bot NAME', 'person NAME', 'remove SEAT', 'move SEAT TO', "
    "'first SEAT' (or 'first lots') or 'quit'."
)


async def wait_in(room: Room, console: Console) -> LiveGame:
    waiter = InputWaiter(console)
    room.on_change = waiter.alert
    started = asyncio.ensure_future(room.sitting())
    started.add_done_callback(waiter.alert)
    console.choices = lambda: ["start", "bot greedy", "bot search", "first lots", "quit"]
    if isinstance(room, HostRoom) and room.line and not started.done():
        code = f" --code {room.code}" if room.code else ""
        console.say(f"The table is open. Others type: p2pcats join{code}")
        if room.addresses:
            console.say(f"If they do not see it, they add: {' or '.join(room.addresses)}")
        if console.live or room.awaits_start:
            console.say(_COMMANDS)
    roster = warning = None
    try:
        while not started.done():
            if room.roster and room.roster != roster:
                console.say(*_describe(room.roster, roster is None))
            if room.warning and room.warning != warning:
                console.say(room.warning)
            roster, warning = room.roster, room.warning
            if line := await waiter.wait(asking=isinstance(room, HostRoom) and room.awaits_start):
                try:
                    await _obey(room, line)
                except Problem as problem:
                    console.say(str(problem))
        return started.result()
    finally:
        started.cancel()
        await waiter.close()
        await room.close()


def _describe(roster: Roster, first: bool) -> Iterator[str]:
    if first and roster.house_rules:
        yield f"House rules: {'; '.join(roster.house_rules)}."
    seated = ", ".join(
        f"{seat} {member.name}{' (bot)' * member.bot}{' (starts)' * (member.id == roster.starter)}"
        for seat, member in enumerate(roster.members, 1)
    )
    yield f"{roster.game.title}, {len(roster.members)} of {roster.seats} seats: {seated}."


async def _obey(room: Room, line: str) -> None:
    verb, _, rest = " ".join(line.split()).partition(" ")
    verb = verb.lower()
    if verb in ("quit", "q"):
        raise Left
    if not isinstance(room, HostRoom) or room.roster is None:
        raise Problem("The opener starts the game. Type 'quit' to leave.")
    match verb, rest.split():
        case "start", []:
            await room.start()
        case "bot", _:
            await room.add_bots([rest or "search"])
        case "person", [_, *_]:
            room.add_person(rest)
        case "remove", [_, *_]:
            room.remove(_member(room.roster, rest))
        case "move", [who, *_, to] if to in list("12345"):
            room.move(_member(room.roster, who), int(to) - 1)
        case "first", [_, *_]:
            room.choose_starter(None if rest.lower() == "lots" else _member(room.roster, rest))
        case _:
            raise Problem(_COMMANDS)


def _member(roster: Roster, who: str) -> bytes:
    for seat, member in enumerate(roster.members, 1):
        if who.casefold() in (str(seat), member.name.casefold()):
            return member.id
    raise Problem(f"Nobody here is '{clean(who)}'. Give a seat's number or a name.")
