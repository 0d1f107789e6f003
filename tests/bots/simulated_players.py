"""Players of known strength, seated by the real schedule and rated by the real fit.

`python -m tests.bots.simulated_players` measures the coverage over more tournaments than a test.
"""

import math
import random
from itertools import islice
from statistics import mean

from p2pcats.bots.arena.schedule import lineups
from p2pcats.bots.tournament.ratings import HeadToHead

ELO = 400 / math.log(10)


def schedule(bots, seats, games):
    return list(islice(lineups(bots, seats, random.Random(0)), games))


def rated(truth, games, rng, forfeit_rate=0):
    """With Gumbel noise, each pair's order has exactly the chance that Elo's formula gives."""
    results = HeadToHead(len(truth), len(games[0]))
    for lineup in games:
        form = [truth[bot] / ELO - math.log(rng.expovariate(1)) for bot in lineup]
        places = [1 + sum(other > mine for other in form) for mine in form]
        results.add(lineup, [None if rng.random() < forfeit_rate else place for place in places])
    return results.ratings(range(len(truth)))


def covers(rating, value):
    return rating.interval[0] <= value <= rating.interval[1]


if __name__ == "__main__":
    truth = [1500 + 50 * (bot - 5.5) for bot in range(12)]
    for seats in (2, 4):
        for each in (22, 200):
            rng, games = random.Random(1), schedule(12, seats, 12 * each // seats)
            trials = [rated(truth, games, rng) for _ in range(300)]
            coverage = mean(hit for ratings in trials for hit in map(covers, ratings, truth))
            margin = mean(r.interval[1] - r.value for ratings in trials for r in ratings)
            print(f"{seats} seats, {each} games each: {coverage:.1%} covered, margin {margin:.0f}")
