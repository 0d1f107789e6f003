"""Ratings on the Elo scale with 95% intervals, from who finished ahead of whom.

The model is Bradley and Terry's, fitted to all games at once, so their order does not matter. A
game counts as a meeting of each pair at its table. Memory does not grow with the games.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import exp, log, sqrt
from typing import TypeAlias

from p2pcats.bots.arena.estimate import Z

Matrix: TypeAlias = list[list[float]]

AVERAGE = 1500
_ELO = 400 / log(10)
# A weak normal prior, 700 points wide, gives a finite rating to a bot that never wins or loses.
_PRIOR_PRECISION = (_ELO / 700) ** 2
# How many games it takes for a bot's own results to outweigh the usual `_design_effect`.
_PRIOR_GAMES = 20
# One of two equals wins this many meetings out of as many in under 1% of tournaments.
_CLEAN_SWEEP = 8


@dataclass(frozen=True)
class EntryRating:
    value: float
    interval: tuple[float, float]
    #: The bots from which it does not differ at the 95% level.
    too_close: frozenset[int]


class HeadToHead:
    """Bots are numbered from 0."""

    def __init__(self, bots: int, seats: int) -> None:
        self._seats = seats
        #: `points[a][b]` is 1 for each time that a finished ahead of b, and a half for each tie.
        self.points: Matrix = [[0.0] * bots for _ in range(bots)]
        # By bot: its games, and the sum of the squares of its share of each game's points.
        self._games = [0] * bots
        self._shares = [0.0] * bots
        self._squares = [0.0] * bots

    def add(self, lineup: Sequence[int], places: Sequence[int | None]) -> None:
        """A forfeit, whose place is None, is behind everyone who finished. Two are no meeting."""
        earned: dict[int, list[float]] = {}
        for (a, mine), (b, theirs) in permutations(zip(lineup, places, strict=True), 2):
            if mine or theirs:
                point = (
                    0.5 if mine == theirs else float(bool(mine and (not theirs or mine < theirs)))
                )
                self.points[a][b] += point
                earned.setdefault(a, []).append(point)
        for bot, points in earned.items():
            share = sum(points) / len(points)
            self._games[bot] += 1
            self._shares[bot] += share
            self._squares[bot] += share * share

    def meetings(self, a: int, b: int) -> int:
        return round(self.points[a][b] + self.points[b][a])

    def share(self, a: int, b: int) -> float | None:
        """Of their meetings, the part in which a finished ahead of b."""
        return self.points[a][b] / meetings if (meetings := self.meetings(a, b)) else None

    def ratings(self, anchors: Sequence[int]) -> list[EntryRating]:
        """The mean rating of `anchors` is `AVERAGE`, and the intervals are relative to that."""
        bots = range(len(self.points))
        strengths = self._fit()
        identity = [[float(a == b) for b in bots] for a in bots]
        covariance = _solve(self._newton_system(strengths)[0], identity)
        # Measured from the anchors' mean, which removes the one thing that games cannot tell.
        centre = sum(strengths[a] for a in anchors) / len(anchors)
        with_centre = [sum(row[a] for a in anchors) / len(anchors) for row in covariance]
        of_centre = sum(with_centre[a] for a in anchors) / len(anchors)
        effects = [self._design_effect(a) for a in bots]

        def too_close(a: int, b: int) -> bool:
            # The normal approximation is far too wide for a pair of which one always wins.
            worse, better = sorted((a, b), key=strengths.__getitem__)
            if self.points[better][worse] >= _CLEAN_SWEEP and not self.points[worse][better]:
                return False
            variance = covariance[a][a] + covariance[b][b] - 2 * covariance[a][b]
            return (strengths[a] - strengths[b]) ** 2 <= Z**2 * variance * (
                effects[a] + effects[b]
            ) / 2

        def rating(a: int) -> EntryRating:
            value = AVERAGE + _ELO * (strengths[a] - centre)
            variance = max(covariance[a][a] - 2 * with_centre[a] + of_centre, 0)
            margin = _ELO * Z * sqrt(variance * effects[a])
            close = frozenset(b for b in bots if b != a and too_close(a, b))
            return EntryRating(value, (value - margin, value + margin), close)

        return [rating(a) for a in bots]

    def _fit(self) -> list[float]:
        """Newton's method, with steps short enough that it cannot overshoot far."""
        strengths = [0.0] * len(self.points)
        for _ in range(100):
            steps = [row[0] for row in _solve(*self._newton_system(strengths))]
            longest = max(map(abs, steps))
            strengths = [
                s + step / max(longest, 1) for s, step in zip(strengths, steps, strict=True)
            ]
            if longest < 1e-6:
                break
        return strengths

    def _newton_system(self, strengths: list[float]) -> tuple[Matrix, Matrix]:
        """The log posterior's negated Hessian, and its gradient as a column."""
        information, gradient = [], []
        for a, mine in enumerate(strengths):
            chances = [1 / (1 + exp(theirs - mine)) for theirs in strengths]
            expected = [self.meetings(a, b) * chance for b, chance in enumerate(chances)]
            row = [-points * (1 - chance) for points, chance in zip(expected, chances, strict=True)]
            row[a] = _PRIOR_PRECISION - sum(row)
            information.append(row)
            gradient.append([sum(self.points[a]) - sum(expected) - _PRIOR_PRECISION * mine])
        return information, gradient

    def _design_effect(self, bot: int) -> float:
        """How much more a bot's points vary than if its meetings were independent.

        One good game beats the whole table at once. Among equals that gives (seats + 1) / 3, and
        it is more for a bot that either wins or forfeits.
        """
        usual, games = (self._seats + 1) / 3, self._games[bot]
        mean = self._shares[bot] / games if games else 0.0
        if self._seats == 2 or not 0 < mean < 1:
            return usual
        seen = (self._squares[bot] / games - mean**2) / (mean * (1 - mean)) * (self._seats - 1)
        return max((seen * games + usual * _PRIOR_GAMES) / (games + _PRIOR_GAMES), 1)


def _solve(matrix: Matrix, columns: Matrix) -> Matrix:
    """Gauss-Jordan elimination. A positive definite matrix needs no pivoting."""
    rows = [left + right for left, right in zip(matrix, columns, strict=True)]
    for n in range(len(rows)):
        # Each pass drops the column that it has cleared.
        lead, *rest = rows[n]
        pivot = [value / lead for value in rest]
        for m, (factor, *values) in enumerate(rows):
            rows[m] = (
                pivot if m == n else [v - factor * p for v, p in zip(values, pivot, strict=True)]
            )
    return rows
