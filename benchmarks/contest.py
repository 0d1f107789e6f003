"""Plays one bot against a table of another, in this process, for the strength benchmarks.

Each game has its own deal and the bot changes seat every game, so games are independent.
"""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt
from statistics import mean

from p2pcats import Bot
from p2pcats.games import GAMES, Match


@dataclass
class Side:
    """One side's scores, and the milliseconds of CPU time that its moves took."""

    scores: list[int] = field(default_factory=list)
    times: list[float] = field(default_factory=list)


@dataclass
class Contest:
    shares: list[float] = field(default_factory=list)
    mine: Side = field(default_factory=Side)
    theirs: Side = field(default_factory=Side)

    @property
    def wins(self) -> float:
        return mean(self.shares)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        rate, extra = self.wins, 1.96**2 / len(self.shares)
        half = sqrt(extra * rate * (1 - rate) + extra**2 / 4)
        return (rate + extra / 2 - half) / (1 + extra), (rate + extra / 2 + half) / (1 + extra)

    @property
    def details(self) -> str:
        scores = " to ".join(f"{mean(side.scores):.1f}" for side in (self.mine, self.theirs))
        times = " to ".join(f"{mean(side.times):.0f}" for side in (self.mine, self.theirs))
        return f"mean scores {scores}; {times} ms a move, mine at most {max(self.mine.times):.0f}"

    def __str__(self) -> str:
        low, high = self.interval
        return f"wins {self.wins:.1%} of {len(self.shares)} ({low:.1%} to {high:.1%})"


def on_cpu_time(search: Bot) -> Bot:
    """Other work on the machine then takes nothing from its time."""
    search.clock = time.process_time
    return search


def contest(
    game: str,
    players: int,
    bot: Callable[[], Bot],
    rival: Callable[[], Bot],
    games: int,
    seed: str,
    on_deal: Callable[[Match], object] = lambda match: None,
) -> Contest:
    result = Contest()
    for number in range(games):
        deal, me = f"{seed} {game} {players} {number}", number % players
        bots = [bot() if seat == me else rival() for seat in range(players)]
        sides = [result.mine if seat == me else result.theirs for seat in range(players)]
        for seat, each in enumerate(bots):
            each.rng = random.Random(f"{deal} {seat}")
        match = GAMES[game].match(players, random.Random(deal))
        on_deal(match)
        while not match.over:
            view, start = match.view(match.turn), time.process_time()
            move = bots[match.turn].choose(view)
            sides[match.turn].times.append(1000 * (time.process_time() - start))
            match.play(move)
        result.shares.append((me in match.winners) / len(match.winners))
        for side, score in zip(sides, match.scores, strict=True):
            side.scores.append(score)
    return result
