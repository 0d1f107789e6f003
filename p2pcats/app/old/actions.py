"""Every way to a table. Each ends in a waiting room or a sitting, or raises a `Problem`.

Whatever needs ZeroMQ is imported when it is used: a game against bots never loads it.
"""

import asyncio
import contextlib
import getpass
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from p2pcats.app.lobby.browser import TableBrowser, TableInfo
from p2pcats.app.old.bots import check_bots
from p2pcats.app.old.host_room import HostRoom
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.requests import ShowStatus
from p2pcats.app.old.room import Room
from p2pcats.app.old.worker import NodeWorker
from p2pcats.app.options import Options
from p2pcats.app.packets import Greeting
from p2pcats.app.storage.files import check_writable, explained
from p2pcats.app.storage.journal import Journal, Unfinished
from p2pcats.app.storage.records import keep_record
from p2pcats.errors import Problem
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.net.words import new_code
from p2pcats.table.terms import Terms, unused_name
from p2pcats.text import listed

if TYPE_CHECKING:
    from p2pcats.app.old.transport import Transport

#: A code is tried at this many private tables at most, as each try lets a false one guess once.
MOST_TRIES = 4
_OFFERS_CROSS = 0.4


def usual_name(options: Options) -> str:
    """What to call someone who has not said."""
    remembered = options.home.settings().name
    with contextlib.suppress(KeyError, OSError):
        return unused_name(remembered or getpass.getuser().title(), ())
    return unused_name("", ())


async def play(
    options: Options, game: Game, rules: Rules, bots: Sequence[str], starter: int | None = None
) -> LiveGame:
    """A game at this laptop alone, by the same protocol. `starter` counts people, then bots."""
    seats = len(options.names) + len(bots)
    room = HostRoom(options, None, game, rules, seats)
    await asyncio.gather(_prepare(options, game.name, seats), room.add_bots(bots))
    if room.roster and starter is not None:
        room.choose_starter(room.roster.members[starter].id)
    await room.start()
    return await room.sitting()


async def host(
    options: Options,
    game: Game,
    rules: Rules,
    seats: int | None = None,
    bots: Sequence[str] = (),
    *,
    private: bool = False,
    port: int | None = None,
    start_when_full: bool = False,
) -> HostRoom:
    """Open a table. Without `seats`, it takes as many as the rules allow."""
    if seats is None:
        seats = game.players[0]
        with contextlib.suppress(Problem):
            for count in game.players:
                game.check(count, rules)
                seats = count
    async with _line(options, port=port, code=new_code() if private else None) as line:
        room = HostRoom(options, line, game, rules, seats)
        await asyncio.gather(_prepare(options, game.name, seats), room.add_bots(bots))
        room.open(start_when_full=start_when_full)
        return room


async def seek(
    options: Options, target: str | None, code: str | None, tell: ShowStatus, *, to_play: bool
) -> Room:
    """Join or watch the table that a name, an id or an address means, or the only one."""
    tell("Looking for the table...")
    with TableBrowser(options.interface) as nearby:
        tables = await nearby.find(target, to_play=to_play, private=bool(code), tell=tell)
    if len(tables) > (MOST_TRIES if code else 1):
        choices = listed([str(table) for table in tables[:8]])
        raise Problem(f"There are several tables: {choices}. Give the name, id or address of one.")
    return await visit(options, tables, code, tell, to_play=to_play)


async def visit(
    options: Options,
    tables: Sequence[TableInfo],
    code: str | None,
    tell: ShowStatus,
    *,
    to_play: bool,
) -> Room:
    """Join or watch the first of `tables` that takes the code."""
    from p2pcats.app.old.guest_room import GuestRoom
    from p2pcats.net.admission import WrongCode

    name = unused_name(options.names[0], ()) if options.names else usual_name(options)
    greeting = Greeting("play" if to_play else "watch", name)
    party: list[tuple[str, str | None]] = [(name, None) for name in options.names if to_play]
    async with _line(options) as line:
        for table in tables:
            if not table.mismatch:
                await _prepare(options, table.game, table.seats)
            waiting = "the players to let you in" if table.playing else "the game to start"
            tell(f"Joining {table}..." if to_play else f"Found {table}. Waiting for {waiting}...")
            try:
                opener = await line.enter(table, greeting, code, tell)
                return GuestRoom(options, line, opener, table.name, party)
            except WrongCode:
                if table is tables[-1]:
                    raise
        raise Problem("There is no such table.")


