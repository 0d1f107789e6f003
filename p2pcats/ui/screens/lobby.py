"""The lobby: games to start, tables nearby, and games left unfinished."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from p2pcats.app.options import Options
from p2pcats.app.requests import TableRequest
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Game
from p2pcats.text import MAX_NAME, clean
from p2pcats.ui.screens import cats, errands, ink
from p2pcats.ui.screens.boards import board_for
from p2pcats.ui.screens.canvas import Canvas
from p2pcats.ui.screens.cats import Mood
from p2pcats.ui.screens.dialogs import Ask, Confirm, Menu, Message, Reader, draw_choice
from p2pcats.ui.screens.keys import Key, up_down
from p2pcats.ui.screens.screen import Screen, title_bar
from p2pcats.ui.screens.typeset import Text, padded, shortened
from p2pcats.ui.screens.welcome import load

if TYPE_CHECKING:
    from p2pcats.app.lobby.browser import TableBrowser, TableInfo
    from p2pcats.app.storage.journal import Unfinished

_LONGEST_ANSWER = 80


@dataclass(frozen=True)
class _Row:
    #: Keeps the cursor on the same thing while tables come and go.
    id: object
    label: str
    detail: str
    #: A click presses the first.
    keys: list[Key]


class Lobby(Screen[TableRequest | None]):
    """`trouble` is why the player is back from the last errand, if something went wrong."""

    def __init__(self, options: Options, trouble: str) -> None:
        super().__init__()
        self.options = options
        self._trouble = trouble
        self._nearby: TableBrowser | None = None
        self._tables: list[TableInfo] = []
        self._unfinished: list[Unfinished] = []
        self._looked_a_while = False
        self._at: object = None

    async def live(self) -> None:
        if self._trouble:
            sorry = Message("That did not work", self._trouble, mood=Mood.PUZZLED)
            self.spawn(self.terminal.show(sorry))
        await load(self.terminal)
        from p2pcats.app.lobby.browser import ADVICE_AFTER, TableBrowser

        self._find_unfinished()
        with TableBrowser(self.options.interface, self._find_tables) as self._nearby:
            await asyncio.sleep(ADVICE_AFTER)
            self._looked_a_while = True
            self.terminal.redraw()
            await asyncio.Event().wait()

    def _find_tables(self) -> None:
        self._tables = self._nearby.tables if self._nearby else []
        self.terminal.redraw()

    def _find_unfinished(self) -> None:
        from p2pcats.app.storage.journal import unfinished

        self._unfinished = unfinished(self.options.home)
        if self._at is None and self._unfinished:
            self._at = self._unfinished[0].path
        self.terminal.redraw()

    # The list.

    def _sections(self) -> dict[str, list[_Row]]:
        sections = {
            "Play a bot now": [self._game_row(game) for game in GAMES.values()],
            "Play with friends": list(self._friend_rows()),
            "Tables nearby": [self._table_row(table) for table in self._tables],
        }
        if self._unfinished:
            sections["Unfinished games"] = [self._unfinished_row(g) for g in self._unfinished]
        return sections

    def _game_row(self, game: Game) -> _Row:
        play = Key("enter", "play", partial(self.finish, errands.play_now(game)))
        bots = Key("b", "choose the bots", partial(self.finish, errands.set_up_here(game)))
        return _Row(game.name, game.title, board_for(game).pitch, [play, bots])

    def _friend_rows(self) -> Iterator[_Row]:
        for label, detail, action in (
            ("Open a table", "for other laptops on this network to join", self._open_table),
            ("Share this laptop", "take turns at one screen, with or without bots", self._share),
        ):
            yield _Row(label, label, detail, [Key("enter", "set it up", action)])

    def _table_row(self, table: "TableInfo") -> _Row:
        join = Key("enter", "join", partial(self._call_at, table, to_play=True))
        watch = Key("w", "watch", partial(self._call_at, table, to_play=False))
        # Two tables can be given one id, but not one key as well.
        place = table.id, table.sightings[0].key
        if table.mismatch:
            return _Row(place, table.address, table.mismatch, [replace(join, label="why not?")])
        if table.playing or len(table.players) >= table.seats:
            state, keys = "playing" if table.playing else "full", [replace(watch, names="enter w")]
        else:
            state, keys = f"{len(table.players)} of {table.seats} seats", [join, watch]
        detail = f"{table.title}, {'private, ' * table.private}{state}: {', '.join(table.players)}"
        return _Row(place, f"{shortened(table.name, 12)}'s table", detail, keys)

    def _unfinished_row(self, game: "Unfinished") -> _Row:
        resume = Key("enter", "resume", partial(self.finish, errands.resume(game)))
        abandon = Key("x delete", "abandon", partial(self._abandon, game))
        return _Row(
            game.path, game.title, f"{game.when}: {', '.join(game.players)}", [resume, abandon]
        )

    def _rows(self) -> list[_Row]:
        return [row for rows in self._sections().values() for row in rows]

    def _chosen(self) -> _Row | None:
        """None if the table under the cursor has gone, so that Enter does not mean another."""
        rows = self._rows()
        return next((row for row in rows if self._at in (row.id, None)), None)

    def _step(self, by: int) -> None:
        ids = [row.id for row in self._rows()]
        chosen = self._chosen()
        self._at = ids[(ids.index(chosen.id) + by) % len(ids) if chosen else 0]

    # Keys.

    def keys(self) -> list[Key]:
        chosen = self._chosen()
        return [*up_down("choose", self._step), *(chosen.keys if chosen else ())]

    def standing_keys(self) -> list[Key]:
        resume = [
            Key("r", "resume", partial(self.finish, errands.resume(latest)))
            for latest in self._unfinished[:1]
        ]
        return [
            *resume,
            Key("a", "join by address", self._join_by_address),
            Key("n", "change name", self._rename),
            Key("?", "no tables?", self._advise),
            Key("q", "quit", partial(self.finish, None)),
        ]

    async def _which_game(self, title: str) -> Game | None:
        games = {
            f"{game.title:16} {game.players[0]} to {game.players[-1]} players": game
            for game in GAMES.values()
        }
        return await self.terminal.show(Menu(title, "Which game?", games))

    async def _share(self) -> None:
        if game := await self._which_game("Share this laptop"):
            self.finish(errands.set_up_here(game))

    async def _open_table(self) -> None:
        title = "Open a table"
        doors = {"Anyone on this network": False, "Only those I tell a secret code": True}
        if game := await self._which_game(title):
            private = await self.terminal.show(Menu(title, "Who may join?", doors))
            if private is not None:
                self.finish(errands.open_table(game, private))

    async def _call_at(self, table: "TableInfo", *, to_play: bool) -> None:
        if table.mismatch:
            raise Problem(f"That table cannot be joined. {table.mismatch}")
        code = None
        if table.private:
            how = f"Ask {table.name} for the code, and type it here."
            code = await self._ask("A private table", how)
        if code or not table.private:
            self.finish(errands.call_at(table, code, to_play))

    async def _join_by_address(self) -> None:
        title = "Join by address"
        how = "Type the address that the opener's waiting room shows, such as 192.168.1.7:22871."
        if address := await self._ask(title, how):
            code = await self._ask(title, "If the table has a code, type it. If not, press Enter.")
            if code is not None:
                self.finish(errands.call_at(address, code or None, to_play=True))

    async def _ask(self, title: str, *paragraphs: str) -> str | None:
        return await self.terminal.show(Ask(title, *paragraphs, limit=_LONGEST_ANSWER))

    async def _rename(self) -> None:
        if name := clean(await self._ask("Change name", "What shall we call you?") or "", MAX_NAME):
            self.options.home.remember_name(name)
            self.options = replace(self.options, names=(name,))

    async def _abandon(self, game: "Unfinished") -> None:
        warning = "You cannot come back to it afterwards. Its record is kept."
        question = Confirm("Abandon this game?", str(game), "", warning, mood=Mood.PUZZLED)
        if await self.terminal.show(question):
            await errands.abandon(self.options, game)
            self._at = None
            self._find_unfinished()

    async def _advise(self) -> None:
        def pages() -> list[Text]:
            advice = [
                "A table shows here once somebody on this network has opened it.",
                *(self._nearby.trouble() if self._nearby else ()),
                "`p2pcats doctor` checks all of this.",
            ]
            return [line for paragraph in advice for line in ("", paragraph)][1:]

        await self.terminal.show(Reader("Why is a table not showing?", pages))

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "p2pcats")
        page = canvas.part(0, 1).middle(100, canvas.height)
        hello: list[Text] = [
            [(ink.BOLD, f"Hello, {self.options.names[0]}!")],
            [(ink.BAD, self.refusal)] if self.refusal else "Two card games where nobody can cheat.",
        ]
        cats.says(page.part(2, 1, page.width - 4, 3), Mood.GLAD, hello)
        self._draw_list(page.part(1, 5, page.width - 2))

    def _draw_list(self, canvas: Canvas) -> None:
        lines: list[_Row | Text] = []
        for heading, rows in self._sections().items():
            lines += [[(ink.ACCENT, heading)], *rows]
            lines += [""] if rows else [self._no_tables(), ""]
        lines.pop()
        chosen = self._chosen()
        at = next(
            (
                n
                for n, row in enumerate(lines)
                if isinstance(row, _Row) and chosen and row.id == chosen.id
            ),
            0,
        )
        overflows = len(lines) > canvas.height
        room = canvas.height - overflows
        first = max(0, at - room + 1)
        for y, line in enumerate(lines[first : first + room]):
            if isinstance(line, _Row):
                row = canvas.part(0, y, rows=1)
                row.on_click(partial(self._click, line))
                text = [(ink.BOLD, padded(line.label, 21)), ("", f" {line.detail}")]
                draw_choice(row, text, chosen=first + y == at)
            else:
                canvas.put(0, y, line)
        if first + room < len(lines):
            canvas.put(2, room, "more below ↓", ink.QUIET)

    def _click(self, row: _Row) -> object:
        self._at = row.id
        return row.keys[0].action()

    def _no_tables(self) -> Text:
        advice = "None yet. A VPN, a firewall or guest Wi-Fi can hide them: press ? for help."
        return [(ink.QUIET, f"  {advice if self._looked_a_while else 'Looking…'}")]
