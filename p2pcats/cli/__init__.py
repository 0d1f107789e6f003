"""The command line: one thin file per command."""

import importlib
import io
import sys

import click

from p2pcats.cli import options
from p2pcats.errors import Problem

COMMANDS = (
    "play", "host", "join", "watch", "resume", "verify", "replay", "arena", "bots", "doctor",
)  # fmt: skip


class _Commands(click.Group):
    """Imports a command only when it is run, and turns every `Problem` into one clear line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="p2pcats")
@click.option("--name", metavar="NAME", help="Your name.")
@options.plain
@options.interface
@click.pass_context
def main(ctx: click.Context, name: str | None, plain: bool, interface: str | None) -> None:
    """Cat Ass Trophy and Happy Cats between laptops, with no server and provably fair hands.

    With no command, this opens the lobby.
    """
    for stream in (sys.stdout, sys.stderr):
        # A name may hold characters that a pipe's encoding lacks.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if ctx.invoked_subcommand is None:
        from p2pcats.cli.table_command import open_lobby

        open_lobby(name, plain, interface)
    elif name or plain or interface:
        raise click.UsageError(f"Put the flags after '{ctx.invoked_subcommand}'.")
