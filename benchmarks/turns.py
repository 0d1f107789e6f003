"""Whether a turn costs more late in a game than early: `python benchmarks/turns.py`.

Two players who never knock play eight rounds of 1,000 turns. The first round's turns are timed in
turn with the eighth's, in two games at once, so that the machine's changing speed affects both.
"""

import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from tables import never_knock, new_table

from p2pcats.bots.arena import load_bot
from p2pcats.bots.process.table_bot import TableBot
from p2pcats.fair import SigningKey
from p2pcats.games import GAMES, Move, View
from p2pcats.table.node import Node
from p2pcats.table.seat import Seat

TURNS = 1000
RULES = {"rounds": 8, "turn_limit": TURNS}


def in_memory(choose: Callable[[View], Move]) -> Iterator[int]:
    """Each of these games yields after each turn, with the number of its round."""
    match = GAMES["trophy"].match(2, random.Random(1), RULES)
    while not match.over:
        view = match.view(match.turn)
        match.push(choose(view) if view.seat == 0 else never_knock(view))
        yield view.round


def with_a_bot(plugin: Path) -> Iterator[int]:
    return in_memory(load_bot(str(plugin)).choose)


def with_a_bots_process(plugin: Path) -> Iterator[int]:
    places = {"plugins": plugin.parent / "none", "log": plugin.with_suffix(".log")}
    with closing(TableBot(str(plugin), game="trophy", players=2, move_time=60, **places)) as bot:
        bot.start()
        yield from in_memory(lambda view: bot.choose(view).move)


def at_a_table(plugin: Path) -> Iterator[int]:
    terms, places = new_table("trophy", 2, RULES)
    seats = [Seat(place.seat, SigningKey(place.identity), place.secret) for place in places]
    node = Node(terms, seats, save=lambda entries: None)
    while not node.referee.over:
        if not node.advance():
            view = node.choosing()[0].view(node.referee)
            node.choose(view.seat, never_knock(view))
            node.flush()
            yield view.round


def seconds(game: Iterator[int], turns: int) -> float:
    start = time.perf_counter()
    if len(list(islice(game, turns))) < turns:
        raise SystemExit("the game ended early")
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(shutil.copy(Path(__file__).with_name("swapper.py"), folder))
        print(f"{'microseconds a turn':<24}{'round 1':>9}{'round 8':>9}{'ratio':>7}")
        for start in (with_a_bot, with_a_bots_process, at_a_table):
            with closing(start(plugin)) as young, closing(start(plugin)) as old:
                next(number for number in old if number == 8)
                pairs = [(seconds(young, 10), seconds(old, 10)) for _ in range(TURNS // 10 - 1)]
            early, late = (1e5 * median(times) for times in zip(*pairs, strict=True))
            ratio = median(late / early for early, late in pairs)
            print(f"{start.__name__.replace('_', ' '):<24}{early:>9.0f}{late:>9.0f}{ratio:>7.2f}")


if __name__ == "__main__":
    main()
