"""A friend's laptop that still runs the first release opens, joins and watches with today's."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from benchmarks.first_release import extracted
from tests.lan import Lan
from tests.whole.laptops import eventually, one_result

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def first_release():
    """A folder from which `python -m p2pcats` is the first release."""
    try:
        return extracted("", "p2pcats")
    except subprocess.CalledProcessError:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this needs the git history")


@pytest.mark.parametrize("old_opens", [True, False])
@pytest.mark.parametrize("private", [False, True])
def test_it_plays_and_watches_with_todays_code(on_loopback, first_release, old_opens, private):
    ann, bo, cy = on_loopback(3)

    @contextlib.contextmanager
    def release(old):
        folder = first_release if old else ROOT
        with contextlib.chdir(folder), mock.patch.dict(os.environ, PYTHONPATH=str(folder)):
            yield

    with release(old_opens):
        game = "trophy" if old_opens or private else "happy"
        where = [ann.open(game, 2, *["--private"] * private, bot="gated")]
    if private:
        where += ["--code", ann.says(r"--code (\S+)")[1]]
    with release(not old_opens):
        bo.start("join", *where, bot="gated").go_on()
        ann.pauses()
        cy.start("watch", *where, bot=None).says("starts|rolls")
    ann.go_on()
    one_result(ann, bo, cy)
    old, new = (ann, bo) if old_opens else (bo, ann)
    assert ("is new to this laptop" in new.said, "is new to" in old.said) == (True, False)


def test_it_stays_for_another_game_at_a_table_that_lasts(first_release, tmp_path):
    pytest.importorskip("termios", reason="this test needs a pseudo-terminal")
    from tests.ui.player import Player

    (tmp_path / "short.toml").write_text("[trophy]\nrounds = 1\nturn_limit = 2\n")

    def says(player, words, times=1):
        eventually(
            lambda: player.output.count(words.encode()) >= times, lambda: player.output.decode()
        )

    with Lan(1) as lan, contextlib.ExitStack() as stack:

        def sit(name, folder, *arguments):
            command = [*lan.hosts[0].enter, sys.executable, "-P", "-m", "p2pcats"]
            env = {"PYTHONPATH": str(folder), "TERM": "dumb"}
            flags = "--plain", "--name", name
            player = Player(
                tmp_path / name, *arguments, *flags, command=command, env=env, size=(200, 24)
            )
            return stack.enter_context(player)

        old = sit("Ann", first_release, "host", "trophy", "--rules", tmp_path / "short.toml")
        says(old, "The table is open")
        new = sit("Bo", ROOT, "join")
        says(new, "runs the first release")
        old.press("start\r")
        for game in (1, 2):
            turns = {old: game, new: game}
            while turns:
                player = eventually(
                    lambda turns=turns: next(
                        (p for p in turns if p.output.count(b"Your turn") >= turns[p]), None
                    )
                )
                player.press("knock\r")
                del turns[player]
            says(new, "Game digest", game)
            if game == 1:
                says(old, "offered a rematch")
                old.press("again\r")
                new.press("start\r")
        says(new, " of 2, ")
        says(old, "Game digest", 2)
