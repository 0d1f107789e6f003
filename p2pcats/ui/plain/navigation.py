"""A whole visit in the plain mode: a name, a table, a game, and perhaps another."""

from collections.abc import Callable
from dataclasses import replace

from p2pcats.app.old import actions
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.requests import TableRequest
from p2pcats.app.old.room import Room
from p2pcats.app.old.snapshots import Outcome
from p2pcats.app.options import Options
from p2pcats.text import MAX_NAME, clean
from p2pcats.ui.plain.console import Console, Left
from p2pcats.ui.plain.table import PlainTable
from p2pcats.ui.plain.waiting_room import wait_in


async def visit(
    options: Options,
    errand: TableRequest,
    console: Console,
    report: Callable[[Outcome, LiveGame], None],
    *,
    rematches: bool,
) -> None:
    """`report` is called as each game ends or is left. Raises `Left` if none was begun."""
    if not options.names:
        options = replace(options, names=(await _name(options, console),))
    place = await errand(options, console.say)
    while True:
        sitting = await wait_in(place, console) if isinstance(place, Room) else place
        outcome = None
        try:
            outcome = await PlainTable(sitting, console).run()
            report(outcome, sitting)
            if not (rematches and sitting.people and await _again(sitting, console)):
                await _part(sitting, console)
                return
            place = await actions.rematch(sitting)
        except Left:
            return
        finally:
            standing = await sitting.close()
            if outcome is None and sitting.record:
                report(standing, sitting)


async def _name(options: Options, console: Console) -> str:
    usual = actions.usual_name(options)
    if options.home.settings().name or not console.live:
        return usual
    console.say(f"What is your name? Enter keeps '{usual}'.")
    typed = await console.read()
    if typed == "quit":
        raise Left
    name = clean(typed, MAX_NAME) or usual
    options.home.remember_name(name)
    return name


async def _again(sitting: LiveGame, console: Console) -> bool:
    def tell_of_offer() -> None:
        if sitting.rematch_offered:
            sitting.on_change = lambda: None
            console.say("Somebody has offered a rematch.")

    sitting.on_change = tell_of_offer
    console.choices = lambda: ["again"]
    console.say("Type 'again' for a rematch, or press Enter to leave.")
    return (await console.read()).strip().lower() in ("again", "a", "rematch", "r")


async def _part(sitting: LiveGame, console: Console) -> None:
    await sitting.linger(2)
    if sitting.needed:
        console.say("Staying a little, until everyone has the end of the game...")
        await sitting.linger()
