"""How often each level of `search` beats the one below it, with two players.

    python benchmarks/ladder.py [GAME] [--levels 2 3]

Level 1 meets `greedy`, and should lose. Only level 5 takes time to think.
"""

import argparse
import sys
from functools import partial

from contest import contest, on_cpu_time

from p2pcats import Bot
from p2pcats.bots.builtin.greedy import Greedy
from p2pcats.bots.builtin.search import Search
from p2pcats.games import GAMES

#: By level, the games to play, and the least and most that it should win.
STEPS = {
    1: (600, 0, 0.5),
    2: (400, 0.6, 0.85),
    3: (300, 0.6, 0.85),
    4: (300, 0.6, 0.85),
    5: (100, 0.6, 0.85),
}


def new_bot(level: int, seconds: float) -> Bot:
    return on_cpu_time(Search(seconds, level=level)) if level else Greedy()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("game", nargs="?", choices=GAMES)
    parser.add_argument("--levels", nargs="+", type=int, choices=STEPS, default=STEPS)
    parser.add_argument("--games", type=int, help="in place of each level's own count")
    parser.add_argument("--time", type=float, default=0.1, help="CPU seconds a move")
    parser.add_argument("--seed", default="ladder")
    args = parser.parse_args()
    missed = False
    for game in [args.game] if args.game else GAMES:
        for level in args.levels:
            games, least, most = STEPS[level]
            bots = (partial(new_bot, each, args.time) for each in (level, level - 1))
            result = contest(game, 2, *bots, args.games or games, f"{args.seed} {level}")
            met = least <= result.wins <= most
            missed |= not met
            print(f"{game}, level {level}: {result}" + " MISSED" * (not met))
            print(f"  {result.details}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
