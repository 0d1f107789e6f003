"""`p2pcats watch`."""

import click

from p2pcats.app import requests
from p2pcats.cli import table_command


@click.command()
@click.argument("table", metavar="[TABLE | HOST[:PORT]]", required=False)
@table_command.code
@table_command.seated("stand_in", "phones", "move_time", "debug", "drop_after", "spectators")
def watch(command_line: table_command.TableCommand, table: str | None, code: str | None) -> None:
    """Watch a game, seeing only what is public and checking every proof."""
    command_line.go(requests.JoinTable(table, code, watch=True))
