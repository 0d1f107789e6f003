"""The public API is exactly what its page says. A failure here may break someone's bot."""

import importlib
import random
import re

import pytest

from p2pcats import Bot
from p2pcats.games import GAMES, Event, Match, Move, View, happy, trophy
from tests.bots import pages

PAGE = pages.text("bot-api.md")
PUBLIC = {
    module: re.findall(r"`(\w+)`", names)
    for module, names in re.findall(r"^\| `(p2pcats[\w.]*)` \| (.*) \|$", PAGE, re.MULTILINE)
}


def test_the_page_lists_exactly_what_each_public_module_exports():
    assert len(PUBLIC) == 9
    for module, names in PUBLIC.items():
        assert sorted(importlib.import_module(module).__all__) == sorted(names)


@pytest.mark.parametrize("public", [Bot, View, Match, trophy.TrophyView, happy.HappyView])
def test_the_page_covers_every_public_attribute(public):
    names = [name for name in vars(public) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"`(self\.)?{name}\b", PAGE)] == []


@pytest.mark.parametrize("game", [trophy, happy])
def test_moves_and_events_have_the_fields_that_the_page_gives(game):
    kinds = [getattr(game, name) for name in game.__all__]
    kinds = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Move | Event)]
    assert kinds
    for kind in kinds:
        assert f"`{kind.__name__}({', '.join(kind.__match_args__)})`" in PAGE


def test_the_pages_examples_run():
    names = {}
    for code in pages.blocks("bot-api.md", "python"):
        exec(code, names)
    match = GAMES["happy"].match(2, random.Random(1))
    for bot in (names["First"], names["Ismcts"]):
        assert bot().choose(match.view(match.turn)) in match.legal_moves
