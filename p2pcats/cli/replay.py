"""`p2pcats replay`."""

from pathlib import Path

import click

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.records import Damaged, Replay, latest_record
from p2pcats.cli import options, table_command
from p2pcats.errors import Problem
from p2pcats.ui.plain import reports


@click.command()
@click.argument("file", type=options.FILE, required=False)
@click.option("--name", metavar="NAME", help="Whose hand to show, if several played here.")
@options.plain
@options.as_json
def replay(file: Path | None, name: str | None, plain: bool, as_json: bool) -> None:
    """Step through a record, or else the latest one, with your hand as you saw it."""
    home = DataFolder.default()
    path = file or latest_record(home)
    try:
        game = Replay(home, path, name)
    except Damaged as damage:
        raise Problem(f"{path} is damaged: {damage}.") from None
    if as_json:
        click.echo(reports.story_as_json(game))
    elif plain or not table_command.has_screen():
        for line in reports.story(game):
            click.echo(line)
    else:
        from p2pcats.ui import tui

        table_command.run(tui.replay(game))