async def resume(options: Options, game: Unfinished) -> LiveGame:
    """Return to the same seats. The people's are played by `options.stand_in`, if there is one."""
    journal = Journal(game.path)
    setup = journal.setup
    try:
        if options.record:
            check_writable(options.record)
            setup.record = str(options.record.absolute())
        if setup.link is None:
            return LiveGame(options, setup, journal, None)
        async with _line(options, secret=setup.link, prefer=setup.port, code=setup.code) as line:
            return LiveGame(options, setup, journal, line)
    except BaseException:
        journal.close()
        raise


def abandon(options: Options, game: Unfinished) -> None:
    """Give a game up for good. Its record is kept, and its secrets are deleted. This blocks."""
    if not game.mine:
        with explained("set aside", game.path):
            game.path.replace(game.path.with_suffix(".unreadable"))
        return
    with contextlib.closing(Journal(game.path)) as journal:
        engine = NodeWorker(Terms(journal.setup.terms), journal.setup, journal, ())
        engine.begin()
        journal.setup.record = None
        keep_record(options.home, journal.setup, engine.node)
        journal.destroy()


async def rematch(sitting: LiveGame) -> Room:
    """Close a finished game, and offer another to the same table, or take up such an offer."""
    terms, company = sitting.terms, sitting.company
    seats = sitting.progress.seats
    mine = [(terms.names[place.seat], place.bot) for place in sitting.setup.places]
    options = replace(sitting.options, names=tuple(n for n, bot in mine if not bot), record=None)
    # Rounds that were one per player stay so, if somebody has left.
    rules = terms.rules if terms.rules.changes(len(terms.names)) else terms.game.rules.read({})
    await sitting.linger(2)
    await sitting.close(hang_up=False)
    if company is None:
        room = HostRoom(options, None, terms.game, rules, len(mine))
        await room.add_bots([bot for _, bot in mine if bot])
        room.open(start_when_full=True)
        return room

    from p2pcats.app.old.guest_room import GuestRoom

    line = company.line
    guests = {company.links[seat] for seat in seats} - {line.key}
    count = len(mine) + sum(company.links[seat] != line.key for seat in seats)
    async with _closed_on_failure(line):
        room = HostRoom(options, line, terms.game, rules, count)
        await room.add_bots([bot for _, bot in mine if bot])
        offers = company.offers & guests
        company.disband(guests)
        if not offers:
            room.open(start_when_full=True, guests=guests, order=[p.key for p in terms.players])
            # Two people may offer at once. The lower key's room then stands.
            await asyncio.sleep(_OFFERS_CROSS)
            if not (offers := {rival for rival in room.rivals if rival < line.key}):
                return room
            room.vacate()
            line.announce(None)
        opener = min(offers)
        return GuestRoom(options, line, opener, terms.names[company.links.index(opener)], mine)


async def _prepare(options: Options, game: str, players: int) -> None:
    """Find out now whatever would otherwise spoil the game for everyone later."""
    if options.record:
        check_writable(options.record)
    if options.stand_in:
        await check_bots(options, game, players, [options.stand_in])


def _line(options: Options, **details: Any) -> contextlib.AbstractAsyncContextManager["Transport"]:
    from p2pcats.app.old.transport import Transport

    return _closed_on_failure(Transport(options.interface, **details))


@contextlib.asynccontextmanager
async def _closed_on_failure(line: "Transport") -> AsyncIterator["Transport"]:
    try:
        yield line
    except BaseException:
        await line.endpoint.close()
        raise
