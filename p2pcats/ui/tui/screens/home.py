"""The lobby: games to start, tables nearby, and games left unfinished."""

import asyncio
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from p2pcats.app import Client, Session, TableInfo, Unfinished, requests
from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Game
from p2pcats.text import MAX_NAME, listed
from p2pcats.ui.tui.screens import menus
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import DOUBLE, ROUND, Canvas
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
from p2pcats.ui.tui.widgets.spans import Text, padded, shortened, wrapped

_LONGEST_ANSWER = 80
_WIDTH = 100
#: From this height, the opponents' portraits are above the list.
_TALL_ROWS = 32
_GALLERY_ROWS = 10


class _ListEntry(Struct, frozen=True):
    #: Keeps the cursor on the same thing while tables come and go.
    id: object
    label: str
    detail: str
    #: A click presses the first.
    keys: list[KeyBinding]


class HomeScreen(Screen[requests.TableRequest | None]):
    """`trouble` is why the player is back from the last table, if something went wrong."""

    def __init__(self, client: Client, session: Session, trouble: str | None) -> None:
        super().__init__()
        self._client = client
        self._session = session
        self._trouble = trouble
        self._at: object = None

    async def live(self) -> None:
        if self._trouble:
            sorry = MessageDialog("That did not work", self._trouble, mood=Mood.PUZZLED)
            self.spawn(self.terminal.show(sorry))
        await self.terminal.painted()
        with self._session.listening(self.terminal.redraw):
            await self._session.perform(requests.Browse())
            self._choose_unfinished()
            await asyncio.Event().wait()

    def _choose_unfinished(self) -> None:
        """Put the cursor on the latest unfinished game, unless the player has moved it."""
        games = [game for game in self._session.snapshot.unfinished if not game.over]
        if self._at is None and games:
            self._at = games[0].path
        self.terminal.redraw()

    # The list.

    def _sections(self) -> dict[str, list[_ListEntry]]:
        snapshot, cat = self._session.snapshot, OPPONENTS[self._client.profile.level - 1]
        sections = {
            f"Play {cat.name} {cat.face} now": [self._game_row(game) for game in GAMES.values()],
            "Play with friends": list(self._friend_rows()),
            "Look back": [self._history_row()],
            "Tables nearby": [self._table_row(table) for table in snapshot.tables],
        }
        if snapshot.unfinished:
            sections["Unfinished games"] = [self._unfinished_row(g) for g in snapshot.unfinished]
        return sections

    def _game_row(self, game: Game) -> _ListEntry:
        here = requests.OpenRoom(game.name, networked=False)
        keys = [
            KeyBinding("enter", "play", partial(self.finish, requests.PlayNow(game.name))),
            KeyBinding("o", "another opponent", self._choose_opponent),
            KeyBinding("b", "more bots, or house rules", partial(self.finish, here)),
        ]
        return _ListEntry(game.name, game.title, game.pitch, keys)

    def _friend_rows(self) -> Iterator[_ListEntry]:
        for label, detail, action in (
            ("Open a table", "for other laptops on this network to join", self._open_table),
            ("Share this laptop", "take turns at one screen, with or without bots", self._share),
        ):
            yield _ListEntry(label, label, detail, [KeyBinding("enter", "set it up", action)])

    def _history_row(self) -> _ListEntry:
        show = KeyBinding("enter", "show", self._show_history)
        detail = "past games to replay or review, and who usually wins"
        return _ListEntry("history", "History", detail, [show])

    def _table_row(self, table: TableInfo) -> _ListEntry:
        join = KeyBinding("enter", "join", partial(self._join, table, to_play=True))
        watch = KeyBinding("w", "watch", partial(self._join, table, to_play=False))
        # Two tables can be given one id, but not one key as well.
        place = table.id, table.sightings[0].key
        if table.mismatch:
            return _ListEntry(
                place, table.address, table.mismatch, [replace(join, label="why not?")]
            )
        if table.playing or len(table.players) >= table.seats:
            state = "playing" if table.playing else "full"
            keys = [replace(join, label="watch, and play in the next game"), watch]
        else:
            state, keys = f"{len(table.players)} of {table.seats} seats", [join, watch]
        detail = f"{table.title}, {'private, ' * table.private}{state}: {', '.join(table.players)}"
        return _ListEntry(place, f"{shortened(table.name, 12)}'s table", detail, keys)

    def _unfinished_row(self, game: Unfinished) -> _ListEntry:
        resume = KeyBinding("enter", "resume", partial(self.finish, requests.Resume(game)))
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
            KeyBinding("r", "resume", partial(self.finish, requests.Resume(latest)))
            for latest in self._session.snapshot.unfinished[:1]
        ]
        return [
            *resume,
            KeyBinding("h", "", self._show_history),
            KeyBinding("a", "join by address", self._join_by_address),
            KeyBinding("n", "change name", self._rename),
            KeyBinding("?", "no tables?", self._advise),
            KeyBinding("q", "quit", partial(self.finish, None)),
        ]

    async def _show_history(self) -> None:
        from p2pcats.ui.tui.screens.history import HistoryScreen

        await self.terminal.show(HistoryScreen(self._client.options.home))

    async def _choose_opponent(self) -> None:
        question = "Whom will you play? I will remember, until you choose another."
        menu = Menu("Opponent", question, menus.opponents(), at=self._client.profile.level - 1)
        if cat := await self.terminal.show(menu):
            self._session.send(requests.SetLevel(cat.level))

    async def _which_game(self, title: str) -> Game | None:
        return await self.terminal.show(Menu(title, "Which game?", menus.games()))

    async def _share(self) -> None:
        if game := await self._which_game("Share this laptop"):
            self.finish(requests.OpenRoom(game.name, networked=False))

    async def _open_table(self) -> None:
        title = "Open a table"
        doors = {"Anyone on this network": False, "Only those I tell a secret code": True}
        if game := await self._which_game(title):
            private = await self.terminal.show(Menu(title, "Who may join?", doors))
            if private is not None:
                self.finish(requests.OpenRoom(game.name, private=private))

    async def _join(self, table: TableInfo, *, to_play: bool) -> None:
        if table.mismatch:
            raise Problem(f"That table cannot be joined. {table.mismatch}")
        code = None
        if table.private:
            how = f"Ask {table.name} for the code, and type it here."
            code = await self._ask("A private table", how)
        if code or not table.private:
            self.finish(requests.JoinTable(table, code, watch=not to_play))

    async def _join_by_address(self) -> None:
        title = "Join by address"
        how = "Type the address that the opener's waiting room shows, such as 192.168.1.7:22871."
        if address := await self._ask(title, how):
            code = await self._ask(title, "If the table has a code, type it. If not, press Enter.")
            if code is not None:
                self.finish(requests.JoinTable(address, code or None))

    async def _ask(self, title: str, *paragraphs: str) -> str | None:
        return await self.terminal.show(InputDialog(title, *paragraphs, limit=_LONGEST_ANSWER))

    async def _rename(self) -> None:
        ask = InputDialog("Change name", "What shall we call you?", limit=MAX_NAME)
        if name := await self.terminal.show(ask):
            self._session.send(requests.SetName(name))

    async def _abandon(self, game: Unfinished) -> None:
        warning = "You cannot come back to it afterwards. Its record is kept."
        question = Confirm("Abandon this game?", str(game), "", warning, mood=Mood.PUZZLED)
        if await self.terminal.show(question):
            await self._session.perform(requests.Abandon(game))
            self._at = None
            self._choose_unfinished()

    async def _advise(self) -> None:
        def pages() -> list[Text]:
            advice = [
                "A table shows here once somebody on this network has opened it.",
                *self._session.snapshot.advice,
                "`p2pcats doctor` checks all of this.",
            ]
            lines: list[Text] = [line for paragraph in advice for line in ("", paragraph)]
            return lines[1:]

        await self.terminal.show(Pager("Why is a table not showing?", pages))

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "p2pcats")
        page = canvas.part(0, 1).middle(_WIDTH, canvas.height)
        hello: list[Text] = [
            [(theme.BOLD, f"Hello, {listed(self._session.snapshot.names) or 'there'}!")],
            [(theme.BAD, self.refusal)]
            if self.refusal
            else "Two card games, and no dealer to trust.",
        ]
        cats.says(page.part(2, 1, page.width - 4, 3), Mood.GLAD, hello)
        gallery = _GALLERY_ROWS * (page.height >= _TALL_ROWS and page.width >= _WIDTH)
        self._draw_opponents(page.part(1, 5, rows=gallery))
        self._draw_list(page.part(1, 5 + gallery, page.width - 2))

    def _draw_opponents(self, canvas: Canvas) -> None:
        columns = canvas.width // len(OPPONENTS)
        for number, cat in enumerate(OPPONENTS):
            place = canvas.part(number * columns, 0, columns, canvas.height - 1)
            chosen = cat.level == self._client.profile.level
            inside = place.box(*((theme.ACCENT, DOUBLE) if chosen else (theme.QUIET, ROUND)))
            place.on_click(partial(self._session.send, requests.SetLevel(cat.level)))
            for y, line in enumerate(cats.portrait_of(cat.name, Mood.CALM)):
                inside.centre(y, line, theme.ACCENT if chosen else theme.QUIET)
            inside.centre(3, f" {cat.name} ", theme.CHOSEN if chosen else theme.BOLD)
            for y, line in enumerate(wrapped(cat.description, inside.width), 4):
                inside.centre(y, line, theme.QUIET)

    def _draw_list(self, canvas: Canvas) -> None:
        lines: list[_ListEntry | Text] = []
        for heading, rows in self._sections().items():
            lines += [[(theme.ACCENT, heading)], *rows]
            lines += [""] if rows else [self._no_tables(), ""]
        lines.pop()
        if len(lines) > canvas.height:
            lines = [line for line in lines if line != ""]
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
        return [(theme.QUIET, f"  {advice if self._session.snapshot.advice else 'Looking…'}")]
