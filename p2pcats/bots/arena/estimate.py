"""A mean and its 95% interval, in constant memory.

Games that share a deal are correlated, so the deal is the unit: the variance is that of a ratio
of per-deal totals to per-deal counts.
"""

from copy import copy
from math import sqrt

Z = 1.959964
_STUDENT = (12.706, 4.303, 3.182, 2.776)


class Estimate:
    """`bounds` are the least and the most that one game can add, where those are known."""

    def __init__(self, bounds: tuple[float, float] | None = None) -> None:
        self._bounds = bounds
        self._deals = self._total = self._count = 0.0
        self._total_total = self._total_count = self._count_count = 0.0

    def add(self, total: float, count: float = 1, deals: float = 1) -> None:
        """Count a deal whose `count` values add up to `total`."""
        self._deals += deals
        self._total += deals * total
        self._count += deals * count
        self._total_total += deals * total * total
        self._total_count += deals * total * count
        self._count_count += deals * count * count

    @property
    def mean(self) -> float | None:
        return self._total / self._count if self._count else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if not self._deals:
            return None
        if self._bounds is None:
            freedom = round(self._deals) - 1
            return (
                self._spread(_student(freedom) * sqrt(self._deals / freedom)) if freedom else None
            )
        # As Agresti and Coull do, imagine about two more deals at each extreme. A bot that has won
        # every game then still gets an interval, and small samples are not trusted too much.
        padded, size = copy(self), self._count / self._deals
        for bound in self._bounds:
            padded.add(bound * size, size, deals=Z**2 / 2)
        low, high = padded._spread(Z)
        return max(low, self._bounds[0]), min(high, self._bounds[1])

    def _spread(self, errors: float) -> tuple[float, float]:
        mean = self._total / self._count
        squares = self._total_total - 2 * mean * self._total_count + mean**2 * self._count_count
        margin = errors * sqrt(max(squares, 0)) / self._count
        return mean - margin, mean + margin


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: a table, and then a series that is within 0.2%."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    return Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
