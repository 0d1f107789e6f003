"""A tournament's CPU time against the arena's, and its memory: `python benchmarks/tournament.py`.

Runs the real commands on Linux or macOS. The times and high-water marks are the system's own,
and include every bot's process and all starting up.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from typing import NamedTuple

ALLOWED_RATIO = 5.0
ALLOWED_GROWTH = 1.1
# `random` does no thinking, so its games show the cost of a tournament at its worst.
CPU_RUNS = [
    ("happy", ["greedy", "random"], 1000),
    ("happy", ["greedy", "random"] * 6, 1000),
    ("trophy", ["greedy", "random"], 1000),
    ("trophy", ["random", "random"], 200),
]
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
# Processes are reaped from threads, so this waits for those before asking about them.
MEASURED = """
import json, resource as r, sys, threading
from p2pcats.cli import main
main(sys.argv[1:], standalone_mode=False)
for thread in threading.enumerate()[1:]:
    thread.join()
uses = r.getrusage(r.RUSAGE_SELF), r.getrusage(r.RUSAGE_CHILDREN)
print(json.dumps([*(use.ru_maxrss for use in uses), sum(u.ru_utime + u.ru_stime for u in uses)]))
"""


class Usage(NamedTuple):
    command_megabytes: float
    bot_megabytes: float
    cpu_seconds: float


def measure(command: str, game: str, bots: list[str], games: int) -> Usage:
    with tempfile.TemporaryDirectory() as home:
        flags = ["--seats=2", "--seed=1", "--jobs=2", f"--games={games}", f"--out={home}/out"]
        output = subprocess.run(
            [sys.executable, "-c", MEASURED, command, game, *bots, *flags],
            env=os.environ | {"P2PCATS_HOME": home},
            capture_output=True,
            check=True,
        ).stdout
    own, largest, seconds = json.loads(output.splitlines()[-1])
    return Usage(own / MEGABYTE, largest / MEGABYTE, seconds)


def cpu_ratio(game: str, bots: list[str], games: int) -> float:
    arena, tournament = (measure(c, game, bots, games).cpu_seconds for c in ("arena", "tournament"))
    print(
        f"{game}, {len(bots)} bots ({', '.join(bots[:2])}), {games:,} games: "
        f"arena {arena:.1f} CPU s, tournament {tournament:.1f}, {tournament / arena:.1f} times"
    )
    return tournament / arena


def memory_growth(command: str, games: int) -> float:
    usages = []
    for count in (games, 10 * games):
        usages.append(usage := measure(command, "trophy", ["greedy"] * 4, count))
        print(
            f"{command}, {count:7,} games: command {usage.command_megabytes:.1f} MB, "
            f"largest bot process {usage.bot_megabytes:.1f} MB"
        )
    few, many = usages
    return max(
        many.command_megabytes / few.command_megabytes, many.bot_megabytes / few.bot_megabytes
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("cpu", "memory"), help="both if not given")
    part, missed = parser.parse_args().part, False
    if part != "memory":
        missed |= max(cpu_ratio(*run) for run in CPU_RUNS) > ALLOWED_RATIO
    if part != "cpu":
        growth = max(memory_growth(command, 100) for command in ("arena", "tournament"))
        print(f"growth {growth - 1:+.1%}")
        missed |= growth > ALLOWED_GROWTH
    sys.exit(missed)
