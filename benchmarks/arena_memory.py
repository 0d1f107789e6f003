"""The arena's peak memory at 10,000 and 100,000 games: `python benchmarks/arena_memory.py`.

Runs the real command on Linux or macOS, and reads the system's own high-water marks.
"""

import json
import os
import subprocess
import sys
import tempfile

ALLOWED_GROWTH = 1.1
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
# The arena reaps its processes from a thread, so this waits for that before asking about them.
MEASURED = """
import json, resource as r, sys, threading
from p2pcats.cli import main
main(sys.argv[1:], standalone_mode=False)
for thread in threading.enumerate()[1:]:
    thread.join()
uses = r.getrusage(r.RUSAGE_SELF), r.getrusage(r.RUSAGE_CHILDREN)
print(json.dumps([*(use.ru_maxrss for use in uses), sum(u.ru_utime + u.ru_stime for u in uses)]))
"""


def measure(games: int) -> tuple[float, float]:
    arguments = f"arena happy greedy random --seed 1 --jobs 2 --games {games} --json".split()
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [sys.executable, "-c", MEASURED, *arguments], env=os.environ | {"P2PCATS_HOME": home}
        )
    results, (command, worker, seconds) = map(json.loads, output.splitlines())
    command, worker = command / MEGABYTE, worker / MEGABYTE
    print(
        f"{results['games']:7,} games: command {command:.1f} MB, largest worker {worker:.1f} MB, "
        f"{results['games'] / seconds:.0f} games per CPU second"
    )
    return command, worker


if __name__ == "__main__":
    few, many = measure(10_000), measure(100_000)
    growth = max(after / before for before, after in zip(few, many, strict=True))
    print(f"growth {growth - 1:+.1%}")
    sys.exit(growth > ALLOWED_GROWTH)
