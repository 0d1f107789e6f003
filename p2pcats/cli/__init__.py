"""The command line: one thin file per command."""

import importlib

import click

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
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None


@click.group(cls=_Commands, invoke_without_command=True)
def main() -> None:
    """Cat Ass Trophy and Happy Cats between laptops, with no server and provably fair hands."""
