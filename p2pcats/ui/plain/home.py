"""The lobby in plain lines."""

import asyncio
from collections.abc import Sequence

from p2pcats import app
from p2pcats.app import Client, Session, TableInfo, Unfinished, requests
from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.text import typed_words
from p2pcats.ui.plain import past_games
from p2pcats.ui.plain.console import Console, Left
from p2pcats.ui.plain.part import Part, numbered, split_command

_FIRST_LOOK = 0.3
_HELP = {
    "play GAME": "a game against your usual cat",
    "level": "list the five cats; 'level 3' picks one",
    "host GAME": "open a table for other laptops; add 'private' for a code",
    "share GAME": "take turns at this laptop, with or without bots",
    "join NUMBER": "sit down at a listed table; 'watch NUMBER' only watches",
    "join ADDRESS": "the same for a table that is not listed; add its code, if it has one",
    "resume": "return to an unfinished game",
    "history": "past games; then 'replay NUMBER', 'review NUMBER' or 'verify NUMBER'",
    "name NAME": "change your name",
    "quit": "leave p2pcats",
}


class PlainHome(Part):
    def __init__(self, client: Client, session: Session, console: Console) -> None:
        super().__init__(client, session, console)
        self._tables: Sequence[TableInfo] = ()
        self._listed = False

    async def look(self) -> None:
        await self.session.perform(requests.Browse())
        await asyncio.sleep(_FIRST_LOOK)

    def show(self) -> bool:
        if not self._listed:
            self._listed, self._tables = True, self.session.snapshot.tables
            games = " or ".join(f"'{name}' ({game.title})" for name, game in GAMES.items())
            self.say(
                *(f"{n}: {_entry(table)}" for n, table in enumerate(self._tables, 1)),
                f"{'' if self._tables else 'No table is nearby. '}Type 'play GAME' for a game "
                f"against a bot, or 'host GAME' to open a table, where GAME is {games}.",
                "Or type 'join NUMBER', 'resume', 'history', 'help', or Enter to look again.",
            )
        return True

    def choices(self) -> list[str]:
        starts = [f"{verb} {name}" for verb in ("play", "host", "share") for name in GAMES]
        return [*starts, "join", "watch", "resume", "history", "level", "help", "quit"]

    async def obey(self, line: str) -> None:
        session, (verb, rest) = self.session, split_command(line)
        match verb, typed_words(rest):
            case "play", [name] if name in GAMES:
                await self._go(requests.PlayNow(name))
            case "host", [name, *more] if name in GAMES and more in ([], ["private"]):
                await self._go(requests.OpenRoom(name, private=bool(more)))
            case "share", [name] if name in GAMES:
                await self._go(requests.OpenRoom(name, networked=False))
            case "join" | "watch", _:
                await self._join(rest, watch=verb == "watch")
            case "resume", []:
                game = await choose_unfinished(self.client, session, self.console, ())
                await self._go(requests.Resume(game))
            case "level", _:
                if (index := numbered(rest, len(OPPONENTS))) is not None:
                    session.send(requests.SetLevel(index + 1))
                mine = self.client.profile.level
                for cat in OPPONENTS:
                    yours = " You play this one." * (cat.level == mine)
                    self.say(f"{cat.level}: {cat.name}, {cat.description}.{yours}")
            case "name", _ if rest:
                session.send(requests.SetName(rest))
                self.say(f"Hello, {session.snapshot.names[0]}!")
            case "history" | "replay" | "review" | "verify", _:
                await past_games.obey(self.client.options.home, self.console, verb, rest)
            case "help" | "?", []:
                self.say(*(f"{words}: {meaning}" for words, meaning in _HELP.items()))
            case "quit" | "q" | "exit", []:
                raise Left
            case "", []:
                self._listed = False
                if not session.snapshot.tables:
                    self.say(*session.snapshot.advice)
            case _:
                raise Problem("That was not understood. Type 'help' for what you can do.")

    async def _join(self, typed: str, *, watch: bool) -> None:
        target, _, code = (typed or "1").partition(" ")
        table: TableInfo | str = target
        if (index := numbered(target, len(self._tables))) is not None:
            table = self._tables[index]
            if table.private and not code:
                self.say("That table is private. Type its code.")
                code = await self.console.read()
        elif target.isdecimal():
            raise Problem("There is no table with that number.")
        await self._go(requests.JoinTable(table, code or None, watch))

    async def _go(self, request: requests.TableRequest) -> None:
        try:
            await self.session.perform(request)
        except Problem:
            await self.session.perform(requests.Browse())
            raise


async def choose_unfinished(
    client: Client, session: Session, console: Console, names: Sequence[str]
) -> Unfinished:
    """The latest unfinished game, unless there are several and a person to pick one."""
    while games := app.unfinished(client.options.home, names):
        if len(games) == 1 or not console.live:
            return games[0]
        console.say(*(f"{number}: {game}" for number, game in enumerate(games, 1)))
        console.say(
            "Type a number to resume that game, or 'abandon NUMBER'. Enter takes the first."
        )
        match typed_words(await console.read()):
            case []:
                return games[0]
            case ["quit" | "q"]:
                raise Left
            case ["abandon", number] if (index := numbered(number, len(games))) is not None:
                await session.perform(requests.Abandon(games[index]))
            case [number] if (index := numbered(number, len(games))) is not None:
                return games[index]
    raise Problem("There is no unfinished game here, other than any that is open right now.")


def _entry(table: TableInfo) -> str:
    state = "playing" if table.playing else f"{len(table.players)} of {table.seats} seats taken"
    return f"{table}: {table.mismatch or state + ', private' * table.private}"
