"""What works in a script works in a bot's file, even beside other bots in one process."""

import hashlib
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from p2pcats.bots.plugins.finder import find
from p2pcats.bots.plugins.generators import GlobalGenerators
from p2pcats.bots.plugins.loader import survey
from p2pcats.bots.plugins.spec import split, split_list
from p2pcats.bots.process.driver import BotDriver, make_bot
from p2pcats.errors import Problem
from p2pcats.games import GAMES

BOT = """\
from __future__ import annotations
import os, pickle, random, sys
from dataclasses import dataclass
from pathlib import Path
from p2pcats import Bot, hookimpl
HERE = Path(__file__).parent
{top}
{decorator}
class Mine(Bot):
    depth: float = 1
    def choose(self, view):
        {move}
        return view.legal_moves[0]
@hookimpl
def p2pcats_bots():
    return {{"mine": Mine}}
"""
VIEW = GAMES["trophy"].match(2, random.Random(0), starter=0).view(0)


def write(path, top="", move="pass", decorator="", **beside):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(BOT.format(top=top, move=move, decorator=decorator))
    for name, text in beside.items():
        path.with_name(f"{name}.py").write_text(text)
    return str(path)


def config(spec):
    return find(spec, Path("none"), survey)[0]


def take_turns(*specs):
    """Bots in this process, as in the arena. None may fault or change what the caller sees."""
    before = os.getcwd(), sys.path[:]
    drivers = [BotDriver(config(spec), "", 1) for spec in specs]
    assert [driver.choose(VIEW).fault for driver in drivers * 2] == [None] * 2 * len(specs)
    assert (os.getcwd(), sys.path) == before


@pytest.mark.parametrize(
    ("top", "folder"),
    [
        ("import helper", "."),
        ("", "."),
        ("sys.path.insert(0, str(HERE)); import helper", "."),
        ("sys.path.append(str(HERE / 'lib'))", "lib"),
    ],
)
def test_each_bot_imports_its_own_helper(author, top, folder):
    for name in ("ann", "bo"):
        write(f"{name}/mine.py", top, f"import helper; assert helper.OWNER == {name!r}")
        Path(name, folder).mkdir(exist_ok=True)
        Path(name, folder, "helper.py").write_text(f"OWNER = {name!r}")
    take_turns("ann/mine.py", "bo/mine.py")
    assert "helper" not in sys.modules


@pytest.mark.parametrize("marker", ["__init__.py", "notes.txt"])
def test_each_bot_imports_its_own_package(author, marker):
    for name in ("ann", "bo"):
        write(f"{name}/bot.py", move=f"from brain.deep import OWNER; assert OWNER == {name!r}")
        Path(name, "brain").mkdir()
        Path(name, "brain", marker).touch()
        Path(name, "brain", "deep.py").write_text(f"OWNER = {name!r}")
    take_turns("ann", "bo")


def test_a_bots_helper_and_its_callers_stay_apart(author, monkeypatch):
    Path("helper.py").write_text("OWNER = 'caller'")
    monkeypatch.syspath_prepend(author.folder)
    write("bo/bot.py", move="import helper; assert helper.OWNER == 'bo'", helper="OWNER = 'bo'")
    import helper

    take_turns("bo")
    assert sys.modules.pop("helper") is helper


def test_a_file_beside_a_bot_never_hides_an_installed_module(author):
    hidden = "raise SystemExit('hidden')"
    move = "import colorsys, own; random.random()"
    take_turns(write("a/random.py", move=move, colorsys=hidden, own=""))


def test_one_bots_chdir_is_its_own(author):
    Path("far").mkdir()
    start, far = str(Path.cwd()), str(Path("far").absolute())
    roams = write("roams.py", "os.chdir('far')", f"assert os.getcwd() == {far!r}")
    take_turns(roams, write("stays.py", move=f"assert os.getcwd() == {start!r}"))


def test_a_folder_runs_in_itself_at_a_table_and_in_the_arena(author):
    write("Okafor, Ada/Bot.py", "import helper", "assert open('data.txt').read()", helper="")
    Path("Okafor, Ada/data.txt").write_text("weights")
    results = author.json("arena", "happy", "Okafor, Ada", "random", "--games", 1, "--jobs", 1)
    assert results["bots"][0]["faults"] == 0
    Path("short.toml").write_text('[happy.balls]\n"1-40" = 12')
    flags = "--bots", "Okafor, Ada", "--as", "greedy", "--rules", "short.toml", "--json"
    result = author.run("play", "happy", *flags)
    assert '"mine"' in result.stdout
    assert "greedy moved" not in result.stderr


