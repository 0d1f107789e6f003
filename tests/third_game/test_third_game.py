"""A game's package, put into a copy of p2pcats with no other change, gets everything."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import p2pcats

LEARN = """
import pyspiel
from gymnasium.utils.env_checker import check_env
from p2pcats.bots.adapters import gymnasium, openspiel

check_env(gymnasium.env("tricks", ["greedy", "tom.py"]), skip_render_check=True)
pyspiel.random_sim_test(pyspiel.load_game("p2pcats_tricks"), 1, True, False)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(Path(p2pcats.__file__).parent, site / "p2pcats")
    shutil.copytree(Path(__file__).with_name("tricks"), site / "p2pcats" / "games" / "tricks")
    return str(site)


@pytest.fixture
def python(site, tmp_path):
    def python(*words, typed=""):
        settings = {"PYTHONPATH": site, "P2PCATS_HOME": str(tmp_path), "OMP_NUM_THREADS": "1"}
        run = subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=tmp_path,
            env=os.environ | settings,
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return run

    return python


def test_it_gets_a_fair_table_with_an_opponent_and_hints(python):
    typed = "hint\n" + "lowest\n" * 3
    run = python(
        "-m", "p2pcats", "play", "tricks", "--plain", "--name", "Ann", "--json", typed=typed
    )
    result = json.loads(run.stdout)
    assert (result["game"], result["verdict"], sum(result["scores"])) == ("tricks", "fair", 3)
    hand = re.search(r"You hold ([\d ]+)", run.stderr)[1].split()
    assert re.search(r"Hint: lay (\d+)", run.stderr)[1] in hand
    assert "greedy moved" not in run.stderr


def test_it_gets_the_full_screen(site, tmp_path):
    pytest.importorskip("termios", reason="this test needs a pseudo-terminal")
    from tests.ui.player import Player

    options = {"env": {"PYTHONPATH": site}, "command": (sys.executable, "-P", "-m", "p2pcats")}
    with Player(tmp_path, "play", "tricks", "--name", "Ann", "--bots", "greedy", **options) as ann:
        hand = ann.find(r"You hold (\d+) (\d+) (\d+)\.").groups()
        ann.see(f"▸ lay {hand[0]}")
        ann.press("down", "enter")
        ann.see(f"Ann lays {hand[1]}.")
        ann.see(f"You hold {hand[0]} {hand[2]}.")


def test_it_gets_the_arena_and_search_plays_it_well(python):
    flags = "--games", 300, "--seed", 1, "--jobs", 1, "--json"
    run = python("-m", "p2pcats", "arena", "tricks", "search:samples=8", "random", *flags)
    search, _ = json.loads(run.stdout)["bots"]
    assert (search["faults"], search["win_rate_ci"][0] > 0.5) == (0, True)


def test_it_gets_a_scaffold_and_the_learning_adapters(python):
    python("-m", "p2pcats", "bots", "new", "tom")
    python("-c", LEARN)
