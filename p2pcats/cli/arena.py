"""`p2pcats arena`."""

import json
import secrets
import sys
from contextlib import closing
from pathlib import Path

import click

from p2pcats.app.storage.folder import DataFolder, load_rules
from p2pcats.bots.arena import parallel, plot, report
from p2pcats.bots.arena.plan import Plan, enter
from p2pcats.bots.arena.runner import Runner
from p2pcats.bots.arena.standings import Standings
from p2pcats.cli import options
from p2pcats.errors import Problem
from p2pcats.games import GAMES

_COUNT = click.IntRange(1)


@click.command()
@options.game
@click.argument("specs", metavar="BOT BOT...", nargs=-1, required=True)
@click.option("--games", type=_COUNT, metavar="N", help="Games to play; about 1000 if not given.")
@click.option("--seats", type=int, metavar="N", help="Seats at a table; one a bot if not given.")
@click.option("--seed", type=int, metavar="S", help="Fixes the deals and each bot's self.rng.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="J", help="Processes; one a core by default."
)
@click.option("--against", metavar="BOT", multiple=True, help="Each BOT meets this one instead.")
@click.option("--show", type=_COUNT, metavar="N", help="Step through game N of this --seed.")
@click.option("--plot", "picture", type=options.FILE, help="Draw the results: .png, .svg or .pdf.")
@click.option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
@options.rules
@options.move_time
@options.debug
@options.as_json
def arena(
    game: str,
    specs: tuple[str, ...],
    games: int | None,
    seats: int | None,
    seed: int | None,
    jobs: int | None,
    against: tuple[str, ...],
    show: int | None,
    picture: Path | None,
    cluster: str | None,
    rules: Path | None,
    move_time: float,
    debug: bool,
    as_json: bool,
) -> None:
    """Measure bots on the same deals, with seats rotated.

    A BOT is a name or a .py file, with options as in search:time=0.1. More bots than seats play
    a league. With fewer, the last one fills the table.
    """
    if len(specs) + len(against) < 2:
        raise click.UsageError("Give at least two bots, such as: mine.py greedy")
    if show and (as_json or picture or cluster):
        raise click.UsageError("--show tells one game, so has no --json, --plot or --cluster.")
    if show and seed is None:
        raise click.UsageError("--show needs the --seed of the run, which its first line gives.")
    if debug and cluster:
        raise click.UsageError("--debug runs bots in this process, so has no --cluster.")
    if picture:
        plot.check(picture)
    if seats is None:
        seats = min(len(against) + 1 if against else len(specs), GAMES[game].players[-1])
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    home, house_rules = DataFolder.default(), load_rules(rules, game)
    log = home.logs / "arena.log"
    bots, opponents = (
        tuple(enter(spec, home.plugins, log, move_time, debug) for spec in group)
        for group in (specs, against)
    )
    plan = Plan(game, bots, seats, seed, house_rules, move_time, opponents)
    plan.check()
    if show:
        _step_through(plan, show, log, debug)
        return

    games = games or max(round(1000 / plan.games_per_deal), 1) * plan.games_per_deal
    if games < plan.fewest_games:
        raise Problem(f"it takes --games {plan.fewest_games} for every one of these bots to play")
    if debug:
        outcomes = parallel.in_process(plan, games, log)
    elif cluster:
        outcomes = parallel.on_cluster(plan, games, cluster)
    else:
        outcomes = parallel.on_cores(plan, games, jobs or parallel.cores(), log)
    tally = _count(plan, games, outcomes, quiet=debug)
    if tally.games:
        click.echo(json.dumps(tally.as_json()) if as_json else "\n".join(report.results(tally)))
    if faults := list(report.faults(tally, rules)):
        where = [] if debug or cluster else [f"The log is {log}"]
        click.echo("\n".join(["", *faults, *where]), err=True)
    if picture and tally.games:
        plot.draw(tally, picture)
    if tally.games < games:
        raise Problem(f"stopped after {tally.games} of {games} games")


def _count(plan: Plan, games: int, outcomes: parallel.Outcomes, quiet: bool) -> Standings:
    """Tally the games behind a progress bar. Ctrl-C keeps those already played."""
    tally = Standings(plan)

    def faults(_: object) -> str | None:
        count = sum(standing.faults for standing in tally.standings)
        return f"faults: {count}" if count else None

    bar = click.progressbar(
        outcomes,
        length=games,
        file=sys.stderr,
        hidden=quiet or not sys.stderr.isatty(),
        show_pos=True,
        item_show_func=faults,
        update_min_steps=games // 1000 + 1,
    )
    try:
        with closing(outcomes), bar:
            for outcome in bar:
                tally.add(outcome)
    except KeyboardInterrupt:
        pass
    tally.end_deal()
    return tally


def _step_through(plan: Plan, number: int, log: Path, debug: bool) -> None:
    with Runner(plan, log, debug) as runner:
        [outcome] = runner.play(range(number - 1, number), scripted=True)
    click.echo(f"Game {number} of seed {plan.seed}.")
    stepping = sys.stdin.isatty() and sys.stdout.isatty()
    if stepping:
        click.echo("Any key shows the next move, and 'a' all the rest.")
    *moves, ending = report.steps(plan, number - 1, outcome)
    for paragraph in moves:
        click.echo(paragraph)
        stepping = stepping and click.getchar() != "a"
    click.echo(ending)
    for seat in outcome.seats:
        if fault := seat.first_fault:
            name = plan.entrants[seat.bot].about.name
            click.echo(f"\nFirst fault: {name} {fault.summary}\n{fault.detail}".rstrip())