def test_a_folder_among_the_plugins_is_called_by_name(author):
    write(author.plugins / "anything" / "bot.py", "import helper", helper="")
    (author.plugins / "notes").mkdir()
    assert find("mine", author.plugins, survey)[0].source.name == "anything"


def test_a_folder_with_no_bot_says_where_one_is(author):
    write("ann/final/bot.py")
    with pytest.raises(Problem, match=r"ann has no bot.py; there is one in ann.final"):
        config("ann")


def test_a_bots_pickles_outlive_edits_and_moves_and_suit_its_training_script(author):
    top = "@dataclass\nclass Diary:\n    games: int = 0"
    move = "diary = pickle.loads((HERE / 'diary').read_bytes()); assert type(diary) is Diary"
    write("a/tabby.py", top, move)
    train = "import pickle, tabby; open('diary', 'wb').write(pickle.dumps(tabby.Diary()))"
    subprocess.run([sys.executable, "-c", train], cwd="a", check=True)
    Path("a").rename("b")
    move += "; (HERE / 'diary').write_bytes(pickle.dumps(diary))"
    take_turns(write("b/tabby.py", top, move), write("c/tabby.py", top, "pickle.dumps(Diary())"))
    take_turns(write("b/tabby.py", top + "\n# bolder", move))


def test_a_bot_reads_what_its_file_pickled_as_a_script(author):
    top = "class Diary: ...\nif __name__ == '__main__': pickle.dump(Diary(), open('diary', 'wb'))"
    move = "assert type(pickle.loads(Path('diary').read_bytes())) is Diary"
    subprocess.run([sys.executable, write("tabby.py", top, move)], check=True)
    take_turns("tabby.py", write("other.py", top, move))
    assert not hasattr(sys.modules["__main__"], "Diary")


def test_a_pickle_from_the_first_release_still_opens(author):
    move = "assert pickle.loads((HERE / 'diary').read_bytes()) is Mine"
    path = Path(write("tabby.py", move=move)).absolute()
    digest = hashlib.sha256(ascii(str(path)).encode() + path.read_bytes()).hexdigest()[:12]
    Path("diary").write_bytes(f"cp2pcats_plugin_{digest}\nMine\n.".encode())
    take_turns("tabby.py")


@pytest.mark.parametrize("flags", ["", "frozen=True", "frozen=True, slots=True, kw_only=True"])
def test_a_bot_can_be_a_dataclass(author, flags):
    write("tabby.py", decorator=f"@dataclass({flags})")
    bot = make_bot(config("tabby.py:depth=2"), random.Random("seed"), 3)
    assert (repr(bot.depth), bot.move_time) == ("2.0", 3)
    assert bot.rng.random() == random.Random("seed").random()


@pytest.mark.parametrize("name", ["my bot (1).v2.py", "猫.PY", "a=b,c.py", "class.py", "2024.py"])
def test_a_file_may_have_any_name(author, name):
    take_turns(write(f"it's here/{name}", move="pickle.loads(pickle.dumps(self))"))


def test_a_list_of_bots_splits_at_commas_that_are_in_no_path(author):
    write("Okafor, Ada/tabby.py")
    Path("a,b.npy").touch()
    specs = ["greedy", "Okafor, Ada/tabby.py:depth=2", "x:w=a,b.npy", "gone", "away.py"]
    assert split_list(", ".join(specs) + ",") == specs


@pytest.mark.skipif(sys.platform == "win32", reason="no such name can exist")
def test_a_path_that_looks_like_an_option_is_not_split(author):
    write("run:lr=3/tabby.py")
    assert split("run:lr=3/tabby.py:depth=2") == ("run:lr=3/tabby.py", {"depth": "2"})


def test_a_seed_fixes_the_global_generators_however_a_bot_reaches_them(author):
    late = "import numpy; return view.legal_moves[numpy.random.randint(len(view.legal_moves))]"
    early = "return view.legal_moves[(TASTE + random.randrange(9)) % len(view.legal_moves)]"
    bots = write("late.py", move=late), write("early.py", "TASTE = random.randrange(999)", early)
    one, two = (
        author.json("arena", "happy", *bots, "--games", 4, "--seed", 1, "--jobs", jobs)["bots"]
        for jobs in (1, 2)
    )
    assert one == two


def test_bots_can_have_generators_that_leave_the_callers_alone():
    def draw():
        return random.random(), np.random.random()

    before = pickle.dumps((random.getstate(), np.random.get_state()))
    own, draws = GlobalGenerators("seed"), []
    for _ in range(2):
        with own:
            draws.append(draw())
    with GlobalGenerators("seed"):
        assert [draw(), draw()] == draws
    assert pickle.dumps((random.getstate(), np.random.get_state())) == before
