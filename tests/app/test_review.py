"""Reviewing a game from its record."""

import asyncio
import os
import subprocess
import sys

import pytest

from p2pcats.app.review import Review
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.records import Replay, latest_record

RULES = '[trophy]\nrounds = 1\nturn_limit = 8\n[happy.balls]\n"1-40" = 3\n'
CARELESS = """
from p2pcats import Bot, hookimpl
from p2pcats.games.trophy import Swap, score

class Careless(Bot):
    def choose(self, view):
        def cost(move):
            return score({*view.hand, move.take} - {move.give}) if isinstance(move, Swap) else 0

        move = max(view.legal_moves, key=cost)
        if len(view.legal_moves) > 1:
            with open(LOG, "a") as log:
                print(move, file=log)
        return move

@hookimpl
def p2pcats_bots():
    return {"careless": Careless}
"""


@pytest.mark.parametrize("game", ["trophy", "happy"])
def test_every_choice_is_found_in_the_record_and_careless_ones_are_marked(tmp_path, game):
    bot, log, rules = (tmp_path / name for name in ("careless.py", "moves", "rules.toml"))
    bot.write_text(f"LOG = {str(log)!r}{CARELESS}")
    rules.write_text(RULES)
    home = DataFolder(tmp_path / "home")
    play = ["play", game, "--as", bot, "--bots", "greedy", "--rules", rules, "--move-time", "60"]
    environment = os.environ | {"P2PCATS_HOME": str(tmp_path / "home")}
    subprocess.run([sys.executable, "-m", "p2pcats", *play], env=environment, check=True)

    replay = Replay(home, latest_record(home))
    review, progress = Review(replay), []
    made = log.read_text().splitlines()
    assert [str(move) for _, _, move in review.choices()] == made
    if game == "trophy":
        asyncio.run(review.run(lambda: progress.append(review.done)))
        assert sorted(set(progress)) == list(range(len(made) + 1))
        assert review.marks
        for mark in review.marks:
            assert mark.better in replay[mark.step].views[replay.seat].legal_moves
            assert f"You chose '{mark.move}', and '{mark.better}' was about" in mark.sentence
