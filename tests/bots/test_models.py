"""The array models that `search` trains and looks ahead in must play as the real rules do."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from p2pcats.bots.builtin.happy import model as happy
from p2pcats.bots.builtin.happy.features import HappyTurn
from p2pcats.bots.builtin.happy.guess import Guesser, by_colour, move_number
from p2pcats.bots.builtin.happy.playout import expected_picks
from p2pcats.bots.builtin.network import trained, weights_file
from p2pcats.bots.builtin.trophy import model as trophy
from p2pcats.bots.builtin.trophy.features import TrophyTurn
from p2pcats.bots.builtin.trophy.search import guessed
from p2pcats.bots.builtin.trophy.simple import beginner
from p2pcats.bots.builtin.trophy.tallies import cheapest, dearest_single
from p2pcats.games import GAMES, Match
from p2pcats.games.happy import COLOURS, Rolled, Take
from p2pcats.games.needs import Random
from p2pcats.games.trophy import DECK, Card, Scored, Swap, score


def assert_same(one, other):
    for name, value in vars(one).items():
        same = np.allclose if name == "odds" else np.array_equal
        assert same(value, getattr(other, name)), name


def assert_same_features(one, other):
    assert all(np.allclose(a, b) for a, b in zip(one, other, strict=True))


def open_round(match):
    """The model's round, with every hand as it really is."""
    view = match.view(match.turn)
    seats = [(match.turn + step) % view.players for step in range(view.players)]
    hands = np.array([[trophy.bits(match.view(seat).hand)] for seat in seats], np.uint64)
    return replace(trophy.Rounds.of(view), hands=hands)


@pytest.mark.parametrize(("players", "turn_limit"), [(2, 200), (3, 7), (5, 200)])
def test_a_move_of_cat_ass_trophy_does_what_the_rules_say(players, turn_limit):
    rng, game = random.Random(players), GAMES["trophy"]
    match = game.match(players, rng, game.rules.read({"rounds": 3, "turn_limit": turn_limit}))
    while not match.over:
        view, before = match.view(match.turn), open_round(match)
        move = beginner(view, rng)
        moves = np.array([trophy.move_bits(move)], np.uint64)
        seen, real = TrophyTurn(trophy.Rounds.of(view)), TrophyTurn(before)
        assert_same_features(seen.features(moves[None]), real.features(moves[None]))
        assert {*real.every_move().flat} == {*map(trophy.move_bits, view.legal_moves)}
        after = before.after(moves)
        match.push(move)
        scored = [e for e in match.view(0).events[len(view.events) :] if isinstance(e, Scored)]
        assert after.over[0] == bool(scored)
        if scored:
            points = np.roll(trophy.score(after.hands)[:, 0], view.seat + 1)
            assert tuple(points) == scored[0].points
        else:
            assert_same(after, open_round(match))


def test_a_purrfect_hand_ends_the_models_round():
    hand = [Card("red", n) for n in (1, 4, 5, 7, 8)] + [
        Card(c, 8) for c in ("blue", "teal", "green")
    ]
    rounds = open_round(GAMES["trophy"].match(2, random.Random(0)))
    rounds.hands[0] = trophy.bits([*hand, Card("blue", 2)])
    for colour, number, over in [("purple", 8, True), ("red", 2, False)]:
        move = trophy.move_bits(Swap(Card("blue", 2), Card(colour, number)))
        assert rounds.after(np.array([move], np.uint64)).over[0] == over


def test_scores_and_the_cheapest_cards_to_keep_agree_with_counting():
    rng = random.Random(0)
    few = [card for card in DECK if card.number > 6 or card.colour == "red"]  # rich in sets
    hands = [rng.sample(deck, 9) for deck in (DECK, few) for _ in range(40)]
    arrays = np.array([*map(trophy.bits, hands)], np.uint64)
    assert [*trophy.score(arrays)] == [*map(score, hands)]
    assert [*cheapest(arrays)] == [min(map(score, combinations(hand, 4))) for hand in hands]
    numbers = [[card.number for card in hand] for hand in hands]
    singles = [max([n for n in each if each.count(n) == 1], default=0) for each in numbers]
    assert [*dearest_single(arrays)] == singles


def test_guessed_hands_agree_with_the_view():
    match = GAMES["trophy"].match(5, random.Random(0))
    for _ in range(7):
        match.push(match.legal_moves[1])
    start = trophy.Rounds.of(match.view(match.turn))
    hands = guessed(start, 20, np.random.default_rng(0)).hands
    assert (trophy.count(hands) == 9).all() and (hands & start.hands == start.hands).all()
    assert (trophy.count(np.bitwise_or.reduce(hands) | start.pool) == 50).all()
    assert len({*hands[1]}) == 20


class SharedLuck:
    """Luck that the dealer and the model read alike: no shuffling, and two numbers a round."""

    def __init__(self, state, seed):
        self.state = state
        self.numbers = np.random.default_rng(seed).random((500, 2))

    def random(self):
        need = self.state.need
        if not isinstance(need, Random):
            return 0
        rolls = sum(isinstance(event, Rolled) for event in self.state.history)
        return self.numbers[rolls, 0] if need.purpose == "die" else self.numbers[rolls - 1, 1]


