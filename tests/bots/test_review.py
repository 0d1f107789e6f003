import random

import pytest

from p2pcats.bots.builtin.review import review
from p2pcats.bots.builtin.search import suggest
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Cat, Play
from p2pcats.games.trophy import Swap, score


def decisions(game, seed):
    """Seat 0's views, each with the move of a hint."""
    match, made = GAMES[game].match(2, random.Random(seed)), []
    while not match.over:
        view = match.view(match.turn)
        move = suggest(view, 0)
        if view.seat == 0:
            made.append((view, move))
        match.push(move)
    return made


def breaks_a_set(view):
    """The swap that adds most to the score, if it adds 8 or more to a finished set."""
    swaps = [move for move in view.legal_moves if isinstance(move, Swap)]
    after = {move: score(set(view.hand) ^ {move.give, move.take}) for move in swaps}
    worst = max(after, key=after.get)
    return worst if view.knocks and after[worst] >= score(view.hand) + 8 else None


def lets_the_last_balls_go(view):
    """The cat, with cards in hand and the last three or more balls on the table."""
    last = len(view.table) >= 3 and not any(view.bag.values())
    return Cat() if last and Play(min(view.hand, default=0)) in view.legal_moves else None


def planted(game, blunder):
    """Games with one move replaced by a blunder, and its place."""
    for seed in range(60):
        made = decisions(game, seed)
        for index, (view, _) in enumerate(made):
            if move := blunder(view):
                near = [*made[:index][-3:], (view, move), *made[index + 1 :][:2]]
                yield near, min(index, 3)
                break


@pytest.mark.parametrize(
    ("game", "blunder"), [("trophy", breaks_a_set), ("happy", lets_the_last_balls_go)]
)
def test_it_finds_a_planted_blunder(game, blunder):
    games = planted(game, blunder)
    for _ in range(3):
        made, index = next(games)
        *_, result = review(made)
        worst = result.mistakes[0]
        view, move = made[index]
        assert (worst.index, worst.move) == (index, move)
        assert worst.better in view.legal_moves and worst.better != move
        assert worst.worth.startswith(f"about {round(worst.cost)} point")


def test_it_reports_progress_and_does_no_work_ahead_of_its_caller():
    view, move = decisions("trophy", 0)[0]
    steps = review([(view, move), (view, move), (view, Cat())])
    assert [next(steps).done for _ in range(3)] == [0, 1, 2]
    with pytest.raises(IllegalMove, match="cannot review 'cat'"):
        next(steps)
    assert [(step.done, step.total, step.mistakes) for step in review([])] == [(0, 0, ())]


def test_it_keeps_the_costliest_in_order_and_says_the_same_every_time():
    made = [(view, view.legal_moves[-1]) for view, _ in decisions("trophy", 1)[:5]]
    *_, every = review(made, most=5)
    *_, two = review(made, most=2)
    costs = [mistake.cost for mistake in every.mistakes]
    assert len(costs) > 2 and costs == sorted(costs, reverse=True)
    assert two.mistakes == every.mistakes[:2]
