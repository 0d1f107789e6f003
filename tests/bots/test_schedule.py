import random
from collections import Counter
from itertools import combinations, islice, product

import pytest

from p2pcats.bots.arena.schedule import lineups


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize(
    ("bots", "seats"),
    [(2, 2), (3, 2), (4, 2), (9, 2), (12, 2), (3, 3), (4, 3), (7, 3), (12, 4), (6, 5), (13, 5)],
)
def test_games_seats_and_meetings_are_even_wherever_the_schedule_is_cut(bots, seats):
    played, seated, met = Counter(), Counter(), Counter()
    pairs, places = list(combinations(range(bots), 2)), list(product(range(seats), range(bots)))
    for lineup in islice(lineups(bots, seats, random.Random(1)), 300):
        assert len(set(lineup)) == seats
        played.update(lineup)
        seated.update(enumerate(lineup))
        met.update(combinations(sorted(lineup), 2))
        assert spread(played, range(bots)) <= 1
        assert spread(seated, places) <= 1
        assert spread(met, pairs) <= {2: 1, 3: 3, 4: 3, 5: 4}[seats]


@pytest.mark.parametrize("bots", [2, 3, 5])
def test_a_double_round_robin_has_each_pair_both_ways_round(bots):
    games = bots * (bots - 1)
    assert len(set(islice(lineups(bots, 2, random.Random(1)), games))) == games


def test_no_bot_always_sits_after_the_same_one():
    games = list(islice(lineups(4, 4, random.Random(1)), 400))
    follows = Counter((game[seat - 1], game[seat]) for game in games for seat in range(4))
    assert len(follows) == 12
    assert max(follows.values()) < 1.5 * min(follows.values())
