"""Past games, who usually wins, and the way to each game's replay and check."""

import asyncio
from functools import partial
from pathlib import Path

from p2pcats.app import DataFolder, GameHistory, PastGame, WinCount, win_counts
from p2pcats.games import GAMES
from p2pcats.text import counted
from p2pcats.ui.background import on_thread
from p2pcats.ui.plain.history import NO_GAMES, left_out, verdict_lines
from p2pcats.ui.tui.screens.wait import progress_bar, wait_for
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import Pager, draw_choice
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text, flowed, padded, width

_COLUMNS = 124
_ENDING_STYLES = {"fair": theme.BOLD, "cheated": theme.BAD, "unfinished": theme.QUIET}
_DETAIL_ROWS = 2


class HistoryScreen(Screen[None]):
    """Games that were checked before show at once, and the others as each is checked."""

    def __init__(self, home: DataFolder) -> None:
        super().__init__()
        self._home = home
        self._games: list[PastGame] = []
        self._wins: dict[str, list[WinCount]] = {}
        self._left_out: list[str] = []
        #: None until the folder has been listed.
        self._unread: int | None = None
        self._progress = 0, 1
        # A record and not a number, so that the cursor stays put while the list fills.
        self._at: Path | None = None
        self._page = 1

    async def live(self) -> None:
        history = await asyncio.to_thread(GameHistory, self._home)

        def refresh(done: int, total: int) -> None:
            self._progress = done, total
            if (unread := history.unread) != self._unread:
                self._unread, self._games = unread, history.games
                self._wins, self._left_out = win_counts(self._games), left_out(history)
            self.terminal.redraw()

        refresh(0, 1)
        await on_thread(history.read_new, refresh)
        refresh(1, 1)

    def _index(self) -> int:
        return next((n for n, game in enumerate(self._games) if game.record == self._at), 0)

    def _step(self, by: int) -> None:
        self._at = self._games[max(0, min(self._index() + by, len(self._games) - 1))].record

    # Keys.

    def keys(self) -> list[KeyBinding]:
        if not self._games:
            return []
        game = self._games[self._index()]
        return [
            *up_down("choose", self._step),
            KeyBinding("enter r", "replay", partial(self._replay, game)),
            KeyBinding("v", "verify", partial(self._verify, game)),
            KeyBinding("pagedown", "", partial(self._step, self._page)),
            KeyBinding("pageup", "", partial(self._step, -self._page)),
            KeyBinding("home", "", partial(self._step, -len(self._games))),
            KeyBinding("end", "", partial(self._step, len(self._games))),
        ]

    def standing_keys(self) -> list[KeyBinding]:
        keys = []
        if self._wins:
            keys.append(KeyBinding("w", "everyone's wins", self._show_wins))
        if self._left_out:
            label = f"{counted(len(self._left_out), 'file')} left out"
            keys.append(KeyBinding("l", label, self._show_left_out))
        return [*keys, KeyBinding("q escape", "close", partial(self.finish, None))]

    async def _replay(self, game: PastGame) -> None:
        # Imported here, so that the list opens without the cryptography.
        from p2pcats.ui.tui.screens.replay import open_replay

        self._at = game.record
        await open_replay(self.terminal, self._home, game.record, None)

    async def _verify(self, game: PastGame) -> None:
        check = partial(verdict_lines, self._home, game.record)
        if lines := await wait_for(self.terminal, "Checking the record…", check):
            await self.terminal.show(Pager("What this record proves", lambda: lines))

    async def _show_wins(self) -> None:
        def page() -> list[Text]:
            lines: list[Text] = []
            for name, counts in self._wins.items():
                lines += [[(theme.ACCENT, GAMES[name].title)], *_win_rows(counts, 64), ""]
            return [*lines, "Only finished, fair games count. A shared win counts for each."]

        await self.terminal.show(Pager("Who usually wins", page))

    async def _show_left_out(self) -> None:
        await self.terminal.show(Pager("Files that are not listed", lambda: self._left_out))

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "p2pcats · Past games")
        page = canvas.part(1, 2, canvas.width - 2).middle(_COLUMNS, canvas.height)
        if not self._games:
            words: list[Text] = [NO_GAMES] if self._unread == 0 else [self._checking()]
            cats.says(page.part(1, 0), cats.Mood.SLEEPY, words)
            return
        top = self._draw_wins(page.part(0, 0, rows=page.height // 4))
        page.put(0, top, f"{counted(len(self._games), 'game')}, newest first", theme.ACCENT)
        self._draw_list(page.part(0, top + 1, rows=page.height - top - 2 - _DETAIL_ROWS))
        page.lines(0, page.height - _DETAIL_ROWS, flowed(self._details(), page.width))

    def _checking(self) -> str:
        if self._unread is None:
            return "Looking…"
        return f"{counted(self._unread, 'record')} to check  {progress_bar(*self._progress)}"

    def _draw_wins(self, canvas: Canvas) -> int:
        """Return how many rows they took, with a blank one after."""
        columns, rows = canvas.width // max(len(self._wins), 2), 0
        for number, (name, counts) in enumerate(self._wins.items()):
            heading: Text = [(theme.ACCENT, f"Who wins {GAMES[name].title}")]
            lines = [heading, *_win_rows(counts, columns - 2)][: canvas.height]
            canvas.part(number * columns, 0, columns).lines(0, 0, lines)
            rows = max(rows, len(lines) + 1)
        return rows

    def _draw_list(self, canvas: Canvas) -> None:
        at, self._page = self._index(), max(canvas.height, 1)
        first = at - at % self._page
        games = self._games[first : first + self._page]
        ending_columns = min(max(width(game.ending) for game in games), canvas.width // 5)
        for y, game in enumerate(games):
            gap = " " * (max(ending_columns - width(game.ending), 0) + 2)
            row = canvas.part(0, y, rows=1)
            row.on_click(partial(self._click, game, first + y == at))
            text = [
                (theme.QUIET, f"{game.when}  "),
                ("", f"{padded(game.title, 14)}  "),
                (_ENDING_STYLES[game.result.verdict], game.ending),
                ("", gap + game.scoreline),
            ]
            draw_choice(row, text, chosen=first + y == at)

    def _click(self, game: PastGame, chosen: bool) -> object:
        self._at = game.record
        return self._replay(game) if chosen else None

    def _details(self) -> list[Text]:
        if self.refusal:
            return [[(theme.BAD, self.refusal)]]
        at = self._index()
        game = self._games[at]
        about = f"{at + 1} of {len(self._games)}: {game.result.reason or game.scoreline}"
        return [self._checking(), about] if self._unread else [about]


def _win_rows(counts: list[WinCount], columns: int) -> list[Text]:
    """A name, a bar for its share of its games, and the numbers."""
    numbers = max(len(str(count)) for count in counts)
    name = min(20, columns // 3)
    bar = max(columns - name - numbers - 4, 0)
    return [
        [
            (theme.BOLD, f"  {padded(count.name, name)} "),
            (theme.GOOD, "█" * (full := round(bar * count.wins / count.played))),
            (theme.QUIET, "░" * (bar - full)),
            ("", f" {count}"),
        ]
        for count in counts
    ]
