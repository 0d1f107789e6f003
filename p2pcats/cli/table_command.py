"""What every command that sits down at a table has in common."""

import asyncio
import functools
import json
import sys
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from p2pcats.app.old.requests import ShowStatus, TableRequest
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import DataFolder
from p2pcats.bots.plugins.spec import split_list
from p2pcats.cli import options
from p2pcats.text import MAX_NAME, clean

if TYPE_CHECKING:
    from p2pcats.app.old.live import LiveGame
    from p2pcats.app.old.room import Room
    from p2pcats.app.old.snapshots import Outcome
    from p2pcats.ui.plain.console import Console

T = TypeVar("T")


def run(job: Coroutine[Any, Any, T]) -> T:
    # ZeroMQ's sockets need a loop that can watch descriptors, which Windows's default cannot.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(job)


def has_screen() -> bool:
    """Whether a full-screen application can run here."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    from prompt_toolkit.output import create_output
    from prompt_toolkit.utils import is_dumb_terminal

    try:
        create_output()
    except Exception:  # Git Bash is a terminal with no console; the class exists only on Windows
        return False
    return not is_dumb_terminal()


@dataclass
class TableCommand:
    """How the user wants to sit at a table."""

    options: Options
    plain: bool
    as_json: bool
    verdict: str = "fair"
    #: As it was at the start: `sys.stdout` is redirected while a bot is being debugged.
    stdout: TextIO = field(default_factory=lambda: sys.stdout)

    @functools.cached_property
    def full_screen(self) -> bool:
        lines = self.plain or self.as_json or self.options.stand_in or self.options.debug
        return not lines and has_screen()

    @functools.cached_property
    def console(self) -> "Console":
        from p2pcats.ui.plain.console import Console

        # The debugger needs the keyboard to itself, and a bot needs none.
        prompting = not (self.options.debug or self.options.stand_in)
        return Console(quiet_stdout=self.as_json, prompting=prompting)

    def go(
        self, way: "Callable[[ModuleType, Options, ShowStatus], Awaitable[Room | LiveGame]]"
    ) -> None:
        """Sit where `way` leads. It is given `app.ways`, which loads only once a screen is up."""
        self.sit(lambda options, tell: way(import_module("p2pcats.app.old.actions"), options, tell))

    def sit(self, errand: TableRequest | None) -> None:
        """Go to the table, or with no errand to the lobby, and exit as the game turned out."""
        run(self._on_screen(errand) if self.full_screen else self._in_lines(errand))
        click.get_current_context().exit(options.EXIT_CODES[self.verdict])

    async def _on_screen(self, errand: TableRequest | None) -> None:
        from p2pcats.ui import tui

        if sitting := await tui.run(self.options, errand):
            self._report(await sitting.close(), sitting)

    async def _in_lines(self, errand: TableRequest | None) -> None:
        from p2pcats.ui.plain.console import Left
        from p2pcats.ui.plain.home import choose_table
        from p2pcats.ui.plain.navigation import visit

        console = self.console
        errand = errand or (lambda options, tell: choose_table(options, console))
        rematches = console.live and not self.as_json
        try:
            await visit(self.options, errand, console, self._report, rematches=rematches)
        except Left:
            console.say("Goodbye.")

    def _report(self, outcome: "Outcome", sitting: "LiveGame") -> None:
        from p2pcats.ui.plain.reports import result

        self.verdict = outcome.verdict
        self.console.say(*result(outcome, sitting.record, resumable=bool(sitting.here)))
        if self.as_json:
            print(json.dumps(outcome.as_json()), file=self.stdout, flush=True)


def open_lobby(name: str | None, plain: bool, interface: str | None) -> None:
    names = tuple(filter(None, [clean(name or "", MAX_NAME)]))
    TableCommand(
        Options(DataFolder.default(), names, interface=interface), plain, as_json=False
    ).sit(None)


def _names(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(clean(name, MAX_NAME) for name in given)
    if not all(names):
        raise click.BadParameter("a name needs at least one visible character.")
    if len(names) > 5:
        raise click.BadParameter("no table has more than five seats.")
    return names


def _bots(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [bot for group in given for bot in split_list(group)]


bots = click.option(
    "--bots", metavar="A,B", multiple=True, callback=_bots, help="Bots to seat: names or .py files."
)
code = click.option("--code", metavar="CODE", help="A private table's code.")

_FLAGS = {
    "names": click.option(
        "--name",
        "names",
        metavar="NAME",
        multiple=True,
        callback=_names,
        help="Your name. Repeat it for people who share this laptop.",
    ),
    "stand_in": click.option(
        "--as", "stand_in", metavar="BOT", help="Let a bot play your seat, with no screen."
    ),
    "record": click.option("--record", type=options.FILE, help="Also write the record here."),
    "plain": options.plain,
    "as_json": options.as_json,
    "move_time": options.move_time,
    "debug": options.debug,
    "interface": options.interface,
    "drop_after": click.option(
        "--drop-after",
        type=float,
        callback=options.seconds,
        metavar="SECONDS",
        help="Vote to go on without whoever holds up the game this long.",
    ),
    "spectators": click.option(
        "--spectators",
        type=click.Choice(["ask", "allow", "refuse"], case_sensitive=False),
        default="ask",
        help="What to do when someone asks to watch. With nobody to ask, they are let in.",
    ),
}


def seated(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the flags of a table but those named, gathered into its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            flags = {name: given.pop(name) for name in _FLAGS if name not in without}
            plain, as_json = flags.pop("plain"), flags.pop("as_json")
            command(TableCommand(Options(DataFolder.default(), **flags), plain, as_json), **given)

        for name, flag in reversed(_FLAGS.items()):
            if name not in without:
                flag(gathered)
        return gathered

    return decorate
