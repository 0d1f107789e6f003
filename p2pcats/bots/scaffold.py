"""Writes the files that a new bot starts from."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template

from p2pcats.bots.plugins.loader import load
from p2pcats.bots.plugins.source import BUILT_IN
from p2pcats.errors import Problem
from p2pcats.text import MAX_NAME, clean

_BOT = '''\
"""A bot for p2pcats."""

from p2pcats import Bot, hookimpl
from p2pcats.games.happy import Play, Take
from p2pcats.games.trophy import Swap, score


class $kind(Bot):
    """Rates each legal move, and makes the best."""

    games = ("trophy", "happy")

    def __init__(self, noise: float = 0.1):
        """Each argument is an option: $name:noise=2"""
        self.noise = noise

    def choose(self, view):
        rate = rate_trophy if view.game == "trophy" else rate_happy
        return max(
            view.legal_moves,
            key=lambda move: rate(move, view) + self.noise * self.rng.random(),
        )


def rate_trophy(move, view):
    if isinstance(move, Swap):
        hand = [card for card in view.hand if card != move.give] + [move.take]
        return score(view.hand) - score(hand)
    return 0.5  # knock, unless a swap saves a point


def rate_happy(move, view):
    if isinstance(move, Play):
        balls = view.rules.balls[move.number]
        return balls if view.die == "basket" else min(balls, len(view.table))
    if isinstance(move, Take):
        return move.balls.count(view.colour)
    return 0  # so it plays the cat only when it has no cards


@hookimpl
def p2pcats_bots():
    return {"$name": $kind}
'''

_TEST = """\
import random

import pytest
from p2pcats.games import GAMES

from $module import $kind


@pytest.mark.parametrize("game", $kind.games)
def test_it_beats_random_play(game):
    wins = 0
    for seed in range(100):
        rng = random.Random(seed)
        match = GAMES[game].match(2, rng)
        bot = $kind()
        bot.rng = random.Random(seed)
        while not match.over:
            if match.turn == 0:
                match.play(bot.choose(match.view(0)))  # raises if the move is illegal
            else:
                match.play(rng.choice(match.legal_moves))
        wins += match.winners == (0,)
    assert wins > 50
"""

_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "p2pcats-$name"
version = "0.1.0"
requires-python = ">=3.11"
# Install this beside p2pcats. It is not on PyPI, so it is not listed here.
dependencies = []

[project.entry-points.p2pcats]
$name = "$module"

[tool.hatch.build.targets.wheel]
packages = ["$module"]
"""


def scaffold(name: str, folder: Path, package: bool) -> list[Path]:
    """Write a bot and its test, and return their paths, the bot's first. Nothing is overwritten."""
    if not re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", name, re.ASCII) or len(name) > MAX_NAME:
        raise Problem(
            f"'{clean(name)}' cannot name a bot: use up to {MAX_NAME} letters, digits, - and _, "
            "starting with a letter"
        )
    if name in load(BUILT_IN):
        raise Problem(f"{name} is a built-in bot; choose another name")
    stem = name.replace("-", "_")
    if package:
        module, folder = f"p2pcats_{stem.lower()}", folder / name
        files = {f"{module}/__init__.py": _BOT, "pyproject.toml": _PROJECT}
    else:
        module, files = stem, {f"{stem}.py": _BOT}
    paths = {folder / path: text for path, text in (files | {f"test_{stem}.py": _TEST}).items()}
    for path in paths:
        if path.exists():
            raise Problem(f"{path} already exists; choose another name, or move it")
    if not package and (keyword.iskeyword(stem) or stem in sys.modules or find_spec(stem)):
        raise Problem(f"Python already uses the name {stem}; choose another")
    kind = stem.title().replace("_", "")
    if kind in ("Bot", "Play", "Take", "Swap") or keyword.iskeyword(kind):
        kind = f"My{kind}"
    for path, text in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            code = Template(text).substitute(name=name, module=module, kind=kind)
            path.write_text(code, encoding="utf-8")
        except OSError as error:
            raise Problem(f"cannot write {path}: {error.strerror}") from None
    return list(paths)
