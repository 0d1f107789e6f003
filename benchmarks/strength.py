"""How often `search` wins, on one core, with 0.1 s of CPU time a move. Needs the openspiel extra.

    python benchmarks/strength.py                 every row: about 30 minutes
    python benchmarks/strength.py happy thumb     only the rows with these words

Each game has its own deal and `search` changes seat every game, so games are independent.
"""

import argparse
import random
import runpy
import sys
import time
from collections import defaultdict
from math import sqrt
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from ismcts import Ismcts

from p2pcats import Bot
from p2pcats.bots.builtin.greedy import Greedy
from p2pcats.bots.builtin.search import Search
from p2pcats.games import GAMES

Thumb = runpy.run_path(str(Path(__file__).parents[1] / "plugins" / "thumb.py"))["Thumb"]


class Row(NamedTuple):
    game: str
    players: int
    opponent: str
    games: int
    #: What the low end of the interval should exceed.
    target: float | None = None


ROWS = (
    Row("trophy", 2, "greedy", 400, 0.82),
    Row("trophy", 2, "thumb", 150, 0.55),
    Row("trophy", 2, "ismcts", 30, 0.60),
    Row("happy", 2, "greedy", 250, 0.90),
    Row("happy", 2, "thumb", 80, 0.55),
    Row("happy", 2, "ismcts", 30, 0.60),
    Row("trophy", 5, "greedy", 30),
    Row("trophy", 5, "thumb", 30),
    Row("happy", 4, "greedy", 40),
    Row("happy", 4, "thumb", 40),
)


class CpuSearch(Search):
    """Other work on the machine takes nothing from its time."""

    clock = staticmethod(time.process_time)


def new_bot(name: str, seconds: float, seed: str) -> Bot:
    timed = {"search": CpuSearch, "ismcts": Ismcts}
    bot = timed[name](seconds) if name in timed else {"greedy": Greedy, "thumb": Thumb}[name]()
    bot.rng = random.Random(seed)
    return bot


def wilson(rate: float, games: int) -> tuple[float, float]:
    """A 95% interval."""
    extra = 1.96**2 / games
    half = sqrt(extra * rate * (1 - rate) + extra**2 / 4)
    return (rate + extra / 2 - half) / (1 + extra), (rate + extra / 2 + half) / (1 + extra)


def measure(row: Row, seconds: float, seed: str) -> bool:
    """Play a row's games and print its figures. Return whether its target, if any, is met."""
    wins, mine, theirs, rollouts = [], [], [], []
    times = defaultdict(list)
    for number in range(row.games):
        deal = f"{seed} {row.game} {row.players} {row.opponent} {number}"
        me = number % row.players
        names = ["search" if seat == me else row.opponent for seat in range(row.players)]
        bots = [new_bot(name, seconds, f"{deal} {seat}") for seat, name in enumerate(names)]
        match = GAMES[row.game].match(row.players, random.Random(deal))
        while not match.over:
            view = match.view(match.turn)
            start = time.process_time()
            move = bots[match.turn].choose(view)
            times[names[match.turn]].append(1000 * (time.process_time() - start))
            match.play(move)
        wins.append((me in match.winners) / len(match.winners))
        mine.append(match.scores[me])
        theirs += [score for seat, score in enumerate(match.scores) if seat != me]
        rollouts += [count for bot in bots if isinstance(bot, Ismcts) for count in bot.rollouts]

    low, high = wilson(mean(wins), row.games)
    met = row.target is None or low > row.target
    print(f"{row.game}, {row.players} players, against {row.opponent}, {row.games} games")
    print(f"  wins {mean(wins):.1%} ({low:.1%} to {high:.1%})")
    if row.target:
        print(f"  target {row.target:.0%}: {'met' if met else 'MISSED'}")
    print(f"  mean score {mean(mine):.1f} to {mean(theirs):.1f}")
    for name, spent in sorted(times.items()):
        print(f"  {name}: {mean(spent):.1f} ms a move, at most {max(spent):.1f}")
    if rollouts:
        print(f"  ismcts: {mean(rollouts):.0f} rollouts a move")
    sys.stdout.flush()
    return met


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="a game, a number of players or an opponent")
    parser.add_argument("--time", type=float, default=0.1, help="CPU seconds a move")
    parser.add_argument("--games", type=int, help="in place of each row's own count")
    parser.add_argument("--seed", default="strength")
    args = parser.parse_args()
    rows = [row for row in ROWS if {*args.words} <= {row.game, str(row.players), row.opponent}]
    if not rows:
        parser.error("no row has all of those words")
    rows = [row._replace(games=args.games or row.games) for row in rows]
    met = [measure(row, args.time, args.seed) for row in rows]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
