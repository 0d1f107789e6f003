"""What `arena` and `tournament` share: flags, and playing a plan's games into standings."""

import secrets
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

from p2pcats.app import ResultsFolder, seed_of_run
from p2pcats.bots.arena import parallel
from p2pcats.bots.arena.game_loop import GameResult
from p2pcats.bots.arena.plan import Fixture
from p2pcats.bots.arena.spreadsheet import Rows
from p2pcats.bots.arena.standings import Standings
from p2pcats.cli import options
from p2pcats.errors import Problem
from p2pcats.text import counted
from p2pcats.ui.plain.progress import ProgressLine

StandingsT = TypeVar("StandingsT", bound=Standings)

COUNT = click.IntRange(1)

seed = click.option("--seed", type=int, metavar="S", help="Fixes the deals and each self.rng.")
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="J",
    help="Games at once; by default one a core.",
)
out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep the standings and every game here, or carry on from them.",
)
plot = click.option(
    "--plot", "picture", type=options.FILE, help="Draw the results: .png, .svg or .pdf."
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."
)


def choose_seed(given: int | None, out: Path | None, digits: int) -> int:
    """The seed given, or else that of the run which is carried on, or else a new one."""
    if given is None and out:
        given = seed_of_run(out)
    return secrets.randbelow(10**digits) if given is None else given


@dataclass(frozen=True)
class BotRun:
    games: int
    out: Path | None
    #: Plays this many of these fixtures.
    play: Callable[[Iterator[Fixture], int], parallel.Results]
    show_progress: bool = True

    def complete(
        self,
        standings: StandingsT,
        report: Callable[[StandingsT], None],
        sheets: Callable[[StandingsT], Mapping[str, Rows]],
    ) -> None:
        """Play the games that `out` lacks, and report. Ctrl-C reports those already played."""
        plan, fixtures = standings.plan, standings.plan.fixtures()
        if self.games < plan.fewest_games:
            raise Problem(
                f"it takes --games {plan.fewest_games} for every one of these bots to play"
            )
        with ExitStack() as stack:
            folder = stack.enter_context(ResultsFolder(self.out, plan)) if self.out else None
            if folder:
                self._catch_up(standings, folder, fixtures)
            with suppress(KeyboardInterrupt):
                self._play(standings, folder, fixtures)
            standings.end_deal()
            if standings.games:
                try:
                    report(standings)
                finally:
                    if folder:
                        folder.write_sheets(sheets(standings))
        if standings.games < self.games:
            advice = ". The same command carries on from there" * bool(self.out)
            raise Problem(f"stopped after {standings.games} of {self.games} games{advice}")

    def _catch_up(
        self, standings: Standings, folder: ResultsFolder, fixtures: Iterator[Fixture]
    ) -> None:
        for saved in folder.earlier_games(fixtures):
            standings.add(GameResult(saved))
        held = f"{folder.path} already holds {counted(standings.games, 'game')}"
        if standings.games > self.games:
            raise Problem(f"{held}. Ask for at least that many --games, or choose another --out.")
        if standings.games:
            click.echo(f"{held} of {self.games}.", err=True)

    def _play(
        self, standings: Standings, folder: ResultsFolder | None, fixtures: Iterator[Fixture]
    ) -> None:
        def faults(_: object) -> str | None:
            count = sum(standing.faults for standing in standings.standings)
            return f"faults: {count}" if count else None

        if not (left := self.games - standings.games):
            return
        results, terminal = self.play(fixtures, left), sys.stderr.isatty()
        bar = click.progressbar(
            results,
            length=left,
            file=sys.stderr,
            hidden=not (self.show_progress and terminal),
            show_pos=True,
            item_show_func=faults,
            update_min_steps=left // 1000 + 1,
        )
        with closing(results), bar, ProgressLine(f"Playing {self.games} games") as in_lines:
            for result in bar:
                if folder:
                    folder.add(result.saved)
                standings.add(result)
                if self.show_progress and not terminal:
                    in_lines(standings.games, self.games)
