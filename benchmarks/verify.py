"""What `verify` costs, and how that grows with the record: `python benchmarks/verify.py`."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

from tables import never_knock, play
from units import Meter, unit

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record, write_record

GAMES = {
    "trophy, 5 greedy": ("trophy", 5, {}, greedy_move),
    "  3 times the rounds": ("trophy", 5, {"rounds": 15}, greedy_move),
    "  10 times the rounds": ("trophy", 5, {"rounds": 50}, greedy_move),
    "trophy, 2 who only swap": ("trophy", 2, {"rounds": 2, "turn_limit": 100}, never_knock),
    "  10 times the turns": ("trophy", 2, {"rounds": 2, "turn_limit": 1000}, never_knock),
    "happy, 4 greedy": ("happy", 4, {}, greedy_move),
}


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
            before, start = unit(), time.perf_counter()
            subprocess.run(command, env=env, capture_output=True, check=True)
            costs.append((time.perf_counter() - start) / ((before + unit()) / 2))
    return sorted(costs[1:])


def main() -> None:
    print(f"one unit: {unit() * 1e6:.0f} microseconds")
    print(f"{'':<26}{'record kB':>10}{'units':>10}{'units/kB':>10}{'peak kB':>10}{'peak/kB':>9}")
    records = []
    for name, game in GAMES.items():
        records.append(record := write_record(play(*game).referee))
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