def open_game(match):
    """The model's game, with every secret as it really is."""
    games = Guesser(match.view(0)).games(1, lambda: np.zeros(1))
    views = [match.view(seat) for seat in range(games.players)]
    unseen = games.pile | games.hands.sum(axis=0)
    games.hands = np.array([[happy.bits(view.hand)] for view in views])
    games.colours = np.array([[COLOURS.index(view.colour)] for view in views])
    games.pile = unseen ^ games.hands.sum(axis=0)
    return games


@pytest.mark.parametrize(
    ("players", "rules"),
    [(2, {}), (4, {}), (3, {"balls": {"1-20": 1, "21-40": 7}, "tiles": {"card": 5}})],
)
def test_a_game_of_happy_cats_goes_as_the_rules_say(players, rules, monkeypatch):
    any_card = happy.any_card
    monkeypatch.setattr(happy, "any_card", lambda cards, luck: any_card(cards, 0 * luck))
    game, rng = GAMES["happy"], random.Random(players)
    state = game.start(players, game.rules.read(rules), 0)
    luck = SharedLuck(state, players)
    match = Match(state, game.view, luck)
    games = open_game(match)

    def choose(games, question, seat, asked):
        if not len(asked):
            return asked
        view = match.view(match.turn)
        assert view.seat == seat
        turn = HappyTurn(games, question, seat)
        moves = np.array([*map(move_number, view.legal_moves)])
        assert {*turn.every_move().flat} - {-1} == {*moves}
        # What the network is told in training is just what it could be told from the view.
        seen = HappyTurn(Guesser(view).games(1, lambda: np.zeros(1)), question, 0)
        assert_same_features(turn.features(moves, 0 * moves), seen.features(moves, 0 * moves))
        match.push(move := rng.choice([*view.legal_moves, view.legal_moves[-1]]))
        return np.array([move_number(move)])

    for this, following in zip(luck.numbers, luck.numbers[1:], strict=False):
        assert_same(games, open_game(match))
        before = games.balls.copy()
        games.play_round(choose, lambda: this[1:])  # noqa: B023
        while not match.over and isinstance(match.legal_moves[0], Take):
            won = (games.balls - before)[match.turn, :, 0]
            match.play(next(m for m in match.legal_moves if (by_colour(m.balls) == won).all()))
        assert games.over[0] == match.over
        if match.over:
            break
        numbers = iter([following[:1]] + [following[1:]] * 20)
        games.roll(numbers.__next__)
    leads, wins = games.outcome()[:, 0].T
    assert tuple(wins.nonzero()[0]) == match.winners
    assert np.allclose(
        leads - leads[0], np.subtract(match.scores, match.scores[0]) * players / (players - 1)
    )


def test_any_card_is_as_likely_as_any_other():
    cards = [1, 7, 8, 31, 32, 40]
    drawn = happy.any_card(np.full(12, happy.bits(cards)), (np.arange(12) + 0.5) / 12)
    assert [*happy.highest(drawn)] == sorted(cards * 2)


def odds_after(table, taken, rival=(0.25, 0.25, 0.25, 0.25)):
    odds = np.array([[0.25] * 4, rival])[..., None]
    return happy.odds_after_take(odds, np.array(table)[:, None], np.array(taken)[:, None])[:, 0]


def test_a_take_points_to_the_colour_taken_more_than_to_one_that_was_not_on_offer():
    taken, left, also_left, absent = odds_after([1, 1, 1, 0], [1, 0, 0, 0])
    assert taken > 2 * absent > 20 * left and left == pytest.approx(also_left)


def test_a_take_says_little_if_it_is_of_the_colour_that_a_rival_seems_to_have():
    taken, left, _, absent = odds_after([1, 1, 1, 0], [1, 0, 0, 0], rival=[1, 0, 0, 0])
    assert 1.2 * absent > taken > absent > 3 * left


@pytest.mark.parametrize(
    ("table", "taken"), [([2, 1, 0, 0], [2, 1, 0, 0]), ([3, 0, 0, 0], [1, 0, 0, 0])]
)
def test_a_take_with_no_choice_says_nothing(table, taken):
    assert odds_after(table, taken) == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("saved", [0, 1])
def test_a_rival_that_never_saves_a_card_is_expected_to_play_its_highest(saved):
    view = GAMES["happy"].match(2, random.Random(0)).view(0)
    luck = happy.luck_for(50, np.random.default_rng(0))
    games = Guesser(view).games(50, luck)
    games.spent[1, 0], games.saved[1] = 5, saved
    files = [weights_file(2, kind) for kind in ("values", "policy")]
    networks = [trained("p2pcats.bots.builtin.happy", file) for file in files]
    picks = expected_picks(games, 1, *networks, luck)
    assert (picks == happy.highest(games.hands[1])).all() == (not saved)
