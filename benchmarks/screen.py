"""How soon the first screen is up, and how soon a key press is drawn while the program is busy.

    python -m benchmarks.screen [--runs N] [--only start|keys]

The real program runs on a pseudo-terminal of 80x24, with its bytecode compiled, as in an install.
"""

import argparse
import compileall
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import p2pcats
from benchmarks.first_release import extracted
from tests.ui.player import Player

KEY_TARGET = 50  # milliseconds, for 95% of presses
FIRST_SCREEN_TARGET = 1.3

ONE_WORD = """
from prompt_toolkit import Application
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

Application(Layout(Window(FormattedTextControl("Hello"))), full_screen=True).run()
"""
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


def import_alone() -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", "import prompt_toolkit"], check=True, start_new_session=True
    )
    return time.perf_counter() - began


def first_screen(home: Path, words: str, *arguments: str, command: Sequence[str] = ()) -> float:
    """Seconds to the last byte of the first frame. The data folder is found as a user's is."""
    env = {"P2PCATS_HOME": "", "XDG_DATA_HOME": str(home), "HOME": str(home)}
    began = time.perf_counter()
    with Player(home, *arguments, env=env, command=command) as player:
        player.see(words)
        return player.heard_at - began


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


def report(what: str, delays: list[Delay]) -> bool:
    ms = sorted(1000 * delay.wall for delay in delays)
    cpu = statistics.median(1000 * delay.cpu for delay in delays)
    median, high = statistics.median(ms), ms[int(0.95 * len(ms))]
    print(f"{what:38}{len(ms):6}{median:9.0f}{high:9.0f}{ms[-1]:9.0f}{cpu:9.0f}{KEY_TARGET:9}")
    return high <= KEY_TARGET


def time_keys(home: Path, runs: int) -> bool:
    columns = "".join(f"{name:>9}" for name in ("median", "95%", "worst", "CPU", "target"))
    print(f"{'milliseconds':38}{'count':>6}{columns}")
    met = []
    for work in (while_dealing, while_a_bot_thinks, while_a_hint_is_found):
        what = f"key press {work.__name__.replace('_', ' ')}"
        met.append(report(what, [delay for _ in range(runs) for delay in work(home)]))
    return all(met)


def time_first_screens(home: Path, runs: int) -> bool:
    """They take turns, and each is set against the yardstick of its own turn."""
    new = home.with_name("new")
    play = "play", "trophy", "--name", "Ann"
    compileall.compile_dir(folder := extracted("", "p2pcats"), quiet=1)
    first_release = "env", "-C", str(folder), sys.executable, "-m", "p2pcats"
    launches = {
        "Python and importing prompt-toolkit": import_alone,
        "a prompt-toolkit screen of one word": lambda: first_screen(
            home, "Hello", command=(sys.executable, "-c", ONE_WORD)
        ),
        "the first release's lobby": lambda: first_screen(
            home.with_name("old"), "Tables nearby", "--name", "Ann", command=first_release
        ),
        "first screen, a newcomer": lambda: first_screen(new, "What is your name"),
        "first screen, the lobby": lambda: first_screen(home, "Tables nearby", "--name", "Ann"),
        "first screen, `play trophy`": lambda: first_screen(home, "Getting the", *play),
    }
    turns = [[launch() for launch in launches.values()] for _ in range(runs + 1)][1:]
    print(f"{'':38}{'count':>6}{'ms':>9}{'ratio':>9}   target {FIRST_SCREEN_TARGET}")
    ratios = []
    for column, what in enumerate(launches):
        ms = statistics.median(1000 * turn[column] for turn in turns)
        ratios.append(statistics.median(turn[column] / turn[0] for turn in turns))
        print(f"{what:38}{runs:6}{ms:9.0f}{ratios[-1]:9.2f}")
    return max(ratios[3:]) <= FIRST_SCREEN_TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=["start", "keys"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        compileall.compile_dir(Path(p2pcats.__file__).parent, quiet=1)
        home = Path(folder, "home")
        start = given.only == "keys" or time_first_screens(home, 4 * given.runs)
        keys = given.only == "start" or time_keys(home, given.runs)
    return 0 if start and keys else 1


if __name__ == "__main__":
    sys.exit(main())
