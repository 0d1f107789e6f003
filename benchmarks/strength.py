"""How often `search` wins, on one core, with 0.1 s of CPU time a move.

    python benchmarks/strength.py                 every row: about two hours
    python benchmarks/strength.py happy first     only the rows with these words

The opponent `first` needs the git history, and `ismcts` the openspiel extra.
"""

import argparse
import runpy
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from contest import contest, on_cpu_time
from first_release import first_search

from p2pcats import Bot
from p2pcats.bots.builtin.greedy import Greedy
from p2pcats.bots.builtin.search import Search

Thumb = runpy.run_path(str(Path(__file__).parents[1] / "plugins" / "thumb.py"))["Thumb"]


class Row(NamedTuple):
    game: str
    players: int
    opponent: str
    games: int
    #: What the low end of the interval, and the share of wins itself, should exceed.
    least_low: float = 0
    least_wins: float = 0


ROWS = (
    Row("trophy", 2, "first", 300, 0.52, 0.57),
    Row("happy", 2, "first", 600, 0.52, 0.57),
    Row("trophy", 5, "first", 150, least_wins=1 / 5),
    Row("happy", 4, "first", 150, least_wins=1 / 4),
    Row("trophy", 2, "greedy", 150, 0.82),
    Row("trophy", 2, "thumb", 80, 0.55),
    Row("trophy", 2, "ismcts", 10, 0.60),
    Row("happy", 2, "greedy", 200, 0.90),
    Row("happy", 2, "thumb", 140, 0.55),
    Row("happy", 2, "ismcts", 80, 0.60),
)


def new_bot(name: str, seconds: float) -> Bot:
    if name == "ismcts":
        from ismcts import Ismcts

        return Ismcts(seconds)
    if name in ("search", "first"):
        return on_cpu_time((Search if name == "search" else first_search())(seconds))
    return {"greedy": Greedy, "thumb": Thumb}[name]()


def measure(row: Row, seconds: float, seed: str) -> bool:
    """Play a row's games and print its figures. Return whether its targets are met."""
    bot, rival = (partial(new_bot, name, seconds) for name in ("search", row.opponent))
    result = contest(row.game, row.players, bot, rival, row.games, f"{seed} {row.opponent}")
    met = result.interval[0] > row.least_low and result.wins > row.least_wins
    print(f"{row.game}, {row.players} players, against {row.opponent}: {result}")
    print(f"  {result.details}; target {'met' if met else 'MISSED'}", flush=True)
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
