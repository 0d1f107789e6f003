"""`p2pcats bots`."""

import json
import secrets
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import Any

import click
import msgspec

from p2pcats.app import DataFolder
from p2pcats.bots.arena.entrants import enter
from p2pcats.bots.arena.report import command_to_show
from p2pcats.bots.check import Trial, trials
from p2pcats.bots.faults import Fault, printable
from p2pcats.bots.plugins.finder import catalogue
from p2pcats.bots.scaffold import scaffold
from p2pcats.cli import options
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.text import clean, counted


@click.group(invoke_without_command=True)
@options.as_json
@click.pass_context
def bots(context: click.Context, as_json: bool) -> None:
    """List the bots, or write or check your own."""
    if context.invoked_subcommand:
        if as_json:
            raise click.UsageError(f"Put the flags after '{context.invoked_subcommand}'.")
        return
    plugins = DataFolder.default().plugins
    loaded, faults = catalogue(plugins)
    if as_json:
        found = [msgspec.to_builtins(about) | {"origin": origin} for about, origin in loaded]
        failed = [msgspec.to_builtins(fault) | {"origin": origin} for origin, fault in faults]
        click.echo(json.dumps({"bots": found, "failed": failed}))
        return
    for about, origin in loaded:
        click.echo(f"{about.name}  {about.summary}".rstrip())
        plays = [f"{game} for {', '.join(map(str, ns))}" for game, ns in about.plays.items()]
        click.echo(f"  plays    {'; '.join(plays)}")
        if about.options:
            pairs = (f"{k}={'?' if v is None else v}" for k, v in about.options.items())
            click.echo(f"  options  {' '.join(pairs)}")
        click.echo(f"  from     {clean(origin, 500)}")
    for origin, fault in faults:
        click.echo(f"\nNot loaded: {clean(origin, 500)}\n  {_explained(fault)}")
    click.echo(f"\nTo add a bot, put its file or folder in {plugins}")


@bots.command()
@click.argument("name")
@click.option("--package", is_flag=True, help="Write a package that pip can install.")
@click.option(
    "--game", type=click.Choice(list(GAMES), case_sensitive=False), help="Play only this game."
)
def new(name: str, package: bool, game: str | None) -> None:
    """Write a working bot and its test into the current folder."""
    games = [GAMES[game]] if game else list(GAMES.values())
    paths = scaffold(name, Path(), package, games)
    for path in paths:
        click.echo(f"Wrote {path}")
    bot = name if package else paths[0]
    click.echo("\nNext:" + f"\n  pip install -e ./{name}" * package)
    click.echo(f"  pytest {paths[-1]}\n  p2pcats arena {games[0].name} {bot} greedy")
    click.echo(f"  p2pcats play {games[0].name} --bots {bot}")


@bots.command()
@click.argument("specs", metavar="BOT...", nargs=-1, required=True)
@click.option("--games", type=click.IntRange(1), metavar="N", help="Games at each table.")
@click.option("--seed", type=int, metavar="S", help="Fixes the deals and the bot's self.rng.")
@options.move_time
@options.debug
@options.as_json
def check(
    specs: tuple[str, ...],
    games: int | None,
    seed: int | None,
    move_time: float,
    debug: bool,
    as_json: bool,
) -> None:
    """Play each bot through every game and player count that it claims."""
    home, several = DataFolder.default(), len(specs) > 1
    log = home.logs / "check.log"
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    opponent = enter("random", home.plugins, log, move_time, debug)
    run = partial(trials, games=games, seed=seed, move_time=move_time, log=log, debug=debug)

    def say(text: str) -> None:
        click.echo(indent(text, "  " * several), err=as_json)

    checked = [_CheckedBot(spec) for spec in specs]
    for each in checked:
        if several:
            click.echo(clean(each.spec, 500), err=as_json)
        try:
            bot = enter(each.spec, home.plugins, log, move_time, debug)
            each.name = bot.about.name
            for trial in run(bot, opponent):
                say(each.add(trial))
        except Problem as problem:
            if not several:
                raise
            each.error = printable(str(problem))
            say(f"FAILED: {each.error}")
    if as_json:
        only = {} if several else {"name": checked[0].name, "tables": checked[0].tables}
        click.echo(json.dumps(msgspec.to_builtins({"seed": seed, "bots": checked} | only)))
    failed = [each for each in checked if each.error or each.faults()]
    if failed and several:
        names = "".join(f"\n  {clean(each.spec, 500)}" for each in failed)
        raise Problem(f"{len(failed)} of {len(specs)} bots failed:{names}")
    for each in failed:
        tables = counted(len(each.tables), "table")
        raise Problem(f"{each.name} failed at {len(each.faults())} of {tables}")


class _CheckedBot(msgspec.Struct):
    """One bot's part of the JSON."""

    spec: str
    name: str | None = None
    #: Why it could not be loaded, or played to the end.
    error: str | None = None
    tables: list[dict[str, Any]] = msgspec.field(default_factory=list)

    def faults(self) -> list[Fault]:
        return [table["fault"] for table in self.tables if table["fault"]]

    def add(self, trial: Trial) -> str:
        """Keep a table's result, and return it in words. A traceback is given only once."""
        plan, fault = trial.plan, trial.fault
        again = fault and command_to_show(plan, trial.games)
        verdict = f"ok, {counted(trial.games, 'game')}"
        if fault:
            repeated = any(fault.summary == earlier.summary for earlier in self.faults())
            told = fault.summary if repeated else _explained(fault)
            verdict = f"FAULT in game {trial.games}: {told}\n  To see it again: {again}"
        table = {"game": plan.game, "seats": plan.seats, "games": trial.games}
        self.tables.append(table | {"fault": fault, "reproduce": again})
        return f"{plan.game}, {plan.seats} players: {verdict}"


def _explained(fault: Fault) -> str:
    return f"{fault.summary}\n{indent(fault.detail, '    ')}".rstrip()
