import subprocess
import sys

import pytest

from p2pcats.bots.plugins import finder
from p2pcats.bots.plugins.loader import survey
from p2pcats.bots.plugins.source import Source
from p2pcats.bots.process.table_bot import bot_names

HEAD = "from p2pcats import Bot, hookimpl\nclass A(Bot):\n def choose(self, view): ...\n"
HOOK = "@hookimpl\ndef p2pcats_bots(): return "


def test_importing_the_package_is_cheap():
    code = "import sys, p2pcats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"p2pcats.games", "numpy", "msgspec", "importlib.metadata"} & set(loaded)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def (", "SyntaxError"),
        ("import no_such_thing", "No module named 'no_such_thing' (x.py, line 1)"),
        ("raise SystemExit(2)", "SystemExit"),
        (HEAD, "marked @hookimpl"),
        (HEAD + "@hookimpl\ndef p2pcats_bot(): ...", "unknown hook 'p2pcats_bot'"),
        (HEAD + "@hookimpl\ndef p2pcats_bots(game): ...", "game"),
        (HEAD + HOOK + "[A]", "must return a dict"),
        (HEAD + HOOK + "{'a': A()}", "not an instance"),
        (HEAD + HOOK + "{'a:b': A}", "letters, digits"),
        (HEAD + HOOK + "{'a': Bot}", "no method choose"),
        (HEAD + " games = ['chess']\n" + HOOK + "{'a': A}", "claims the game 'chess'"),
        (HEAD + " players = [9]\n" + HOOK + "{'a': A}", "nothing to play"),
    ],
)
def test_a_broken_plugin_says_why(code, reason):
    assert reason in survey(Source("x", "x.py", code=code.encode())).fault.summary


def test_no_plugin_affects_another(author, capfd):
    (author.plugins / "a_exits.py").write_text("import os; os.write(1, b'noise'); os._exit(7)")
    (author.plugins / "b_raises.py").write_text("import p2pcats; del p2pcats.Bot; 1/0")
    author.write(name="fine", path=author.plugins / "c.py")
    author.write(name="greedy", path=author.plugins / "d.py")
    listing = author.json("bots")
    origins = {bot["name"]: bot["origin"] for bot in listing["bots"]}
    assert origins == dict.fromkeys(["random", "greedy", "search"], "built in") | {
        "fine": str(author.plugins / "c.py")
    }
    exits, raises, clashes = listing["failed"]
    assert exits["summary"] == "exited with code 7"
    assert "ZeroDivisionError" in raises["detail"]
    assert clashes["summary"] == "the name greedy is taken (built in)"
    assert author.json("arena", "happy", "fine", "random", "--games", 1)["games"] == 1
    assert capfd.readouterr() == ("", "")


def test_a_plugin_that_hangs_on_import_is_left_out(author, monkeypatch):
    monkeypatch.setattr(finder, "LIST_TIME", 1)
    (author.plugins / "stuck.py").write_text("import time; time.sleep(100)")
    listing = author.run("bots").stdout
    assert "greedy" in listing
    assert "stuck.py\n  took more than 1 s" in listing


def test_the_menu_has_the_bots_that_can_sit_down(author):
    choose = "def choose(self, view): ..."
    author.write(f"games = 'happy'\n{choose}", "cat", author.plugins / "cat.py")
    author.write(f"def __init__(self, model): ...\n{choose}", "needy", author.plugins / "needy.py")
    assert bot_names("happy", author.plugins) == ["random", "greedy", "search", "cat"]
    assert bot_names("trophy", author.plugins / "absent") == ["random", "greedy", "search"]


def test_the_current_folder_is_never_searched(author):
    author.write(name="near")
    (author.folder / "msgspec.py").write_text("raise SystemExit('shadowed')")
    error = author.run("arena", "happy", "near", "random", code=1).stderr
    assert "no bot is called 'near'; there are greedy, random and search" in error
    assert "write near.py" in error
    assert author.json("arena", "happy", "near.py", "random", "--games", 1)["games"] == 1
