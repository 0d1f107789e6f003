"""Bad bots at a real table, through the real command."""

import json
import subprocess
import sys

import pytest

# Each deed is done once, in order, however often the bot is restarted.
MISCHIEF = """
def choose(self, view):
    with open("ids", "a") as ids:
        print(os.getpid(), file=ids)
    match len(Path("ids").read_text().split()):
        case 1: raise KeyError("oops")
        case 2: os._exit(3)
        case 3: return "knock knock"
        case 4:
            print("{ noise")
            nap = [sys.executable, "-c", "import time; time.sleep(200)"]
            Path("helper").write_text(str(subprocess.Popen(nap).pid))
        case 5: time.sleep(200)
    return view.legal_moves[-1]
"""


@pytest.fixture
def play(author):
    def play(bot, *flags, moves=1, typed=""):
        # One move a round, whoever starts and even if greedy knocks.
        (author.folder / "short.toml").write_text(f"[trophy]\nrounds = {moves}\nturn_limit = 2")
        words = "play", "trophy", "--as", bot, "--bots", "greedy", "--rules", "short.toml", "--json"
        command = [sys.executable, "-m", "p2pcats", *words, *flags]
        return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")

    return play


def test_every_fault_is_shown_and_spoils_neither_the_game_nor_the_json(author, play):
    run = play(author.write(MISCHIEF), "--move-time", "4", moves=6)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["verdict"] == "fair"
    for fault in ("KeyError: 'oops'", "exited with code 3", "'knock knock'", "more than 4 s"):
        assert fault in run.stderr
    assert run.stderr.count("so greedy moved") == 4
    assert "noise" not in run.stderr
    log = (author.logs / "bots.log").read_text()
    assert "{ noise" in log
    assert 'raise KeyError("oops")' in log
    started = [*(author.folder / "ids").read_text().split(), (author.folder / "helper").read_text()]
    assert len(set(started)) == 4
    assert author.all_end([int(pid) for pid in started])


def test_debug_stops_at_a_breakpoint_and_leaves_the_json_alone(author, play):
    bot = author.write("""
        def on_start(self, view):
            breakpoint()
            print("noise")
        def choose(self, view): return view.legal_moves[0]
    """)
    run = play(bot, "--debug", typed="p len(view.hand)\nc\n")
    assert json.loads(run.stdout)["game"] == "trophy"
    assert "(Pdb) 9" in run.stderr
    assert "noise" in run.stderr


def test_a_bot_that_cannot_load_is_refused_before_the_game(author, play):
    run = play(author.write("import no_such_thing"))
    assert (run.returncode, run.stdout) == (1, "")
    assert "No module named 'no_such_thing' (mine.py, line 6)" in run.stderr
