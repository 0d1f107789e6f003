"""The page holds no rules, so a board must list exactly the legal moves."""

import random
from dataclasses import replace

import msgspec
import pytest

from p2pcats.games import GAMES
from p2pcats.games.trophy import score
from p2pcats.ui.phone.boards import board
from tests.tables import NAMES

UNDRAWN = replace(GAMES["happy"], name="a game with no drawing")


@pytest.mark.parametrize("game", [*GAMES.values(), UNDRAWN], ids=lambda game: game.name)
def test_the_choices_are_the_legal_moves(game):
    rng = random.Random(1)
    match = game.match(3, rng, {"turn_limit": 9} if game.name == "trophy" else None)
    while not match.over:
        for seat in (match.turn, (match.turn + 1) % 3):
            view = match.view(seat)
            shown = msgspec.json.decode(msgspec.json.encode(board(game, view, NAMES[:3])))
            choices = shown["choosing"]["choices"].values() if shown["choosing"] else []
            offered = [choice["move"] for choice in choices if choice["move"]]
            assert sorted(offered) == sorted(map(str, view.legal_moves))
        match.play(rng.choice(match.legal_moves))
    assert board(game, match.view(0), NAMES[:3])["sheet"]["rows"]


def test_a_swaps_preview_is_what_the_hand_then_costs():
    game = GAMES["trophy"]
    match = game.match(2, random.Random(2))
    seat = match.turn
    now = score(match.view(seat).hand)
    for choice in board(game, match.view(seat), NAMES[:2])["choosing"]["choices"].values():
        if choice["move"] != "knock":
            after = match.copy()
            after.play(game.moves_by_text[choice["move"]])
            cost = score(after.view(seat).hand)
            assert (choice["score"], choice["gain"] > 0) == (cost, cost < now)
            assert choice["preview"].endswith(f" {cost}.")
