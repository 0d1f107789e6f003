"""What phones cost: the page's size, how soon a tap is answered, and the laptop's first screen.

    python -m benchmarks.phone [--moves N] [--runs N]

Chromium, with a phone's screen and touch, plays against a bot from another host of a private
LAN. So this needs Linux's network namespaces.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks.screen import Delay, cpu_seconds
from tests.lan import Lan
from tests.phone.chromium import chromium_on
from tests.phone.thumb import Thumb
from tests.ui.player import Player
from tests.whole.laptops import Laptop

# From the finger leaving the glass to the end of the frame that shows the answer. For a move, that
# is the laptop's own account of it, which comes once the move is signed, checked and on disk.
STOPWATCH = """
(isMove) => {
  window.answered = new Promise((resolve) => {
    addEventListener('pointerup', ({timeStamp}) => {
      const observer = new MutationObserver(() => {
        if (isMove && !document.querySelector('.latest').textContent.startsWith('Ann')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      const changes = {subtree: true, attributes: true, childList: true, characterData: true};
      observer.observe(document.getElementById('page'), changes);
    }, {once: true});
  });
}
"""
TAPS = [("select", ".hand .piece"), ("select", ".felt .piece"), ("move", "[data-key=move]")]
RUN = "from p2pcats.cli import main; main()"
WITHOUT_PHONES = "import sys, unittest.mock as m; sys.modules['p2pcats.ui.phone'] = m.Mock();"
WITH_PHONES = "import sys, unittest.mock as m; m.Mock();"


def page_and_taps(folder: Path, moves: int) -> None:
    with contextlib.ExitStack() as cleanup:
        lan = cleanup.enter_context(Lan(2))
        laptop = Laptop(folder, "laptop", cleanup, lan.hosts[0])
        shutil.copy(Path(__file__).with_name("swapper.py"), laptop.home.plugins)
        laptop.start("play", "trophy", "--phones", 1, "--bots", "swapper", bot=None)
        browser = cleanup.enter_context(chromium_on(lan.hosts[1], folder))
        ann = Thumb(browser, cleanup, reduced_motion="no-preference")
        ann.page.goto(laptop.says(r"(?m)^http://\S+$")[0])
        ann.sit_down("Ann")
        ann.await_turn()
        sizes = ann.page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)")
        print(f"the page: {sum(sizes) / 1000:.0f} kB in {sum(map(bool, sizes))} requests")
        delays: dict[str, list[Delay]] = {"select": [], "move": []}
        for _ in range(moves):
            ann.page.wait_for_timeout(600)  # for the last move's animations
            for kind, selector in TAPS:
                delays[kind].append(tap(ann.page, selector, is_move=kind == "move"))
            ann.await_turn()
        for kind, taps in delays.items():
            walls, cpu = [each.wall for each in taps], statistics.mean(each.cpu for each in taps)
            print(
                f"{kind}, {len(taps)} taps: median {statistics.median(walls) * 1000:.0f} ms, "
                f"worst {max(walls) * 1000:.0f} ms, mean CPU time {cpu * 1000:.0f} ms"
            )
        print(f"load average: {os.getloadavg()[0]:.1f}")


def tap(page: Page, selector: str, *, is_move: bool) -> Delay:
    """The CPU time is that of Chromium and the laptop together, but not of Playwright's driver."""
    processes = [
        each for each in psutil.Process().children(True) if "run-driver" not in each.cmdline()
    ]
    box = page.locator(selector).first.bounding_box()
    assert box
    page.evaluate(STOPWATCH, is_move)
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    wall = page.evaluate("answered") / 1000
    return Delay(wall, sum(sum(each.cpu_times()[:2]) for each in processes) - before)


def first_screen(folder: Path, runs: int) -> None:
    """Against the same program with the phone package cut out, in alternate runs."""
    seconds: dict[str, list[float]] = {WITH_PHONES: [], WITHOUT_PHONES: []}
    for _ in range(runs):
        for start, used in seconds.items():
            command = sys.executable, "-c", start + RUN
            with Player(folder / "lobby", "--name", "Ann", command=command) as player:
                player.see("Cat Ass Trophy")
                used.append(cpu_seconds(player))
    shipped, cut = map(statistics.median, seconds.values())
    print(f"first screen: {shipped / cut:.2f} times the CPU time without phones, over {runs} runs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=20)
    parser.add_argument("--runs", type=int, default=15)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        page_and_taps(Path(scratch), arguments.moves)
        first_screen(Path(scratch), arguments.runs)
