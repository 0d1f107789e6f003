"""How quickly the network answers, between real processes: `python -m benchmarks.network`.

It makes its own network namespaces, so it needs Linux, iproute2 and the `dev` extra.
"""

import argparse
import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil

from tests.lan import Lan
from tests.whole.laptops import Laptop, eventually

SCOUT = """
import asyncio, time
from p2pcats.app.lobby.browser import TableBrowser

async def look():
    seen, began = asyncio.Event(), time.perf_counter()
    with TableBrowser(None, seen.set) as nearby:
        await seen.wait()
        assert nearby.tables[0].name == "Ann"
        print(time.perf_counter() - began)

for _ in range(20):
    asyncio.run(look())
    time.sleep(0.13)
"""


@contextlib.contextmanager
def laptops(count: int) -> Iterator[list[Laptop]]:
    with tempfile.TemporaryDirectory() as folder, Lan(count) as lan:
        names = ("Ann", "Bo", "Cy", "Di", "Ed")
        yield [Laptop(Path(folder), names[n], None, host) for n, host in enumerate(lan.hosts)]


def start(opener: Laptop, *guests: Laptop) -> None:
    """The opener's bot holds the game up at its second move."""
    opener.open("trophy", 1 + len(guests), bot="gated")
    for guest in guests:
        guest.start("join", bot="gated").go_on()
    opener.pauses()
    time.sleep(5)


def share_of_a_core(laptop: Laptop, seconds: float = 20) -> float:
    process = psutil.Process(laptop.process.pid)
    process.cpu_percent()
    time.sleep(seconds)
    return process.cpu_percent()


def outage(end: int, seconds: float) -> tuple[float, float]:
    """Seconds until the guest names who is missing, and from the link's return to the next move."""
    with laptops(2) as pair:
        ann, bo = pair
        start(ann, bo)
        pair[end].host.unplug()
        pulled = time.monotonic()
        bo.says("Nothing is heard from Ann")
        noticed = time.monotonic() - pulled
        moves = bo.said.count("Ann swaps")
        ann.go_on()
        time.sleep(seconds - noticed)
        pair[end].host.plug_in()
        back = time.monotonic()
        eventually(lambda: bo.said.count("Ann swaps") > moves)
        return noticed, time.monotonic() - back


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outages", type=int, default=6)
    outages = parser.parse_args().outages

    with laptops(2) as (ann, bo):
        ann.open("trophy", 2)
        times = [float(line) * 1000 for line in bo.host.run(sys.executable, "-c", SCOUT).split()]
        print(f"Table found: median {median(times):.1f} ms, worst {max(times):.1f} ms")
        print(f"Waiting at an open table: {share_of_a_core(ann):.2f}% of a core")
    for players in (2, 5):
        with laptops(players) as table:
            start(*table)
            share = share_of_a_core(table[1])
            print(f"Waiting for a move, {players} players: {share:.2f}% of a core")
    if not outages:
        return
    # The lengths differ, so that the link returns at different points of the redialling.
    noticed, resumed = zip(*(outage(n % 2, 30 + n / 3) for n in range(outages)), strict=True)
    print(f"Missing player named: {min(noticed):.1f} to {max(noticed):.1f} s")
    print(f"Play goes on after a 30 s outage: {min(resumed):.1f} to {max(resumed):.1f} s")


if __name__ == "__main__":
    main()
