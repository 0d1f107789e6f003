import random

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.games import GAMES
from p2pcats.games.happy import Cat, Discard, Play, Take, Tile
from p2pcats.games.trophy import Knock, Swap, score


def choices(game):
    for seed in range(10):
        match = GAMES[game].match(3, random.Random(seed))
        while not match.over:
            view = match.view(match.turn)
            yield view, (move := greedy_move(view))
            match.play(move)


def test_it_makes_the_first_swap_that_saves_most_and_otherwise_knocks():
    for view, move in choices("trophy"):
        swaps = [each for each in view.legal_moves if isinstance(each, Swap)]
        costs = [score({*view.hand, swap.take} - {swap.give}) for swap in swaps]
        if min(costs) < score(view.hand):
            assert move == swaps[costs.index(min(costs))]
        else:
            assert move == Knock()


def test_it_plays_high_keeps_high_takes_its_colour_and_prefers_the_key():
    for view, move in choices("happy"):
        if view.drawn:
            assert move == Discard(min(view.drawn))
        elif view.tiles:
            assert move == Tile(min(view.tiles, key=["key", "ball", "card"].index))
        elif isinstance(move, Take):
            most = min(len(move.balls), view.table.count(view.colour))
            assert move.balls.count(view.colour) == most
        else:
            assert move == (Play(max(view.hand)) if view.hand else Cat())
