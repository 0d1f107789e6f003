"""`p2pcats bots`."""

import json
import secrets
from pathlib import Path
from textwrap import indent

import click
import msgspec

from p2pcats.app.storage.folder import DataFolder
from p2pcats.bots.arena.entrants import enter
from p2pcats.bots.arena.report import command_to_show
from p2pcats.bots.check import trials
from p2pcats.bots.faults import Fault
from p2pcats.bots.plugins.finder import catalogue
from p2pcats.bots.scaffold import scaffold
from p2pcats.cli import options
from p2pcats.errors import Problem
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
    click.echo(f"\nTo add a bot, put its file in {plugins}")


@bots.command()
@click.argument("name")
@click.option("--package", is_flag=True, help="Write a package that pip can install.")
def new(name: str, package: bool) -> None:
    """Write a working bot and its test into the current folder."""
    paths = scaffold(name, Path(), package)
    for path in paths:
        click.echo(f"Wrote {path}")
    bot = name if package else paths[0]
    click.echo("\nNext:" + f"\n  pip install -e ./{name}" * package)
    click.echo(f"  pytest {paths[-1]}\n  p2pcats arena trophy {bot} greedy")
    click.echo(f"  p2pcats play trophy --bots {bot}")


@bots.command()
@click.argument("spec", metavar="BOT")
@click.option("--games", type=click.IntRange(1), metavar="N", help="Games at each table.")
@click.option("--seed", type=int, metavar="S", help="Fixes the deals and the bot's self.rng.")
@options.move_time
@options.debug
@options.as_json
def check(
    spec: str, games: int | None, seed: int | None, move_time: float, debug: bool, as_json: bool
) -> None:
    """Play a bot through every game and player count that it claims."""
    home = DataFolder.default()
    log = home.logs / "check.log"
    bot, opponent = (enter(each, home.plugins, log, move_time, debug) for each in (spec, "random"))
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    tables, shown = [], set()
    for trial in trials(
        bot, opponent, games=games, seed=seed, move_time=move_time, log=log, debug=debug
    ):
        plan, fault = trial.plan, trial.fault
        again = fault and command_to_show(plan, trial.games)
        table = {"game": plan.game, "seats": plan.seats, "games": trial.games}
        tables.append(table | {"fault": msgspec.to_builtins(fault), "reproduce": again})
        verdict = f"ok, {counted(trial.games, 'game')}"
        if fault:
            told = fault.summary if fault.summary in shown else _explained(fault)
            verdict = f"FAULT in game {trial.games}: {told}\n  To see it again: {again}"
            shown.add(fault.summary)
        click.echo(f"{plan.game}, {plan.seats} players: {verdict}", err=as_json)
    if as_json:
        click.echo(json.dumps({"name": bot.about.name, "seed": seed, "tables": tables}))
    if failed := sum(bool(table["fault"]) for table in tables):
        raise Problem(f"{bot.about.name} failed at {failed} of {counted(len(tables), 'table')}")


def _explained(fault: Fault) -> str:
    return f"{fault.summary}\n{indent(fault.detail, '    ')}".rstrip()
