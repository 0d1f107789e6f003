"""What `verify` costs, and how that grows with the record: `python benchmarks/verify.py`."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from deal import new_table
from units import Meter, unit

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.fair import SigningKey
from p2pcats.games import Move, View
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record, write_record
from p2pcats.table.seat import Seat


def never_knock(view: View[Any]) -> Move:
    move: Move = view.legal_moves[-1]
    return move


GAMES = {
    "trophy, 5 greedy": ("trophy", 5, {}, greedy_move),
    "  3 times the rounds": ("trophy", 5, {"rounds": 15}, greedy_move),
    "  10 times the rounds": ("trophy", 5, {"rounds": 50}, greedy_move),
    "trophy, 2 who only swap": ("trophy", 2, {"rounds": 2, "turn_limit": 100}, never_knock),
    "  10 times the turns": ("trophy", 2, {"rounds": 2, "turn_limit": 1000}, never_knock),
    "happy, 4 greedy": ("happy", 4, {}, greedy_move),
}


def play(game: str, seats: int, rules: Any, choose: Callable[[View[Any]], Move]) -> bytes:
    terms, places = new_table(game, seats, rules)
    players = [Seat(p.seat, SigningKey(p.identity), p.secret) for p in places]
    node = Node(terms, players, save=lambda entries: None)
    while not node.referee.over:
        if not node.advance():
            seat = node.choosing()[0]
            node.choose(seat.number, choose(seat.view(node.referee)))
    return write_record(node.referee)


def units_to_verify(record: bytes) -> float:
    meter, laps = Meter(), []
    if Outcome.of(read_record(record, lambda _: laps.append(meter.lap()))).verdict != "fair":
        raise SystemExit("an honest game did not verify")
    return sum(laps) + meter.lap()


def peak_memory(record: bytes) -> int:
    tracemalloc.start()
    read_record(record)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def units_for_the_command(record: bytes) -> list[float]:
    """All of `p2pcats verify`, with Python's start and, as when installed, with bytecode."""
    costs = []
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "game.p2pcats")
        path.write_bytes(record)
        command = [sys.executable, "-m", "p2pcats", "verify", str(path)]
        env = {**os.environ, "P2PCATS_HOME": home, "PYTHONPYCACHEPREFIX": home}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        for _ in range(10):
            before, start = unit(), sum(os.times()[2:4])
            subprocess.run(command, env=env, capture_output=True, check=True)
            costs.append((sum(os.times()[2:4]) - start) / ((before + unit()) / 2))
    return sorted(costs[1:])


def main() -> None:
    print(f"one unit: {unit() * 1e6:.0f} microseconds")
    print(f"{'':<26}{'record kB':>10}{'units':>10}{'units/kB':>10}{'peak kB':>10}{'peak/kB':>9}")
    records = []
    for name, game in GAMES.items():
        records.append(record := play(*game))
        size, peak = len(record) / 1000, peak_memory(record) / 1000
        units = median(units_to_verify(record) for _ in range(3 if size < 1000 else 1))
        print(
            f"{name:<26}{size:>10,.0f}{units:>10,.0f}{units / size:>10.1f}"
            f"{peak:>10,.0f}{peak / size:>9.1f}",
            flush=True,
        )
    whole = units_for_the_command(records[0])
    spread = f"{whole[0]:,.0f} to {whole[-1]:,.0f}"
    print(f"the whole command on the first record: {median(whole):,.0f} units ({spread})")


if __name__ == "__main__":
    main()
