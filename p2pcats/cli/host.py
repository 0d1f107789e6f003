"""`p2pcats host`."""

from pathlib import Path

import click

from p2pcats.app.storage.folder import load_rules
from p2pcats.cli import options, table_command
from p2pcats.games import GAMES


@click.command()
@options.game
@click.option("--seats", type=int, metavar="N", help="How many can play, bots included.")
@table_command.bots
@click.option("--private", is_flag=True, help="Let in only those who know a spoken code.")
@click.option("--port", type=click.IntRange(1, 65535), help="Use this TCP and UDP port.")
@options.rules
@table_command.seated()
def host(
    command_line: table_command.TableCommand,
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
    command_line.go(
        lambda ways, options, tell: ways.host(
            options,
            GAMES[game],
            house,
            seats,
            bots,
            private=private,
            port=port,
            start_when_full=not command_line.full_screen and bool(seats or options.stand_in),
        )
    )
