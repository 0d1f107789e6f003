import random
from statistics import mean

import pytest

from p2pcats.bots.tournament.ratings import HeadToHead
from tests.bots.simulated_players import covers, rated, schedule


@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_recover_the_order_and_the_gaps(seats):
    truth = [1500 + 80 * (step - 5.5) for step in (3, 7, 0, 11, 5, 9, 1, 10, 4, 8, 2, 6)]
    ratings = rated(truth, schedule(12, seats, 9600 // seats), random.Random(1))
    assert sorted(range(12), key=lambda bot: ratings[bot].value) == sorted(
        range(12), key=truth.__getitem__
    )
    assert (
        mean(abs(rating.value - value) for rating, value in zip(ratings, truth, strict=True)) < 20
    )


@pytest.mark.parametrize(
    ("seats", "gap", "games"), [(2, 0, 112), (2, 80, 112), (3, 40, 80), (4, 80, 60), (5, 0, 48)]
)
def test_intervals_cover_the_truth_about_95_times_in_100(seats, gap, games):
    truth = [1500 + gap * (bot - 3.5) for bot in range(8)]
    rng, played = random.Random(2), schedule(8, seats, games)
    covered = [hit for _ in range(120) for hit in map(covers, rated(truth, played, rng), truth)]
    assert 0.93 <= mean(covered) <= 0.975


def test_intervals_allow_for_a_forfeit_losing_to_the_whole_table_at_once():
    rng, played = random.Random(3), schedule(8, 4, 100)
    trials = (rated([1500] * 8, played, rng, forfeit_rate=0.4) for _ in range(100))
    assert 0.93 <= mean(covers(rating, 1500) for ratings in trials for rating in ratings) <= 0.975


@pytest.mark.parametrize("seats", [2, 4])
def test_equals_are_too_close_to_call_and_a_clear_leader_is_not(seats):
    rng, played = random.Random(4), schedule(4, seats, 240 // seats)
    trials = [rated([1500, 1500, 1500, 1900], played, rng) for _ in range(150)]
    assert 0.91 <= mean(1 in ratings[0].too_close for ratings in trials) <= 0.99
    assert mean(not ratings[3].too_close for ratings in trials) > 0.95


def test_three_wins_in_four_are_191_points_and_a_tie_is_half_a_win():
    results = HeadToHead(2, 2)
    for _ in range(5000):
        results.add((0, 1), (1, 2))
        results.add((1, 0), (1, 1))
    first, second = results.ratings([0, 1])
    assert (first.value, second.value) == pytest.approx((1595.4, 1404.6), abs=0.1)
    assert (results.share(0, 1), results.meetings(1, 0)) == (0.75, 10_000)


@pytest.mark.parametrize(("games", "settled"), [(3, False), (10, True), (10_000, True)])
def test_a_bot_that_never_loses_has_a_finite_rating(games, settled):
    results = HeadToHead(2, 2)
    for _ in range(games):
        results.add((0, 1), (1, None))
        results.add((0, 1), (None, None))
    winner, _ = results.ratings([0, 1])
    assert 1500 < winner.value < winner.interval[1] < 3500
    assert (results.meetings(0, 1), not winner.too_close) == (games, settled)
