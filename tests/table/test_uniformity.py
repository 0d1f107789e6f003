"""One seat's secret varies. Every other seat fixes its randomness, and must gain nothing by it.

Each sample is a real table, started afresh on the same terms. The limits are what chi-squared
exceeds once in a thousand, and the seeds are fixed.
"""

from collections import Counter
from itertools import permutations, product

import pytest

from p2pcats import fair
from p2pcats.games.happy.box import BAG, COLOURS, DIE
from p2pcats.games.needs import FACE_UP, Draw, Random, Shuffle
from p2pcats.table.referee import Referee
from p2pcats.table.seat import Seat
from tests.tables import make_seats

LIMITS = {2: 13.82, 3: 16.27, 5: 20.52}  # by degrees of freedom
TERMS, SEATS = make_seats("happy", 3)


def assert_uniform(samples, values):
    counts, expected = Counter(samples), len(samples) / len(values)
    assert set(counts) == set(values)
    assert sum((n - expected) ** 2 / expected for n in counts.values()) < LIMITS[len(values) - 1]


def answers(needs, honest, sample):
    """What the cryptographic dealer tells rules that ask for these needs."""
    seats = list(SEATS)
    seats[honest] = Seat(honest, seats[honest].identity, fair.digest("sample", sample))
    referee, told = Referee(TERMS), []
    state = referee.dealer.state

    def then(state, outcome):
        told.append(outcome)
        state.need = needs[len(told) % len(needs)]

    state.need, state.then = needs[0], then
    while len(told) < len(needs):
        referee.receive(seats[referee.awaited()[0]].speak(referee), vouched=True)
    return told


@pytest.mark.parametrize("honest", [0, 2], ids=["shuffling first", "shuffling last"])
def test_one_honest_shuffle_makes_every_deal_equally_likely(honest):
    needs = [Shuffle("cards", (1, 2, 3)), Draw("cards", (FACE_UP,) * 3)]
    deals = [tuple(answers(needs, honest, sample)[1]) for sample in range(90)]
    assert_uniform(deals, list(permutations((1, 2, 3))))


@pytest.mark.parametrize("honest", [0, 2], ids=["revealing first", "revealing last"])
def test_one_honest_value_makes_the_lot_the_die_and_the_bag_fair(honest):
    needs = [Random("first player", (3,)), Random("die", (len(DIE),)), Random("bag", (48, 47))]
    lots, rolls, draws = zip(*(answers(needs, honest, n) for n in range(320)), strict=True)
    assert_uniform([lot for (lot,) in lots], range(3))
    assert_uniform([DIE[roll] for (roll,) in rolls], DIE)
    for ball in range(2):
        assert_uniform([[*map(list(BAG).pop, draw)][ball] for draw in draws], COLOURS)
    # Successive draws are independent.
    halves = [(lot, roll % 2) for (lot,), (roll,) in zip(lots, rolls, strict=True)]
    assert_uniform(halves, list(product(range(3), range(2))))
