"""Who sits where in a league or a tournament, game after game.

Wherever the sequence is cut, the bots' numbers of games differ by at most one, and so do the
numbers of times that they have had each seat. With two seats the same holds for the meetings of
each pair. With more, a local search keeps those close.

A round is as many games as there are bots, and in it each bot has each seat once.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice, pairwise
from typing import TypeAlias

#: Bots, by their numbers from 0.
Lineup: TypeAlias = tuple[int, ...]

_SAME_BOT = 10**9


def lineups(bots: int, seats: int, rng: random.Random) -> Iterator[Lineup]:
    """An endless sequence of games, each giving the bot in every seat."""
    numbers = shuffled(range(bots), rng)
    tables = _round_robin(bots) if seats == 2 else _least_met(bots, seats, rng)
    followed: Counter[tuple[int, int]] = Counter()
    while True:
        clockwise = _with_seats(list(islice(tables, bots)), seats)
        mirrored = [lineup[::-1] for lineup in clockwise]
        # Neighbours feed each other cards, so vary who comes after whom.
        games = min(clockwise, mirrored, key=lambda g: sum(followed[p] for p in _neighbours(g)))
        followed.update(_neighbours(games))
        for lineup in games:
            yield tuple(numbers[bot] for bot in lineup)


def _round_robin(bots: int) -> Iterator[Lineup]:
    """Every pair once, and then again. The last bot stays put while the others turn in a circle."""
    circle = bots - 1
    for turn in count():
        if bots % 2:  # Walecki's Hamiltonian cycles. Going round one twice pairs all its edges.
            steps = [(n + 1) // 2 * (1 if n % 2 else -1) for n in range(circle)]
            order = [circle, *((turn % (circle // 2) + step) % circle for step in steps)] * 2
        else:
            steps = [sign * n for n in range(1, bots // 2) for sign in (1, -1)]
            order = [circle, *((turn + step) % circle for step in (0, *steps))]
        yield from zip(order[::2], order[1::2], strict=True)


def _least_met(bots: int, seats: int, rng: random.Random) -> Iterator[Lineup]:
    """Gives every bot one more game at a time, with those that it has met least."""
    met = [[_SAME_BOT * (a == b) for b in range(bots)] for a in range(bots)]
    waiting: list[int] = []  # at a table that is not yet full
    while True:
        order = waiting + sorted(shuffled(range(bots), rng), key=waiting.__contains__)
        tables = [order[start : start + seats] for start in range(0, len(order), seats)]
        movable = [divmod(place, seats) for place in range(len(waiting), len(order))]
        while _swap_apart(tables, movable, met):
            pass
        waiting = tables.pop() if len(tables[-1]) < seats else []
        for table in tables:
            for a, b in combinations(table, 2):
                met[a][b] = met[b][a] = met[a][b] + 1
            yield tuple(table)


def _swap_apart(
    tables: list[list[int]], movable: list[tuple[int, int]], met: list[list[int]]
) -> bool:
    """Make each swap between tables that lessens repeat meetings. Return whether there was one."""
    swapped = False
    for (first, i), (second, j) in combinations(movable, 2):
        if first != second:
            here, there = tables[first], tables[second]
            a, b = met[here[i]], met[there[j]]
            saved = sum([a[bot] - b[bot] for n, bot in enumerate(here) if n != i])
            saved += sum([b[bot] - a[bot] for n, bot in enumerate(there) if n != j])
            if saved > 0:
                here[i], there[j] = there[j], here[i]
                swapped = True
    return swapped


def _with_seats(tables: list[Lineup], seats: int) -> list[Lineup]:
    """Order a round's tables so that each bot has each seat once: a perfect matching for each seat.

    There always is one, since every bot is at as many tables as a table has bots (König's theorem).
    """
    unseated = [list(table) for table in tables]
    seated: list[list[int]] = [[] for _ in tables]
    table_of: dict[int, int] = {}

    def fill(table: int, tried: set[int]) -> bool:
        for bot in unseated[table]:
            if bot not in tried:
                tried.add(bot)
                if bot not in table_of or fill(table_of[bot], tried):
                    table_of[bot] = table
                    return True
        return False

    for _ in range(seats):
        table_of.clear()
        for table in range(len(tables)):
            fill(table, set())
        for bot, table in table_of.items():
            unseated[table].remove(bot)
            seated[table].append(bot)
    return [tuple(table) for table in seated]


def _neighbours(games: list[Lineup]) -> Iterator[tuple[int, int]]:
    return (pair for lineup in games for pair in pairwise(lineup))


def shuffled(bots: Sequence[int], rng: random.Random) -> list[int]:
    # `random()` is the one method whose output Python keeps between versions.
    return sorted(bots, key=lambda _: rng.random())
