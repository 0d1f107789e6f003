"""The command line: one thin file per command."""

import glob
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from p2pcats.cli.startup import collector_paused
from p2pcats.errors import Problem

with collector_paused():
    import click

    from p2pcats.cli import options, streams

COMMANDS = (
    "play", "host", "join", "watch", "resume", "verify", "replay", "history", "friends",
    "arena", "tournament", "bots", "doctor",
)  # fmt: skip


class _Commands(click.Group):
    """Imports a command only when it is run, and turns every `Problem` into one clear line."""

    def main(self, args: Sequence[str] | None = None, *rest: Any, **named: Any) -> Any:
        if args is None and sys.platform == "win32":
            args = list(expand_paths(sys.argv[1:]))
        with streams.guarded():
            return super().main(args, *rest, **named)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        with collector_paused():
            module = importlib.import_module(f"{__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None
        except OSError as error:
            # Such as a working folder that has been deleted.
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


def expand_paths(args: Sequence[str]) -> Iterator[str]:
    """Expand ~, %NAME% and * as click does on Windows, but not in a player's or table's name."""
    for before, arg in zip(["", *args], args, strict=False):
        if before in ("--name", "join", "watch") or arg.startswith("--name="):
            yield arg
        else:
            path = os.path.expandvars(os.path.expanduser(arg))
            yield from sorted(glob.glob(path, recursive=True)) or [path]


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="p2pcats")
@click.option("--name", metavar="NAME", help="Your name.")
@options.plain
@options.interface
@click.option(
    "--look",
    type=click.Choice(["auto", "ascii", "unicode"], case_sensitive=False),
    help="Choose ascii if borders and cards are garbled. It is remembered.",
)
@click.pass_context
def main(
    ctx: click.Context, name: str | None, plain: bool, interface: str | None, look: str | None
) -> None:
    """Cat Ass Trophy and Happy Cats between laptops, with no server and provably fair hands.

    With no command, this opens the lobby.
    """
    if look:
        _remember_look(look)
    if ctx.invoked_subcommand is None:
        with collector_paused():
            from p2pcats.cli.table_command import open_lobby

        open_lobby(name, plain, interface)
    elif name or plain or interface:
        raise click.UsageError(f"Put the flags after '{ctx.invoked_subcommand}'.")


def _remember_look(look: str) -> None:
    from p2pcats.app import DataFolder, Profile

    profile = Profile(DataFolder.default())
    profile.set_look(look)
    if profile.trouble:
        raise Problem(profile.trouble)
