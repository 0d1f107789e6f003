"""What `verify` costs, and how that grows: `python benchmarks/verify.py [--growth]`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from tables import never_knock, play
from units import Meter, conditions, spread, unit

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record, write_record

GAMES = {
    "trophy, 5 greedy": ("trophy", 5, {}, greedy_move),
    "  3 times the rounds": ("trophy", 5, {"rounds": 15}, greedy_move),
    "trophy, 2 who only swap": ("trophy", 2, {"rounds": 2, "turn_limit": 100}, never_knock),
    "  10 times the turns": ("trophy", 2, {"rounds": 2, "turn_limit": 1000}, never_knock),
    "happy, 4 greedy": ("happy", 4, {}, greedy_move),
}


def units_to_verify(record: bytes, clock: Callable[[], float] = time.perf_counter) -> float:
    meter, laps = Meter(clock), []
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
        for _ in range(6):
            before, start = unit(), time.perf_counter()
            subprocess.run(command, env=env, capture_output=True, check=True)
            costs.append((time.perf_counter() - start) / ((before + unit()) / 2))
    return costs[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--growth", action="store_true", help="compare records of many sizes")
    growth = parser.parse_args().growth
    print(conditions())
    if not growth:
        record = write_record(play(*GAMES["trophy, 5 greedy"]).referee)
        print(f"five greedy players, {len(record) / 1000:,.0f} kB, on the wall clock")
        print(f"checking it: {spread([units_to_verify(record) for _ in range(7)])}")
        print(f"the whole command: {spread(units_for_the_command(record))}")
        return
    print(f"{'':<26}{'record kB':>10}{'CPU units':>10}{'units/kB':>10}{'peak kB':>10}")
    for name, game in GAMES.items():
        record = write_record(play(*game).referee)
        size, peak = len(record) / 1000, peak_memory(record) / 1000
        units = units_to_verify(record, time.process_time)
        print(f"{name:<26}{size:>10,.0f}{units:>10,.0f}{units / size:>10.1f}{peak:>10,.0f}")


if __name__ == "__main__":
    main()
