"""The example plugin that lets any program play over JSON lines."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from p2pcats.bots.arena import load_bot, play
from p2pcats.games import GAMES, View
from tests.bots.pages import ROOT, blocks

PLUGINS = ROOT / "plugins"
join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


def program(body):
    """A program that runs `body` for each `request`."""
    head = "import json, os, sys\nfor line in sys.stdin:\n    request = json.loads(line)\n    "
    Path("my program.py").write_text(head + body.replace("\n", "\n    "))
    return f"{PLUGINS / 'program.py'}:command={join([sys.executable, '-Su', 'my program.py'])}"


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs node")
def test_the_javascript_bot_plays_both_games_as_a_folder(author):
    Path("tiny").mkdir()
    shutil.copy(PLUGINS / "tiny.js", "tiny")
    code = (PLUGINS / "program.py").read_text()
    Path("tiny/bot.py").write_text(code.replace("command: str", 'command: str = "node tiny.js"'))
    assert play("trophy", ["tiny", "random"], seed=1).winners == (0,)
    results = author.json("arena", "happy", "tiny", "random", "--games", 1, "--move-time", 30)
    assert results["bots"][0]["faults"] == 0


def test_a_program_is_sent_what_the_page_says_and_may_answer_untidily(author):
    spec = program(
        "open('heard', 'a').write(line)\n"
        "for move in request['view']['legal_moves'][-1:]:\n"
        "    sys.stdout.write(json.dumps({'move': f' {move.upper()} ', 'why': 1}) + '\\r\\n')"
    )
    match = play("happy", [spec, "random"], seed=1)
    heard = [json.loads(line) for line in Path("heard").read_text().splitlines()]
    assert View.from_json(json.dumps(heard[-1]["view"])) == match.view(0)
    assert all(request["view"]["legal_moves"] for request in heard[:-1])
    [shown] = [block for block in blocks("bot-api.md", "jsonl") if "move_time" in block]
    request, _ = (json.loads(line.replace(", ...", "")) for line in shown.splitlines())
    assert request.keys() == heard[0].keys()
    assert request["view"].keys() <= heard[0]["view"].keys()


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ("sys.exit(3)", "exited with code 3"),
        ("print('thinking')", "not b'thinking"),
        ("print('x' * 10**6)", "expected"),
        ("print(json.dumps({'move': 'fly'}))", "'fly' is not one of legal_moves"),
    ],
)
def test_a_programs_mistake_is_named_and_it_starts_afresh(author, mistake, complaint):
    bot = load_bot(
        program(f"if not os.listdir('mended'): {mistake}\nprint(json.dumps({{'move': 'knock'}}))")
    )
    Path("mended").mkdir()
    view, first = GAMES["trophy"].match(2, random.Random(0), starter=0).view(0), bot.process
    with pytest.raises((ValueError, EOFError), match=complaint):
        bot.choose(view)
    assert first.poll() is not None
    Path("mended/now").touch()
    assert str(bot.choose(view)) == "knock"
    bot.stop()
