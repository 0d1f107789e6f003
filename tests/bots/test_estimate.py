import random
import statistics

import pytest

from p2pcats.bots.arena.estimate import Estimate


def estimated(deals, bounds=(0, 1)):
    estimate = Estimate(bounds)
    for deal in deals:
        estimate.add(sum(deal), len(deal))
    return estimate


@pytest.mark.parametrize("rate", [0.03, 0.25, 0.5, 0.9])
@pytest.mark.parametrize("deals", [10, 100])
@pytest.mark.parametrize("alike", [0, 0.5, 1])
def test_intervals_cover_the_truth_however_alike_a_deals_games_are(rate, deals, alike):
    rng, covered = random.Random(0), 0

    def deal():
        if rng.random() < alike:
            return [rng.random() < rate] * 4
        return [rng.random() < rate for _ in range(4)]

    for _ in range(400):
        low, high = estimated(deal() for _ in range(deals)).interval
        covered += low <= rate <= high
    assert covered / 400 > 0.92


def test_single_games_give_the_agresti_coull_interval():
    interval = estimated([[1]] * 81 + [[0]] * 182).interval
    assert interval == pytest.approx((0.2552, 0.3663), abs=1e-4)


@pytest.mark.parametrize("deal", [[0, 0], [1, 1], [0, 1]])
def test_a_result_that_never_varied_still_has_an_interval(deal):
    estimate = estimated([deal] * 50)
    low, high = estimate.interval
    assert 0 <= low <= estimate.mean <= high <= 1
    assert 0.05 < high - low < 0.1


@pytest.mark.parametrize(("deals", "t"), [(2, 12.706), (6, 2.571), (31, 2.042)])
def test_scores_get_students_interval(deals, t):
    scores = [number**2 for number in range(deals)]
    low, high = estimated([[score] for score in scores], None).interval
    assert (high - low) / 2 == pytest.approx(t * statistics.stdev(scores) / deals**0.5, rel=0.002)


def test_one_deal_says_nothing_about_the_spread_of_scores():
    assert estimated([[3, 5]], None).interval is None
