"""Arguments and flags that mean the same in every command."""

import ipaddress
from pathlib import Path

import click

from p2pcats.games import GAMES


def seconds(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    # click's FloatRange lets "nan" through.
    if value is not None and not 0 < value <= 86_400:
        raise click.BadParameter("give a number of seconds above 0, and within a day.")
    return value


def _address(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    try:
        return None if value is None else str(ipaddress.IPv4Address(value.strip()))
    except ValueError:
        raise click.BadParameter("give an IPv4 address; `p2pcats doctor` lists yours.") from None


EXIT_CODES = {"fair": 0, "cheated": 3, "damaged": 4, "unfinished": 5}
FILE = click.Path(dir_okay=False, path_type=Path)

game = click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False))
rules = click.option("--rules", type=FILE, help="A TOML file of house rules.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
plain = click.option("--plain", is_flag=True, help="Lines of text instead of a full screen.")
interface = click.option(
    "--interface", metavar="ADDRESS", callback=_address, help="Use only this network address."
)
move_time = click.option(
    "--move-time",
    type=float,
    callback=seconds,
    metavar="SECONDS",
    default=5.0,
    show_default=True,
    help="A bot's limit for a move.",
)
debug = click.option(
    "--debug", is_flag=True, help="Run bots in this process, so that breakpoint() works."
)
