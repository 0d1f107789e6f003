"""`p2pcats play`."""

from pathlib import Path

import click

from p2pcats.app import Profile, load_rules, requests
from p2pcats.cli import options, table_command
from p2pcats.games import GAMES


@click.command()
@options.game
@table_command.bots
@options.rules
@table_command.hints
@table_command.seated("drop_after", "spectators")
def play(
    command_line: table_command.TableCommand,
    game: str,
    bots: list[str],
    rules: Path | None,
    hints: bool | None,
) -> None:
    """Play against bots, or share this laptop. No other laptop can join."""
    chosen, house = command_line.options, load_rules(rules, game)
    people = len(chosen.names) + chosen.phones or 1
    usual = Profile(chosen.home).opponent(script=chosen.script)
    opponents = tuple(bots or [usual] * (people == 1))
    GAMES[game].check(people + len(opponents), house)
    command_line.go(
        requests.OpenRoom(
            game,
            networked=False,
            seats=people + len(opponents),
            bots=opponents,
            rules=house if rules else None,
            hints=hints,
            start_when_full=True,
        )
    )
