"""`p2pcats tournament`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from p2pcats.app import DataFolder, load_rules
from p2pcats.bots.arena import parallel
from p2pcats.bots.arena.plan import Fixture
from p2pcats.bots.arena.plot import check as check_plot
from p2pcats.bots.process.pool import allow_many_processes
from p2pcats.bots.tournament import plot, report
from p2pcats.bots.tournament.entries import Admission, expand
from p2pcats.bots.tournament.plan import TournamentPlan
from p2pcats.bots.tournament.runner import TournamentRunner
from p2pcats.bots.tournament.standings import TournamentStandings
from p2pcats.cli import bot_run, options
from p2pcats.errors import Problem
from p2pcats.games import GAMES

# The most that a spreadsheet or JavaScript keeps exactly, and far too many to try.
_SEED_DIGITS = 15
_GUESSABLE_SEED = 10**10


@click.command()
@options.game
@click.argument("specs", metavar="ENTRY...", nargs=-1, required=True)
@click.option(
    "--games",
    type=bot_run.COUNT,
    metavar="N",
    help="Games in all; about 200 an entry if not given.",
)
@click.option("--seats", type=int, metavar="N", default=2, help="Seats at a table; 2 if not given.")
@bot_run.seed
@bot_run.jobs
@bot_run.out
@bot_run.plot
@bot_run.cluster
@options.rules
@options.move_time
@options.as_json
def tournament(
    game: str,
    specs: tuple[str, ...],
    games: int | None,
    seats: int,
    seed: int | None,
    jobs: int | None,
    out: Path | None,
    picture: Path | None,
    cluster: str | None,
    rules: Path | None,
    move_time: float,
    as_json: bool,
) -> None:
    """Rank bots by different authors, each in a process of its own.

    An ENTRY is a bot's name, a .py file, or a folder with a bot.py. A fault forfeits that game.

    This is no sandbox: an entry's code can do whatever you can.
    """
    jobs, house_rules = jobs or parallel.cores(), load_rules(rules, game)
    GAMES[game].check(seats, house_rules)
    if len(expanded := expand(specs, out)) < seats:
        raise click.UsageError(f"Give at least {seats} entries, one for each seat.")
    if picture:
        check_plot(picture, out)
    seed = bot_run.choose_seed(seed, out, _SEED_DIGITS)
    home = DataFolder.default()
    logs = out / "logs" if out else home.logs / TournamentRunner.log_name
    click.echo(f"Loading {len(expanded)} entries. Their code runs with no sandbox.", err=True)
    if abs(seed) < _GUESSABLE_SEED:
        click.echo("An entry could guess so short a seed. For grades, leave out --seed.", err=True)
    allow_many_processes()
    admission = Admission(game, seats, move_time, home.plugins, logs, out)
    entries, rejected = admission.decide(expanded, jobs)
    if len(entries) < seats:
        lack = f"only {len(entries)} of the entries can play, and a game needs {seats}."
        raise Problem("\n".join([lack, *report.rejections(rejected)]))
    plan = TournamentPlan(game, tuple(entries), seats, seed, house_rules, move_time)
    games = games or plan.usual_games
    start = (
        f"\n{len(entries)} entries play {games} games." if rejected else f"{games} games to play."
    )
    where = "Logs stay with the workers." if cluster else f"What they print goes to {logs}"
    click.echo("\n".join([*report.rejections(rejected), f"{start} {where}"]), err=True)

    def play(fixtures: Iterator[Fixture], count: int) -> parallel.Results:
        if cluster:
            return parallel.on_cluster(TournamentRunner, plan, fixtures, count, cluster)
        return parallel.on_cores(TournamentRunner(plan, logs), fixtures, count, jobs)

    def tell(standings: TournamentStandings) -> None:
        lines = [json.dumps(standings.as_json())] if as_json else report.results(standings, out)
        click.echo("\n".join(lines))
        if picture:
            plot.draw(standings, picture)

    run = bot_run.BotRun(games, out, play)
    run.complete(TournamentStandings(plan, rejected), tell, report.sheets)
