import itertools
import random
from statistics import median

import numpy as np
import pytest

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.lookahead import refined
from p2pcats.bots.builtin.rating import Budget
from p2pcats.bots.builtin.registry import STRATEGIES, Strategy
from p2pcats.bots.builtin.search import Search, rate_moves, suggest
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Cat, Play, Take, Tile
from p2pcats.games.trophy import Moved, Swap, score
from tests.tables import TABLES

ONE_ROUND = {"trophy": {"rounds": 1}, "happy": {}}


def search(seed=0, **options):
    bot = Search(**options)
    bot.rng = random.Random(seed)
    return bot


def deal(game, players=2, seed=0, rules=None):
    rules = GAMES[game].rules.read(rules or ONE_ROUND[game])
    return GAMES[game].match(players, random.Random(seed), rules)


def views(game, seeds, choose=greedy_move):
    """Every position of some games."""
    for seed in seeds:
        match = deal(game, seed=seed)
        while not match.over:
            view = match.view(match.turn)
            yield view
            match.push(choose(view))


def wins(game, players, bot, rival, games):
    won = 0
    for seed in range(games):
        match, me = deal(game, players, seed), seed % players
        while not match.over:
            match.push((bot if match.turn == me else rival)(match.view(match.turn)))
        won += me in match.winners
    return won / games


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_it_plays_legally_at_every_table(game, players):
    match, bot = deal(game, players), search(samples=1)
    while not match.over:
        view = match.view(match.turn)
        match.play(bot.choose(view) if match.turn == 0 else greedy_move(view))
    assert match.winners


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("trophy", {"rounds": 3, "turn_limit": 1}),
        ("trophy", {"rounds": 2, "turn_limit": 4}),
        ("happy", {"balls": {"1-39": 12, "40": 1}, "tiles": {"ball": 3, "card": 0, "key": 0}}),
    ],
)
def test_it_plays_by_house_rules(game, rules):
    match, bot = deal(game, 3, rules=rules), search(samples=1)
    while not match.over:
        match.play((bot.choose if match.turn == 0 else greedy_move)(match.view(match.turn)))
    assert match.winners


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_on_after_a_player_is_dropped(game):
    match, bot = deal(game, 3), search(samples=1)
    for _ in range(2):
        match.push(match.legal_moves[-1])
    match._state.drop([1])
    match._picks, match._order = {}, ()
    match._deal()
    while not match.over:
        match.play((bot.choose if match.turn == 0 else greedy_move)(match.view(match.turn)))
    assert match.scores[1] is None


@pytest.mark.parametrize("game", GAMES)
def test_cards_that_it_cannot_see_do_not_change_its_move(game):
    for view in itertools.islice(views(game, [1]), 6):
        one, other = (view.sample(random.Random(seed)) for seed in (1, 2))
        assert one.view(1 - view.seat) != other.view(1 - view.seat)
        moves = {search(samples=2).choose(world.view(view.seat)) for world in (one, other)}
        assert len(moves) == 1


@pytest.mark.parametrize(("time", "move_time", "given"), [(0.02, 5, 0.02), (9, 0.06, 0.03)])
def test_it_thinks_for_its_time_or_half_of_the_limit(time, move_time, given, monkeypatch):
    budgets, rate = [], STRATEGIES["trophy"].load()
    spy = Strategy(load=lambda: lambda *given: budgets.append(given[2]) or rate(*given))
    monkeypatch.setitem(STRATEGIES, "trophy", spy)
    bot = search(time=time)
    bot.move_time, bot.clock = move_time, lambda: 0
    bot.choose(next(views("trophy", [0])))
    assert budgets[0].seconds_left() == pytest.approx(given)


def look_ahead(samples=10**6, seconds=float("inf")):
    """Three moves at a millisecond a sample. The second only looks worse, and the third is."""
    tried = []

    def try_moves(moves, count):
        tried.append(count)
        return np.array([[0, 0], [2, 0], [9, 0]])[moves]

    values = np.array([[0.2, 0], [0, 0], [-9, 0]], np.float32)
    budget = Budget(samples, lambda: seconds - sum(tried) / 1000)
    return refined(values, np.ones(3, bool), try_moves, budget)[:, 0].argmax(), sum(tried)


def test_looking_ahead_can_change_its_mind_and_keeps_to_its_budget():
    assert look_ahead(samples=0) == look_ahead(seconds=0.001) == (0, 0)
    assert look_ahead(samples=3) == (0, 3)
    assert look_ahead(samples=300) == (1, 300)
    assert 90 < look_ahead(seconds=0.1)[1] <= 100
    assert look_ahead()[1] < 2000


@pytest.mark.parametrize("game", GAMES)
def test_with_samples_a_seed_fixes_its_ratings_and_it_never_reads_the_clock(game):
    view = next(view for view in views(game, [2]) if len(view.legal_moves) > 3)
    first, again, other = (rate_moves(view, random.Random(n), Budget(9)) for n in (1, 1, 2))
    assert first == again != other
    assert {rating.move for rating in first} == {*view.legal_moves}
    assert sum(rating.share for rating in first) == pytest.approx(1)
    bot = search(samples=3)
    bot.clock = None
    assert bot.choose(view) in view.legal_moves


