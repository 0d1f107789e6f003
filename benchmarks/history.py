"""How soon the history opens: `python benchmarks/history.py [--records N] [--home FOLDER]`.

Every record is a different real game, of one round between two `greedy`. Playing 1,000 takes
several minutes, so `--home` keeps them for the next run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tables import play

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import JournalHeader
from p2pcats.app.storage.records import keep_record
from p2pcats.bots.builtin.greedy import greedy_move


def fill(home: DataFolder, records: int) -> None:
    for number in range(len(list(home.records.glob("*"))), records):
        node = play("trophy", 2, {"rounds": 1}, greedy_move)
        began = time.time() - 3600 * number
        keep_record(home, JournalHeader(node.referee.terms.raw, [], began, ""), node)


def seconds_to_list(home: DataFolder, records: int) -> float:
    """The whole command, with Python's start and, as when installed, with bytecode."""
    env = os.environ | {"P2PCATS_HOME": str(home.path), "PYTHONPYCACHEPREFIX": str(home.path)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "p2pcats", "history", "--json"]
    start = time.perf_counter()
    run = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True)
    seconds = time.perf_counter() - start
    if len({game["digest"] for game in json.loads(run.stdout)["games"]}) != records:
        raise SystemExit(f"the history does not list {records} different games")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--home", type=Path, help="a scratch folder, not your own data folder")
    parser.add_argument("--first", action="store_true", help="also time the first reading")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = DataFolder(given.home or Path(scratch))
        fill(home, given.records)
        seconds_to_list(home, given.records)  # compiles the bytecode
        if given.first:
            (home.path / "history-cache.json").unlink()
            print(f"the first reading: {seconds_to_list(home, given.records):.0f} s")
        times = [seconds_to_list(home, given.records) for _ in range(11)]
    print(f"{given.records:,} records open in {median(times):.2f} s, at worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
