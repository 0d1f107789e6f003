"""What every command that sits down at a table has in common."""

import asyncio
import functools
import sys
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

import click
from msgspec.structs import replace

from p2pcats.app import Client, DataFolder, GameReport, Options, requests
from p2pcats.bots.plugins.spec import split_list
from p2pcats.cli import options
from p2pcats.cli.startup import collector_paused
from p2pcats.errors import Problem
from p2pcats.text import MAX_NAME, clean

if TYPE_CHECKING:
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
    with collector_paused():
        from prompt_toolkit.output import create_output
        from prompt_toolkit.utils import is_dumb_terminal

    try:
        create_output()
    except Exception:  # Git Bash is a terminal with no console; the class exists only on Windows
        return False
    return not is_dumb_terminal()


class TableCommand:
    """Runs a client with a front end, prints how its games ended, and exits accordingly."""

    def __init__(self, options: Options, *, plain: bool, as_json: bool) -> None:
        typing = sys.stdin is not None and sys.stdin.isatty()
        # The debugger needs the keyboard to itself, and a bot needs none.
        self._prompting = not (options.debug or options.stand_in)
        self.options = replace(options, script=as_json or not (typing and self._prompting))
        self.full_screen = not (plain or self.options.script) and has_screen()
        self._as_json = as_json
        # As it is now: `sys.stdout` is redirected while a bot is being debugged.
        self._stdout = sys.stdout
        self._reported: dict[bytes, GameReport] = {}

    @functools.cached_property
    def console(self) -> "Console":
        from p2pcats.ui.plain.console import Console

        return Console(quiet_stdout=self._as_json, prompting=self._prompting)

    def go(self, request: requests.TableRequest | None) -> None:
        """Go to a table, or with no request to the lobby."""
        self.run(lambda client: self.show(client, request))

    def run(self, job: Callable[[Client], Awaitable[None]]) -> None:
        try:
            run(self._with_client(job))
        except KeyboardInterrupt:
            if not self._reported:
                raise
        for report in list(self._reported.values())[-1:]:
            if report.trouble:
                raise Problem(report.trouble)
            click.get_current_context().exit(options.EXIT_CODES[report.outcome.verdict])

    async def show(self, client: Client, request: requests.TableRequest | None) -> None:
        if self.full_screen:
            with collector_paused():
                from p2pcats.ui import tui

            await tui.run(client, request)
        else:
            from p2pcats.ui.plain.navigation import PlainMode

            await PlainMode(client, client.connect(), self.console, self._report).run(request)

    async def _with_client(self, job: Callable[[Client], Awaitable[None]]) -> None:
        client = Client(self.options)
        try:
            async with client:
                await job(client)
        finally:
            for report in client.reports:
                self._report(report)
                if (
                    report.resumable
                    and report.outcome.verdict != "unfinished"
                    and not report.trouble
                ):
                    self.console.say(
                        "Somebody may still lack its end: `p2pcats resume` gives it to them."
                    )

    def _report(self, report: GameReport) -> None:
        import json

        from p2pcats.ui.plain import reports

        if report.id not in self._reported:
            self.console.say(*reports.result(report))
            if self._as_json:
                print(json.dumps(reports.result_as_json(report)), file=self._stdout, flush=True)
        self._reported[report.id] = report


def open_lobby(name: str | None, plain: bool, interface: str | None) -> None:
    names = tuple(filter(None, [clean(name or "", MAX_NAME)]))
    chosen = Options(DataFolder.default(), names, interface=interface)
    TableCommand(chosen, plain=plain, as_json=False).go(None)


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
    "--bots",
    metavar="A,B",
    multiple=True,
    callback=_bots,
    help="Bots to seat: names, files, folders.",
)
hints = click.option(
    "--hints/--no-hints",
    default=None,
    help="Whether people may ask for hints. By default, only against bots.",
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
    "phones": click.option(
        "--phones",
        type=click.IntRange(0, 5),
        default=0,
        metavar="N",
        help="Keep this many of this laptop's seats for people on phones.",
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
            chosen = Options(DataFolder.default(), **flags)
            command(TableCommand(chosen, plain=plain, as_json=as_json), **given)

        for name, flag in reversed(_FLAGS.items()):
            if name not in without:
                flag(gathered)
        return gathered

    return decorate
