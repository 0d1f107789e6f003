"""`p2pcats watch`."""

import click

from p2pcats.cli import sitting


@click.command()
@click.argument("table", metavar="[TABLE | HOST[:PORT]]", required=False)
@sitting.code
@sitting.seated("stand_in", "move_time", "debug", "drop_after", "spectators")
def watch(manner: sitting.Manner, table: str | None, code: str | None) -> None:
    """Watch a game, seeing only what is public and checking every proof."""
    manner.go(lambda ways, options, tell: ways.seek(options, table, code, tell, to_play=False))
