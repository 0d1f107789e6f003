"""`p2pcats host`."""

from pathlib import Path

import click

from p2pcats.app.home import load_rules
from p2pcats.cli import options, sitting
from p2pcats.games import GAMES


@click.command()
@options.game
@click.option("--seats", type=int, metavar="N", help="How many can play, bots included.")
@sitting.bots
@click.option("--private", is_flag=True, help="Let in only those who know a spoken code.")
@click.option("--port", type=click.IntRange(1, 65535), help="Use this TCP and UDP port.")
@options.rules
@sitting.seated()
def host(
    manner: sitting.Manner,
    game: str,
    seats: int | None,
    bots: list[str],
    private: bool,
    port: int | None,
    rules: Path | None,
) -> None:
    """Open a table for others to join."""
    house = load_rules(rules, game)
    if seats is not None:
        GAMES[game].check(seats, house)
    manner.go(
        lambda ways, options, tell: ways.host(
            options,
            GAMES[game],
            house,
            seats,
            bots,
            private=private,
            port=port,
            start_when_full=not manner.full_screen and bool(seats or options.stand_in),
        )
    )
