"""The lobby in plain lines."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from p2pcats.app.lobby.browser import TableBrowser, TableInfo
from p2pcats.app.old import actions
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.room import Room
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import load_rules
from p2pcats.app.storage.journal import Unfinished, unfinished
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.ui.plain.console import Console, Left

_FIRST_LOOK = 0.3


async def choose_table(options: Options, console: Console) -> Room | LiveGame:
    games = " or ".join(f"'{name}' ({game.title})" for name, game in GAMES.items())
    console.choices = lambda: [f"{verb} {name}" for verb in ("play", "host") for name in GAMES]
    with TableBrowser(options.interface) as nearby:
        await asyncio.sleep(_FIRST_LOOK)
        while True:
            tables = nearby.tables
            console.say(*(f"{n}: {_entry(table)}" for n, table in enumerate(tables, 1)))
            console.say(
                f"{'' if tables else 'No table is nearby. '}Type 'play GAME' for a game against "
                f"a bot, or 'host GAME' (add 'private' for a code), where GAME is {games}.",
                "Or type 'join NUMBER', 'watch NUMBER', 'resume', 'quit', or Enter to look again.",
            )
            try:
                if found := await _obey(options, console, tables, await console.read()):
                    return found
                if not nearby.tables:
                    console.say(*nearby.trouble())
            except Problem as problem:
                console.say(str(problem))


async def choose_unfinished(options: Options, console: Console) -> Unfinished:
    """The latest unfinished game, unless there are several and a person to pick one."""
    while games := unfinished(options.home, options.names):
        if len(games) == 1 or not console.live:
            return games[0]
        console.say(*(f"{number}: {game}" for number, game in enumerate(games, 1)))
        console.say(
            "Type a number to resume that game, or 'abandon NUMBER'. Enter takes the first."
        )
        match (await console.read()).lower().split():
            case []:
                return games[0]
            case ["quit" | "q"]:
                raise Left
            case ["abandon", number] if (index := _index(number, games)) is not None:
                await asyncio.to_thread(actions.abandon, options, games[index])
            case [number] if (index := _index(number, games)) is not None:
                return games[index]
    raise Problem("There is no unfinished game here, other than any that is open right now.")


async def _obey(
    options: Options, console: Console, tables: list[TableInfo], line: str
) -> Room | LiveGame | None:
    match line.lower().split():
        case ["play", name] if name in GAMES:
            return await actions.play(options, GAMES[name], load_rules(None, name), ["search"])
        case ["host", name, *rest] if name in GAMES and rest in ([], ["private"]):
            return await actions.host(
                options, GAMES[name], load_rules(None, name), private=bool(rest)
            )
        case ["join" | "watch" as verb, *rest] if len(rest) < 2:
            index = _index(rest[0] if rest else "1", tables)
            if index is None:
                raise Problem("There is no table with that number.")
            code = None
            if tables[index].private:
                console.say("That table is private. Type its code.")
                code = await console.read()
            chosen = tables[index : index + 1]
            return await actions.visit(options, chosen, code, console.say, to_play=verb == "join")
        case ["resume"]:
            return await actions.resume(
                options, await choose_unfinished(replace(options, names=()), console)
            )
        case ["quit" | "q"]:
            raise Left
        case []:
            return None
    raise Problem("That was not understood.")


def _index(number: str, choices: Sequence[object]) -> int | None:
    return next((index for index in range(len(choices)) if number == str(index + 1)), None)


def _entry(table: TableInfo) -> str:
    state = "playing" if table.playing else f"{len(table.players)} of {table.seats} seats taken"
    return f"{table}: {table.mismatch or state + ', private' * table.private}"
