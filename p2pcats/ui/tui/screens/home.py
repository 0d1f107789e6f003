"""The lobby: games to start, tables nearby, and games left unfinished."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from p2pcats.app.old.requests import TableRequest
from p2pcats.app.options import Options
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Game
from p2pcats.text import MAX_NAME, clean
from p2pcats.ui.tui.screens import requests
from p2pcats.ui.tui.screens.welcome import load
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import (
    Confirm,
    InputDialog,
    Menu,
    MessageDialog,
    Pager,
    draw_choice,
)
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text, padded, shortened

if TYPE_CHECKING:
    from p2pcats.app.lobby.browser import TableBrowser, TableInfo
    from p2pcats.app.storage.journal import Unfinished

_LONGEST_ANSWER = 80


@dataclass(frozen=True)
class _ListEntry:
    #: Keeps the cursor on the same thing while tables come and go.
    id: object
    label: str
    detail: str
    #: A click presses the first.
    keys: list[KeyBinding]


class HomeScreen(Screen[TableRequest | None]):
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
            sorry = MessageDialog("That did not work", self._trouble, mood=Mood.PUZZLED)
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

    def _sections(self) -> dict[str, list[_ListEntry]]:
        sections = {
            "Play a bot now": [self._game_row(game) for game in GAMES.values()],
            "Play with friends": list(self._friend_rows()),
            "Tables nearby": [self._table_row(table) for table in self._tables],
        }
        if self._unfinished:
            sections["Unfinished games"] = [self._unfinished_row(g) for g in self._unfinished]
        return sections

    def _game_row(self, game: Game) -> _ListEntry:
        play = KeyBinding("enter", "play", partial(self.finish, requests.play_now(game)))
        bots = KeyBinding("b", "choose the bots", partial(self.finish, requests.set_up_here(game)))
        return _ListEntry(game.name, game.title, game.pitch, [play, bots])

    def _friend_rows(self) -> Iterator[_ListEntry]:
        for label, detail, action in (
            ("Open a table", "for other laptops on this network to join", self._open_table),
            ("Share this laptop", "take turns at one screen, with or without bots", self._share),
        ):
            yield _ListEntry(label, label, detail, [KeyBinding("enter", "set it up", action)])

    def _table_row(self, table: "TableInfo") -> _ListEntry:
        join = KeyBinding("enter", "join", partial(self._call_at, table, to_play=True))
        watch = KeyBinding("w", "watch", partial(self._call_at, table, to_play=False))
        # Two tables can be given one id, but not one key as well.
        place = table.id, table.sightings[0].key
        if table.mismatch:
            return _ListEntry(
                place, table.address, table.mismatch, [replace(join, label="why not?")]
            )
        if table.playing or len(table.players) >= table.seats:
            state, keys = "playing" if table.playing else "full", [replace(watch, names="enter w")]
        else:
            state, keys = f"{len(table.players)} of {table.seats} seats", [join, watch]
        detail = f"{table.title}, {'private, ' * table.private}{state}: {', '.join(table.players)}"
        return _ListEntry(place, f"{shortened(table.name, 12)}'s table", detail, keys)

    def _unfinished_row(self, game: "Unfinished") -> _ListEntry:
        resume = KeyBinding("enter", "resume", partial(self.finish, requests.resume(game)))
        abandon = KeyBinding("x delete", "abandon", partial(self._abandon, game))
        return _ListEntry(
            game.path, game.title, f"{game.when}: {', '.join(game.players)}", [resume, abandon]
        )

    def _rows(self) -> list[_ListEntry]:
        return [row for rows in self._sections().values() for row in rows]

    def _chosen(self) -> _ListEntry | None:
        """None if the table under the cursor has gone, so that Enter does not mean another."""
        rows = self._rows()
        return next((row for row in rows if self._at in (row.id, None)), None)

    def _step(self, by: int) -> None:
        ids = [row.id for row in self._rows()]
        chosen = self._chosen()
        self._at = ids[(ids.index(chosen.id) + by) % len(ids) if chosen else 0]

    # Keys.

    def keys(self) -> list[KeyBinding]:
        chosen = self._chosen()
        return [*up_down("choose", self._step), *(chosen.keys if chosen else ())]

    def standing_keys(self) -> list[KeyBinding]:
        resume = [
            KeyBinding("r", "resume", partial(self.finish, requests.resume(latest)))
            for latest in self._unfinished[:1]
        ]
        return [
            *resume,
            KeyBinding("a", "join by address", self._join_by_address),
            KeyBinding("n", "change name", self._rename),
            KeyBinding("?", "no tables?", self._advise),
            KeyBinding("q", "quit", partial(self.finish, None)),
        ]

    async def _which_game(self, title: str) -> Game | None:
        games = {
            f"{game.title:16} {game.players[0]} to {game.players[-1]} players": game
            for game in GAMES.values()
        }
        return await self.terminal.show(Menu(title, "Which game?", games))

    async def _share(self) -> None:
        if game := await self._which_game("Share this laptop"):
            self.finish(requests.set_up_here(game))

    async def _open_table(self) -> None:
        title = "Open a table"
        doors = {"Anyone on this network": False, "Only those I tell a secret code": True}
        if game := await self._which_game(title):
            private = await self.terminal.show(Menu(title, "Who may join?", doors))
            if private is not None:
                self.finish(requests.open_table(game, private))

    async def _call_at(self, table: "TableInfo", *, to_play: bool) -> None:
        if table.mismatch:
            raise Problem(f"That table cannot be joined. {table.mismatch}")
        code = None
        if table.private:
            how = f"Ask {table.name} for the code, and type it here."
            code = await self._ask("A private table", how)
        if code or not table.private:
            self.finish(requests.call_at(table, code, to_play))

    async def _join_by_address(self) -> None:
        title = "Join by address"
        how = "Type the address that the opener's waiting room shows, such as 192.168.1.7:22871."
        if address := await self._ask(title, how):
            code = await self._ask(title, "If the table has a code, type it. If not, press Enter.")
            if code is not None:
                self.finish(requests.call_at(address, code or None, to_play=True))

    async def _ask(self, title: str, *paragraphs: str) -> str | None:
        return await self.terminal.show(InputDialog(title, *paragraphs, limit=_LONGEST_ANSWER))

    async def _rename(self) -> None:
        if name := clean(await self._ask("Change name", "What shall we call you?") or "", MAX_NAME):
            self.options.home.remember_name(name)
            self.options = replace(self.options, names=(name,))

    async def _abandon(self, game: "Unfinished") -> None:
        warning = "You cannot come back to it afterwards. Its record is kept."
        question = Confirm("Abandon this game?", str(game), "", warning, mood=Mood.PUZZLED)
        if await self.terminal.show(question):
            await requests.abandon(self.options, game)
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

        await self.terminal.show(Pager("Why is a table not showing?", pages))

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "p2pcats")
        page = canvas.part(0, 1).middle(100, canvas.height)
        hello: list[Text] = [
            [(theme.BOLD, f"Hello, {self.options.names[0]}!")],
            [(theme.BAD, self.refusal)]
            if self.refusal
            else "Two card games where nobody can cheat.",
        ]
        cats.says(page.part(2, 1, page.width - 4, 3), Mood.GLAD, hello)
        self._draw_list(page.part(1, 5, page.width - 2))

    def _draw_list(self, canvas: Canvas) -> None:
        lines: list[_ListEntry | Text] = []
        for heading, rows in self._sections().items():
            lines += [[(theme.ACCENT, heading)], *rows]
            lines += [""] if rows else [self._no_tables(), ""]
        lines.pop()
        chosen = self._chosen()
        at = next(
            (
                n
                for n, row in enumerate(lines)
                if isinstance(row, _ListEntry) and chosen and row.id == chosen.id
            ),
            0,
        )
        overflows = len(lines) > canvas.height
        room = canvas.height - overflows
        first = max(0, at - room + 1)
        for y, line in enumerate(lines[first : first + room]):
            if isinstance(line, _ListEntry):
                row = canvas.part(0, y, rows=1)
                row.on_click(partial(self._click, line))
                text = [(theme.BOLD, padded(line.label, 21)), ("", f" {line.detail}")]
                draw_choice(row, text, chosen=first + y == at)
            else:
                canvas.put(0, y, line)
        if first + room < len(lines):
            canvas.put(2, room, "more below ↓", theme.QUIET)

    def _click(self, row: _ListEntry) -> object:
        self._at = row.id
        return row.keys[0].action()

    def _no_tables(self) -> Text:
        advice = "None yet. A VPN, a firewall or guest Wi-Fi can hide them: press ? for help."
        return [(theme.QUIET, f"  {advice if self._looked_a_while else 'Looking…'}")]
