"""`p2pcats join`."""

import click

from p2pcats.cli import sitting


@click.command()
@click.argument("table", metavar="[TABLE | HOST[:PORT]]", required=False)
@sitting.code
@sitting.seated()
def join(manner: sitting.Manner, table: str | None, code: str | None) -> None:
    """Join a table. TABLE is its opener's name or its id; with none, the one table nearby."""
    manner.go(lambda ways, options, tell: ways.seek(options, table, code, tell, to_play=True))
