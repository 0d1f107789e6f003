"""The commands, examples and pages that an author starts from, used as an author would."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from p2pcats.bots.arena import play
from tests.bots.pages import ROOT, blocks


def python(*words, cwd=None):
    run = subprocess.run([sys.executable, *map(str, words)], cwd=cwd, capture_output=True)
    assert run.returncode == 0, (run.stdout + run.stderr).decode()
    return run.stdout.decode()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Build a package's wheel, and unpack it where this process and its children look."""

    def install(project):
        site = tmp_path / "site"
        python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=project)
        with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
            wheel.extractall(site)
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    return install


def test_the_tutorial_works_as_written(author):
    commands = [line for block in blocks("bot-tutorial.md", "sh") for line in block.splitlines()]
    for code in blocks("bot-tutorial.md", "python"):
        (author.folder / code.partition("\n")[0].removeprefix("# ")).write_text(code)
    ran = 0
    for program, *words in map(shlex.split, commands):
        if program == "pytest":
            python("-m", "pytest", *words)
        elif program == "python" and words[0].endswith(".py"):
            assert "seen by seat" in python(*words)
        elif program == "p2pcats" and words[0] in ("arena", "bots"):
            result = author.run(*words)
            assert "fault" not in result.stderr
            assert "--against" not in words or "saver.py wins more often" in result.stdout
        elif program == "p2pcats" and words[0] == "play":
            (author.folder / "short.toml").write_text('[happy.balls]\n"1-40" = 12')
            result = author.run(*words, "--as", "tom.py", "--rules", "short.toml", "--json")
            assert '"saver"]' in result.stdout
            assert "greedy moved" not in result.stderr
        else:
            continue
        ran += 1
    assert ran == 10


def test_new_bots_and_their_tests_pass_strict_mypy_with_their_games_views(author):
    author.run("bots", "new", "both")
    author.run("bots", "new", "move", "--game", "Happy")
    assert "def choose(self, view: HappyView) -> Move:" in Path("move.py").read_text()
    Path("any.py").write_text("from p2pcats.games import View\ndef f(view: View) -> None: ...")
    shutil.copy(ROOT / "plugins" / "program.py", ".")
    # No bot's signature mentions numpy, whose types take longer to read than all the rest.
    skip = "[mypy-numpy.*]\nfollow_imports = skip\nfollow_imports_for_stubs = True"
    Path("mypy.ini").write_text(f"[mypy]\nstrict = True\n{skip}")
    python("-m", "mypy", "--cache-dir", os.devnull, ".")


def test_a_new_package_installs_and_loads(author, install):
    author.run("bots", "new", "top-cat", "--package")
    install(author.folder / "top-cat")
    origins = {bot["name"]: bot["origin"] for bot in author.json("bots")["bots"]}
    assert origins["top-cat"] == "p2pcats-top-cat 0.1.0 (p2pcats_top_cat)"
    python("-m", "pytest", "top-cat")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("../up", "cannot name a bot"),
        ("greedy", "built-in"),
        ("json", "Python already uses"),
        ("class", "Python already uses"),
        ("mine", "mine.py already exists"),
    ],
)
def test_new_refuses_a_name_that_would_do_harm(author, name, complaint):
    mine = Path(author.write())
    before = mine.read_text()
    assert complaint in author.run("bots", "new", name, code=1).stderr
    assert (list(author.folder.iterdir()), mine.read_text()) == ([mine], before)


def test_check_tries_each_claim_and_gives_a_traceback_and_a_way_back(author):
    bot = author.write("""
        games, players = ("happy",), (2, 4, 5)
        def choose(self, view):
            assert view.players == 2 or self.rng.random() > 0.01, "unlucky"
            return view.legal_moves[0]
    """)
    two, four = author.json("bots", "check", bot, "--games", 20, "--seed", 1, code=1)["tables"]
    assert (two["seats"], two["games"], two["fault"], four["seats"]) == (2, 20, None, 4)
    assert re.match(r'Traceback.*\n  File ".*mine.py", line 9', four["fault"]["detail"])
    again = author.run(*shlex.split(four["reproduce"], posix=sys.platform != "win32")[1:])
    assert four["fault"]["detail"].rstrip() in again.stdout


def test_check_takes_many_bots_and_names_each_that_fails(author):
    claim = "games, players = 'happy', 2\ndef choose(self, view): return "
    good, bad = author.write(claim + "view.legal_moves[0]"), author.write(claim + "7", "bad")
    result = author.run("bots", "check", "gone.py", bad, good, "--games", 1, "--json", code=1)
    gone, faulty, fine = json.loads(result.stdout)["bots"]
    assert "cannot read gone.py" in gone["error"]
    assert "returned 7" in faulty["tables"][0]["fault"]["summary"]
    assert (fine["name"], fine["error"], fine["tables"][0]["fault"]) == ("mine", None, None)
    assert result.stderr.endswith(f"2 of 3 bots failed:\n  gone.py\n  {bad}\n")


def test_check_shows_where_a_bot_hangs(author):
    bot = author.write("games, players = 'happy', 2\ndef on_end(self, view): time.sleep(100)\n"
                       "def choose(self, view): return view.legal_moves[0]")  # fmt: skip
    report = author.run("bots", "check", bot, "--move-time", 0.3, code=1).stdout
    assert "took more than 0.3 s" in report
    assert 'mine.py", line 7 in on_end' in report


def test_the_example_package_loads_through_its_entry_point(author, install):
    install(ROOT / "plugins" / "sampler")
    results = author.json("arena", "happy", "sampler:samples=2", "random", "--games", 2)
    assert (results["bots"][0]["name"], results["bots"][0]["faults"]) == ("sampler", 0)


def test_the_single_file_example_loads_from_the_data_folder(author):
    (author.plugins / "thumb.py").write_bytes((ROOT / "plugins" / "thumb.py").read_bytes())
    for game, seats in (("trophy", 2), ("happy", 2), ("happy", 4)):
        flags = "--seats", seats, "--games", 20, "--seed", 1, "--jobs", 1
        thumb, greedy = author.json("arena", game, "thumb", "greedy", *flags)["bots"]
        assert thumb["faults"] == 0
        assert thumb["win_rate"] > greedy["win_rate"]


def test_a_little_training_beats_random(author):
    learner = ROOT / "plugins" / "learner.py"
    python(learner, "weights.npy", "--games", 400)
    flags = "random", "--games", 100, "--seed", 1, "--jobs", 1
    trained, _ = author.json("arena", "happy", f"{learner}:weights=weights.npy", *flags)["bots"]
    assert trained["faults"] == 0
    assert trained["win_rate_ci"][0] > 0.5


def test_a_clone_learns_from_saved_games_and_can_be_seated(author):
    clone = ROOT / "plugins" / "clone.py"
    flags = "--games", 40, "--seed", 1, "--jobs", 1, "--out", "games"
    author.run("arena", "happy", "search:samples=0", "random", *flags)
    report = python(clone, "games", "c.npz", "--epochs", 30, "--trials", 10, "--against", "random")
    agreed, guessed, wins, _ = map(int, re.findall(r"(\d+)%", report))
    assert agreed > guessed + 10
    matches = [play("happy", [f"{clone}:weights=c.npz", "random"], seed) for seed in range(10)]
    assert wins == sum(10 / len(match.winners) for match in matches if 0 in match.winners)
