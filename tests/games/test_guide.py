"""What a newcomer is told, on any kind of screen."""

import random
import re

import pytest

from p2pcats.games import GAMES


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_there_is_always_a_lesson_and_it_names_no_key(game):
    rng = random.Random(0)
    match = game.match(2, rng, game.rules.read(dict(game.first_game)))
    while not match.over:
        match.play(rng.choice(match.legal_moves))
        view = match.view(0)
        lesson = game.lesson(view, view.history[-1:])
        assert lesson
        assert not re.search(r"[Pp]ress|Enter|[←→]|\btype\b", lesson)


def test_happy_cats_teaches_bidding_first_whatever_the_die_shows():
    game = GAMES["happy"]
    views = [game.match(2, random.Random(seed), None, 0).view(0) for seed in range(30)]
    assert {"2", "basket", "?"} <= {view.die for view in views}
    assert all(game.lesson(view, ()).startswith("You bid for balls") for view in views)
