import itertools
import random

import pytest

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.search import Search, suggest
from p2pcats.bots.builtin.search.network import SCALE, Network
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


def ticking(bot):
    """Give the bot a clock that gains a millisecond each time it is read."""
    ticks = itertools.count()
    bot.clock = lambda: next(ticks) / 1000
    return bot


def open_question(game):
    """A position where it has more than one move worth trying."""
    for view in views(game, range(9)):
        bot = ticking(search(time=0.1))
        bot.choose(view)
        if bot.clock() > 0.1:
            return view
    raise AssertionError("it never thinks")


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
        match.play(bot.choose(match.view(match.turn)))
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
        match.play(bot.choose(match.view(match.turn)))
    assert match.scores[1] is None


@pytest.mark.parametrize("game", GAMES)
def test_cards_that_it_cannot_see_do_not_change_its_move(game):
    for view in itertools.islice(views(game, [1]), 6):
        one, other = (view.sample(random.Random(seed)) for seed in (1, 2))
        assert one.view(1 - view.seat) != other.view(1 - view.seat)
        moves = {search(samples=2).choose(world.view(view.seat)) for world in (one, other)}
        assert len(moves) == 1


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("time", "move_time", "used"), [(0.02, 5, 0.02), (9, 0.06, 0.03)])
def test_it_stops_at_its_time_or_half_of_the_limit(game, time, move_time, used):
    bot = ticking(search(time=time))
    bot.move_time = move_time
    bot.choose(open_question(game))
    assert bot.clock() == pytest.approx(used, abs=0.002)


@pytest.mark.parametrize("game", GAMES)
def test_with_samples_it_draws_that_many_and_never_reads_the_clock(game):
    view, drawn = open_question(game), []
    sample = view.sample
    view.sample = lambda rng: drawn.append(1) or sample(rng)
    bot = search(samples=3)
    bot.clock = None
    bot.choose(view)
    assert len(drawn) == 3


@pytest.mark.parametrize(
    "options", [{"time": -1}, {"time": float("nan")}, {"time": "1"}, {"samples": -1}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Search(**options)


def test_it_takes_a_purrfect_hand_and_makes_the_most_of_the_last_turn():
    bot, seen = search(samples=0), set()
    for view in views("trophy", range(25), bot.choose):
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
        move, legal = bot.choose(view), view.legal_moves
        if isinstance(move, Take):
            assert move.balls.count(view.colour) == max(m.balls.count(view.colour) for m in legal)
            seen.add("take")
        elif Cat() in legal and view.hand and view.table and not any(view.bag.values()):
            seen.add(type(move))
        elif Tile("key") in legal and sum(view.bag.values()) < 8 and view.mouse == 1 - view.seat:
            assert move == Tile("key")
    assert seen == {"take", Play}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("players", [2, 4])
def test_even_without_looking_ahead_it_beats_greedy(game, players):
    bot, wins = search(samples=0), 0
    for seed in range(60):
        match, me = deal(game, players, seed), seed % players
        while not match.over:
            match.push((bot.choose if match.turn == me else greedy_move)(match.view(match.turn)))
        wins += me in match.winners
    assert wins > 60 * 1.3 / players


@pytest.mark.parametrize("game", GAMES)
def test_a_hint_is_a_legal_move_even_with_no_time(game):
    view = open_question(game)
    assert suggest(view, 0) == search(samples=0).choose(view)
    assert suggest(view, 0.05) in view.legal_moves


def test_there_is_no_hint_out_of_turn():
    match = deal("trophy")
    for seat in (1 - match.turn, None):
        with pytest.raises(IllegalMove, match="not your turn"):
            suggest(match.view(seat), 0)


def test_the_packed_network_agrees_with_plain_arithmetic():
    rng = random.Random(1)
    rows = [[rng.randint(-9000, 9000) for _ in range(48)] for _ in range(9)]
    network = Network(rows)
    for _ in range(50):
        features = [rng.choice((0, 1, 3, 40)) for _ in rows]
        units = [
            max(sum(f * row[n] for f, row in zip(features, rows, strict=True)), 0)
            for n in range(48)
        ]
        groups = tuple(features[:4]), tuple(features[4:])
        assert network(groups) == (sum(units[:24]) - sum(units[24:])) / SCALE
