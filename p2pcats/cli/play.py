"""`p2pcats play`."""

from pathlib import Path

import click

from p2pcats.app.storage.folder import load_rules
from p2pcats.cli import options, table_command
from p2pcats.games import GAMES


@click.command()
@options.game
@table_command.bots
@options.rules
@table_command.seated("drop_after", "spectators")
def play(
    command_line: table_command.TableCommand, game: str, bots: list[str], rules: Path | None
) -> None:
    """Play against bots, or share this laptop. No network is used."""
    house = load_rules(rules, game)
    people = len(command_line.options.names) or 1
    opponents = bots or ["search"] * (people == 1)
    GAMES[game].check(people + len(opponents), house)
    command_line.go(lambda ways, options, tell: ways.play(options, GAMES[game], house, opponents))
