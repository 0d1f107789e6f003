import random

import pytest

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.review import review
from p2pcats.bots.builtin.search import suggest
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Cat, Play
from p2pcats.games.trophy import Swap, score


def views(game, seed):
    """Seat 0's turns in a game of plausible moves."""
    rng = random.Random(seed)
    match = GAMES[game].match(2, rng)
    while not match.over:
        view = match.view(match.turn)
        if view.seat == 0:
            yield view
        match.push(greedy_move(view) if game == "trophy" else rng.choice(view.legal_moves))


def breaks_a_set(view):
    """The swap that adds most to the score, if it adds 8 or more to a finished set."""
    swaps = [move for move in view.legal_moves if isinstance(move, Swap)]
    after = {move: score(set(view.hand) ^ {move.give, move.take}) for move in swaps}
    worst = max(after, key=after.get)
    return worst if view.knocks and after[worst] >= score(view.hand) + 8 else None


def lets_the_last_balls_go(view):
    """The cat, when the last balls are on the table and a card is sure to win two of them."""
    last = len(view.table) >= 4 and not any(view.bag.values())
    return Cat() if last and any(Play(n) in view.legal_moves for n in range(21, 31)) else None


def planted(game, blunder):
    """Parts of games that are played by the hints but for one blunder, and its place."""
    for seed in range(300):
        turns = [*views(game, seed)]
        if index := next((n for n, view in enumerate(turns) if blunder(view)), None):
            before, after = turns[:index][-2:], turns[index + 1 :][:1]
            made = [(view, suggest(view, 0)) for view in before + after]
            made.insert(len(before), (turns[index], blunder(turns[index])))
            yield made, len(before)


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
    view = next(views("trophy", 0))
    move = greedy_move(view)
    steps = review([(view, move), (view, move), (view, Cat())])
    assert [next(steps).done for _ in range(3)] == [0, 1, 2]
    with pytest.raises(IllegalMove, match="cannot review 'cat'"):
        next(steps)
    assert [(step.done, step.total, step.mistakes) for step in review([])] == [(0, 0, ())]


def test_it_keeps_the_costliest_in_order_and_says_the_same_every_time():
    made = [(view, view.legal_moves[-1]) for view in views("trophy", 1)][:4]
    *_, every = review(made, most=5)
    *_, two = review(made, most=2)
    costs = [mistake.cost for mistake in every.mistakes]
    assert len(costs) > 2 and costs == sorted(costs, reverse=True)
    assert two.mistakes == every.mistakes[:2]
