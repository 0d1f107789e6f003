"""`p2pcats arena`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from p2pcats.app import DataFolder, load_rules
from p2pcats.bots.arena import parallel, plot, report
from p2pcats.bots.arena.entrants import enter
from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.arena.runner import Runner
from p2pcats.bots.arena.standings import Standings
from p2pcats.bots.arena.story import Story
from p2pcats.cli import bot_run, options
from p2pcats.games import GAMES
from p2pcats.ui.plain import saved_games


@click.command()
@options.game
@click.argument("specs", metavar="BOT BOT...", nargs=-1, required=True)
@click.option("--games", type=bot_run.COUNT, metavar="N", help="Games; about 1000 if not given.")
@click.option("--seats", type=int, metavar="N", help="Seats at a table; one a bot if not given.")
@bot_run.seed
@bot_run.jobs
@click.option("--against", metavar="BOT", multiple=True, help="Each BOT meets this one instead.")
@click.option("--show", type=bot_run.COUNT, metavar="N", help="Play game N of this --seed again.")
@bot_run.out
@bot_run.plot
@bot_run.cluster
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
    out: Path | None,
    picture: Path | None,
    cluster: str | None,
    rules: Path | None,
    move_time: float,
    debug: bool,
    as_json: bool,
) -> None:
    """Measure your own bots on the same deals, with seats rotated.

    A BOT is a name, a .py file or a folder, with options as in search:time=0.1. More bots than
    seats play a league. With fewer, the last one fills the table.

    The bots share a process, where one could read another's hand. For bots by different authors,
    use `p2pcats tournament`.
    """
    if len(specs) + len(against) < 2:
        raise click.UsageError("Give at least two bots, such as: mine.py greedy")
    if show and out:
        exact = report.command_to_replay(out, show)
        raise click.UsageError(f"--show plays a game again. For the one that was saved: {exact}")
    if show and (as_json or picture or cluster):
        raise click.UsageError("--show tells one game, so has no --json, --plot or --cluster.")
    if show and seed is None:
        raise click.UsageError("--show needs the --seed of the run, which its first line gives.")
    if debug and cluster:
        raise click.UsageError("--debug runs bots in this process, so has no --cluster.")
    if picture:
        plot.check(picture, out)
    if seats is None:
        seats = min(len(against) + 1 if against else len(specs), GAMES[game].players[-1])
    seed = bot_run.choose_seed(seed, out, digits=6)
    home, house_rules = DataFolder.default(), load_rules(rules, game)
    log = home.logs / Runner.log_name
    bots, opponents = (
        tuple(enter(spec, home.plugins, log, move_time, debug) for spec in group)
        for group in (specs, against)
    )
    plan = Plan(game, bots, seats, seed, house_rules, move_time, opponents)
    plan.check()
    if show:
        _play_again(plan, show, log, debug)
        return

    def play(fixtures: Iterator[Fixture], count: int) -> parallel.Results:
        if debug:
            return parallel.on_this_thread(Runner(plan, log, debug), fixtures, count)
        if cluster:
            return parallel.on_cluster(Runner, plan, fixtures, count, cluster)
        return parallel.on_cores(Runner(plan, log), fixtures, count, jobs or parallel.cores())

    def tell(standings: Standings) -> None:
        lines = [json.dumps(standings.as_json())] if as_json else report.results(standings)
        click.echo("\n".join(lines))
        if faults := list(report.faults(standings, rules, out)):
            where = [] if debug or cluster else [f"The log is {log}"]
            click.echo("\n".join(["", *faults, *where]), err=True)
        if picture:
            plot.draw(standings, picture)

    run = bot_run.BotRun(games or plan.usual_games, out, play, show_progress=not debug)
    run.complete(Standings(plan), tell, report.sheets)


def _play_again(plan: Plan, number: int, log: Path, debug: bool) -> None:
    # Playing it twice finds most bots that no seed fixes. A debugger would stop in both games.
    with Runner(plan, log, debug) as runner:
        games = [result.saved for result in runner.play([plan.fixture(number)] * (2 - debug))]
    click.echo(
        f"Game {number} of seed {plan.seed}, played again. Only --out keeps games as played."
    )
    saved_games.step_through(Story(games[0]))
    if games[0].moves != games[-1].moves:
        click.echo(
            "\nWarning: this game went differently when it was played a second time, so it may not "
            "be the one that was counted. A bot reads the clock, remembers other games or has "
            "randomness of its own. Run the arena with --out DIR, and then `p2pcats replay DIR`.",
            err=True,
        )
