"""`p2pcats host`."""

from pathlib import Path

import click

from p2pcats.app import load_rules, requests
from p2pcats.cli import options, table_command
from p2pcats.games import GAMES


@click.command()
@options.game
@click.option("--seats", type=int, metavar="N", help="How many can play, bots included.")
@table_command.bots
@click.option("--private", is_flag=True, help="Let in only those who know a spoken code.")
@click.option("--port", type=click.IntRange(1, 65535), help="Use this TCP and UDP port.")
@options.rules
@table_command.hints
@table_command.seated()
def host(
    command_line: table_command.TableCommand,
    game: str,
    seats: int | None,
    bots: list[str],
    private: bool,
    port: int | None,
    rules: Path | None,
    hints: bool | None,
) -> None:
    """Open a table for others to join."""
    unattended = bool(seats or command_line.options.stand_in) and not command_line.full_screen
    request = requests.OpenRoom(
        game,
        private=private,
        seats=seats,
        bots=tuple(bots),
        rules=load_rules(rules, game) if rules else None,
        hints=hints,
        port=port,
        start_when_full=unattended,
    )
    if seats is not None:
        GAMES[game].check(seats, request.rules or load_rules(None, game))
    command_line.go(request)