def test_looking_ahead_leaves_its_picks_mixed():
    picking = [view for view in views("happy", range(2)) if len(view.hand) > 2]
    ratings = [rate_moves(view, random.Random(0), Budget(32)) for view in picking]
    likeliest = [each[0].share for each in ratings if Cat() in [rating.move for rating in each]]
    assert len(likeliest) > 10 and np.mean(likeliest) < 0.85


def test_it_does_not_always_pick_alike_with_the_same_hand():
    picking = (view for view in views("happy", range(3)) if Cat() in view.legal_moves)
    assert any(len({search(n, samples=1).choose(view) for n in range(4)}) > 1 for view in picking)


@pytest.mark.parametrize(
    "options",
    [
        {"time": -1},
        {"time": float("nan")},
        {"time": "1"},
        {"samples": -1},
        {"level": 0},
        {"level": 6},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Search(**options)


def test_it_takes_a_purrfect_hand_and_makes_the_most_of_the_last_turn():
    bot, seen = search(samples=0), set()
    for view in views("trophy", range(8), bot.choose):
        if any(isinstance(move, Swap) and move.declare for move in view.legal_moves):
            assert score(after(view, bot.choose(view))) == 0
            seen.add("purrfect")
        elif view.turns_left == 1:
            assert score(after(view, bot.choose(view))) == score(after(view, greedy_move(view)))
            seen.add("last")
    assert seen == {"purrfect", "last"}


def after(view, move):
    return set(view.hand) ^ ({move.give, move.take} if isinstance(move, Swap) else set())


@pytest.mark.parametrize("players", [2, 5])
def test_a_table_of_its_own_kind_does_not_stall(players):
    for seed in range(3):
        match, bot = deal("trophy", players, seed), search(samples=0)
        while not match.over:
            match.push(bot.choose(match.view(match.turn)))
        assert sum(isinstance(event, Moved) for event in match.view(0).history) < 20 * players


def test_it_takes_its_own_colour_and_spends_its_cards_on_the_last_balls():
    bot, seen = search(samples=0), set()
    for view in views("happy", range(12), bot.choose):
        legal, left = view.legal_moves, sum(view.bag.values())
        if isinstance(legal[0], Take):
            mine = bot.choose(view).balls.count(view.colour)
            assert mine == max(move.balls.count(view.colour) for move in legal)
            seen.add("take")
        # A rival with no card cannot take them, and then they can wait.
        elif Cat() in legal and all(view.hand_sizes) and view.table and not left:
            if max(view.hand) > median(view.unseen):  # a lower card may win nothing anyway
                seen.add(type(suggest(view, 0)))
        elif Tile("key") in legal and left < 8 and view.mouse == 1 - view.seat:
            assert bot.choose(view) == Tile("key")
    assert seen == {"take", Play}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("players", [2, 4])
def test_even_without_looking_ahead_it_beats_greedy(game, players):
    least = (1.3 if game == "trophy" else 1.7) / players
    assert wins(game, players, search(samples=0).choose, greedy_move, 60) > least


@pytest.mark.parametrize("game", GAMES)
def test_a_higher_level_wins_more(game):
    assert wins(game, 2, search(level=4).choose, search(level=1).choose, 8) > 0.6


def test_the_first_level_only_makes_swaps_that_lower_its_score():
    bot, missed = search(level=1), 0
    for view in views("trophy", range(10), bot.choose):
        move, best = bot.choose(view), greedy_move(view)
        assert isinstance(move, Swap) == isinstance(best, Swap)
        assert not isinstance(move, Swap) or score(after(view, move)) < score(view.hand)
        missed += score(after(view, move)) > score(after(view, best))
    assert missed


def test_a_game_with_no_strategy_is_played_from_its_rules_alone(monkeypatch):
    last = [view for view in views("trophy", range(4)) if view.turns_left == 1]
    monkeypatch.delitem(STRATEGIES, "trophy")
    rated = [rate_moves(view, random.Random(0), Budget(10)) for view in last]
    assert all(0 <= each[-1].worth <= each[0].worth <= 100 for each in rated)
    assert any(each[0].worth - each[-1].worth > 50 for each in rated)
    for level in (1, 4):
        assert search(level=level).choose(last[0]) in last[0].legal_moves
    assert greedy_move(last[0]) in last[0].legal_moves


@pytest.mark.parametrize("game", GAMES)
def test_a_hint_is_a_legal_move_even_with_no_time(game):
    view = next(views(game, [2]))
    assert suggest(view, 0) == rate_moves(view, random.Random(0), Budget(0))[0].move
    assert suggest(view, 0.05) in view.legal_moves


def test_there_is_no_hint_out_of_turn():
    match = deal("trophy")
    for seat in (1 - match.turn, None):
        with pytest.raises(IllegalMove, match="not your turn"):
            suggest(match.view(seat), 0)
