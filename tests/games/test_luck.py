"""What is said about luck is what happened, and what chance really predicts."""

import random
import re
from collections import Counter
from math import comb
from statistics import fmean, pvariance

import pytest

from p2pcats.games import GAMES, trophy
from p2pcats.games.luck import Likelihood
from p2pcats.games.trophy.luck import dealt_hands, hands_by_cost
from tests.tables import NAMES

FIGURE = re.compile(r"(\S+)(?: on average)?: chance gives (\S+), and usually (\S+) to (\S*\d)")


def played(game, seed, watch=lambda match: None, rules=None):
    rng = random.Random(seed)
    match = GAMES[game].match(3, rng, rules or {})
    while not match.over:
        watch(match)
        match.push(rng.choice(match.legal_moves))
    return match


def lines(game, view):
    return [line for section in GAMES[game].luck(view, NAMES[:3]) for line in section.lines]


def test_the_count_of_hands_by_cost_covers_every_hand_and_agrees_with_dealing():
    ways, rng = hands_by_cost(), random.Random(0)
    assert ways.total() == comb(55, 9)
    costs = [trophy.score(rng.sample(trophy.DECK, 9)) for _ in range(20_000)]
    assert Likelihood.of(ways).mean == pytest.approx(fmean(costs), abs=0.1)
    assert Likelihood.of(ways).variance == pytest.approx(pvariance(costs), rel=0.05)
    cheap = sum(count for cost, count in ways.items() if cost < 12) / ways.total()
    assert cheap == pytest.approx(fmean(cost < 12 for cost in costs), rel=0.2)


def test_the_hands_worked_out_from_public_facts_are_those_that_were_dealt():
    dealt = {}

    def watch(match):
        dealt.setdefault(match.view(0).round, [set(match.view(s).hand) for s in range(3)])

    view = played("trophy", 1, watch, {"turn_limit": 20}).view(None)
    assert list(dealt_hands(view)) == list(dealt.values())
    anns = fmean(trophy.score(hands[0]) for hands in dealt.values())
    assert lines("trophy", view)[0].startswith(f"Ann: 3 hands, costing {anns:.1f} on average")


def test_every_roll_is_counted():
    view = played("happy", 1).view(None)
    faces = Counter(event.face for event in view.history if hasattr(event, "face"))
    said = " ".join(lines("happy", view))
    assert f"In {faces.total()} rolls, for each face, chance gives {faces.total() / 6:.1f}" in said
    assert all(f"{face} came up {count} time" in said for face, count in faces.items())


@pytest.mark.parametrize("game", GAMES)
def test_honest_figures_centre_on_the_prediction_and_leave_its_range_as_seldom_as_is_said(game):
    rules = {"turn_limit": 3} if game == "trophy" else {}
    said = [lines(game, played(game, seed, rules=rules).view(None)) for seed in range(100)]
    figures = [[*map(float, found)] for each in said for found in FIGURE.findall(" ".join(each))]
    assert len(figures) >= 300
    assert 0 < fmean(not low <= seen <= high for seen, _, low, high in figures) < 0.07
    assert fmean(seen / mean for seen, mean, _, _ in figures) == pytest.approx(1, abs=0.02)
    assert all("The proofs are what show" in each[-1] for each in said)


@pytest.mark.parametrize("game", GAMES)
def test_a_player_is_told_no_more_than_a_spectator(game):
    def watch(match):
        assert lines(game, match.view(0)) == lines(game, match.view(None))

    played(game, 2, watch, {"turn_limit": 3} if game == "trophy" else {})
