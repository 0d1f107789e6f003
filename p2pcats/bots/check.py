"""Tries a bot at every game and player count that it claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from p2pcats.bots.arena.entrants import Entrant
from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.runner import Runner
from p2pcats.bots.faults import Fault
from p2pcats.games import GAMES

_GAMES = 20
_SECONDS = 3.0


@dataclass
class Trial:
    plan: Plan
    games: int = 0
    #: From the last of the games, since a fault ends the trial.
    fault: Fault | None = None


def trials(
    bot: Entrant,
    opponent: Entrant,
    *,
    games: int | None,
    seed: int,
    move_time: float,
    log: Path,
    debug: bool,
) -> Iterator[Trial]:
    """With no number of `games` for each table, play a few, and fewer if the bot is slow."""
    for game, counts in bot.about.plays.items():
        for seats in counts:
            plan = Plan(game, (bot, opponent), seats, seed, GAMES[game].rules.read({}), move_time)
            trial, began = Trial(plan), monotonic()
            with Runner(plan, log, debug) as runner:
                while not trial.fault and trial.games < (games or _GAMES):
                    trial.games += 1
                    fixture = plan.fixture(trial.games)
                    [result] = runner.play([fixture])
                    own = (f for f in result.saved.faults if fixture.lineup[f.seat] == 0)
                    trial.fault = next((Fault(f.summary, f.detail) for f in own), None)
                    if games is None and monotonic() - began > _SECONDS:
                        break
            yield trial
