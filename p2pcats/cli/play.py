"""`p2pcats play`."""

from pathlib import Path

import click

from p2pcats.app.home import load_rules
from p2pcats.cli import options, sitting
from p2pcats.games import GAMES


@click.command()
@options.game
@sitting.bots
@options.rules
@sitting.seated("drop_after", "spectators")
def play(manner: sitting.Manner, game: str, bots: list[str], rules: Path | None) -> None:
    """Play against bots, or share this laptop. No network is used."""
    house = load_rules(rules, game)
    people = len(manner.options.names) or 1
    opponents = bots or ["search"] * (people == 1)
    GAMES[game].check(people + len(opponents), house)
    manner.go(lambda ways, options, tell: ways.play(options, GAMES[game], house, opponents))
