"""`p2pcats history`."""

import json

import click

from p2pcats.app import DataFolder, GameHistory
from p2pcats.cli import options, table_command
from p2pcats.text import counted
from p2pcats.ui.plain.history import history_as_json, history_lines
from p2pcats.ui.plain.progress import ProgressLine


@click.command()
@options.plain
@options.as_json
def history(plain: bool, as_json: bool) -> None:
    """List past games, newest first, and who usually wins."""
    home = DataFolder.default()
    if not (plain or as_json) and table_command.has_screen():
        from p2pcats.ui import tui

        table_command.run(tui.history(home))
        return
    past = GameHistory(home)
    with ProgressLine(f"Checking {counted(past.unread, 'new record')}") as progress:
        past.read_new(progress)
    click.echo(json.dumps(history_as_json(past)) if as_json else "\n".join(history_lines(past)))
