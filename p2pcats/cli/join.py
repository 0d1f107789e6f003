"""`p2pcats join`."""

import click

from p2pcats.app import requests
from p2pcats.cli import table_command


@click.command()
@click.argument("table", metavar="[TABLE | HOST[:PORT]]", required=False)
@table_command.code
@table_command.seated()
def join(command_line: table_command.TableCommand, table: str | None, code: str | None) -> None:
    """Join a table. TABLE is its opener's name or its id; with none, the one table nearby."""
    command_line.go(requests.JoinTable(table, code))
