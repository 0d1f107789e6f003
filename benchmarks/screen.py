"""How soon the first screen is up, and how soon a key press is drawn while the program is busy.

    python -m benchmarks.screen [--runs N]

The real program runs on a pseudo-terminal of 80x24, with its bytecode compiled, as in an install.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.ui.player import Player

SLOW_BOT = """
import time
from p2pcats import Bot, hookimpl

class Slow(Bot):
    def choose(self, view):
        end = time.monotonic() + 4
        while time.monotonic() < end:
            pass
        return view.legal_moves[-1]

@hookimpl
def p2pcats_bots():
    return {"slow": Slow}
"""


class Delay(NamedTuple):
    wall: float
    #: What the thread that draws really used, which a busy machine distorts far less.
    cpu: float


def cpu_seconds(player: Player) -> float:
    try:
        return int(Path(f"/proc/{player.process.pid}/schedstat").read_text().split()[0]) / 1e9
    except OSError:
        return math.nan


def first_screen(home: Path, words: str, *arguments: str) -> Delay:
    began = time.perf_counter()
    with Player(home, *arguments) as player:
        player.see(words)
        return Delay(player.heard_at - began, cpu_seconds(player))


def press(player: Player, key: str, words: str) -> Delay:
    """From a key to the last byte of the frame that shows its effect."""
    player.look()
    began, used = time.perf_counter(), cpu_seconds(player)
    player.press(key)
    player.see(words)
    return Delay(player.heard_at - began, cpu_seconds(player) - used)


def open_and_close_the_rules(player: Player, busy: str) -> list[Delay]:
    """Each of these keys changes nearly the whole screen."""
    player.see(busy)
    delays = []
    while busy in player.look():
        delays += [press(player, "?", "How to play"), press(player, "q", "? rules")]
        time.sleep(0.03)
    return delays


def while_dealing(home: Path) -> list[Delay]:
    with Player(home, "play", "trophy", "--name", "Ann", "--bots", "greedy," * 4) as player:
        return open_and_close_the_rules(player, "shuffling")


def while_a_bot_thinks(home: Path) -> list[Delay]:
    bot = home / "slow.py"
    bot.write_text(SLOW_BOT)
    with Player(home, "play", "trophy", "--name", "Ann", "--bots", str(bot)) as player:
        if player.see("Waiting for slow", "Your turn") == "Your turn":
            player.press("k", "enter")
        return open_and_close_the_rules(player, "Waiting for slow")


def while_a_hint_is_found(home: Path) -> list[Delay]:
    with Player(home, "play", "trophy", "--name", "Ann", "--bots", "greedy") as player:
        player.see("Your turn")
        delays = []
        for _ in range(5):
            player.press("h")
            player.see("Let me think")
            delays += [press(player, "?", "How to play"), press(player, "q", "? rules")]
            player.see("I would")
        return delays


def report(what: str, delays: list[Delay], target: float) -> bool:
    ms = sorted(1000 * delay.wall for delay in delays)
    cpu = statistics.median(1000 * delay.cpu for delay in delays)
    median, high = statistics.median(ms), ms[int(0.95 * len(ms))]
    print(
        f"{what:38}{len(ms):6}{median:9.0f}{high:9.0f}{ms[-1]:9.0f}{cpu:9.0f}{1000 * target:9.0f}"
    )
    return high <= 1000 * target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = range(parser.parse_args().runs)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        new, home = Path(folder, "new"), Path(folder, "home")
        while_dealing(home)  # compiles the bytecode
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import prompt_toolkit"], check=True)
        bare = time.perf_counter() - began
        print(f"Starting Python and importing prompt-toolkit alone takes {1000 * bare:.0f} ms.")
        columns = "".join(f"{name:>9}" for name in ("median", "95%", "worst", "CPU", "target"))
        print(f"{'milliseconds':38}{'count':>6}{columns}")
        launches = {
            "first screen, a newcomer": (new, "What is your name"),
            "first screen, the lobby": (home, "Tables nearby", "--name", "Ann"),
            "first screen, `play trophy`": (home, "Getting the", "play", "trophy", "--name", "Ann"),
        }
        met = [
            report(what, [first_screen(*how) for _ in runs for _ in range(4)], 0.5)
            for what, how in launches.items()
        ]
        for work in (while_dealing, while_a_bot_thinks, while_a_hint_is_found):
            what = f"key press {work.__name__.replace('_', ' ')}"
            met.append(report(what, [delay for _ in runs for delay in work(home)], 0.05))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
