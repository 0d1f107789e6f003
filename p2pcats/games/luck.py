"""How luck fell, beside what chance predicts, for people who have never heard of a proof."""

from collections.abc import Iterable, Mapping
from math import sqrt
from typing import Self

from msgspec import Struct

_CAVEAT = (
    "Odd luck is normal: in an honest game, up to about one figure in twenty falls outside its "
    "usual range. Luck can prove nothing either way. The proofs are what show that a game was fair."
)
# The usual range reaches this many standard deviations from the mean.
_USUAL = 2


class LuckSection(Struct, frozen=True):
    """A heading and its sentences, in plain text that any screen can wrap."""

    title: str
    lines: tuple[str, ...]


def with_caveat(sections: list[LuckSection]) -> list[LuckSection]:
    """End a game's sections with what must always be said beside them."""
    return [*sections, LuckSection("What luck shows", (_CAVEAT,))] if sections else []


class Likelihood(Struct, frozen=True):
    """What to expect of a random number."""

    mean: float
    variance: float
    least: float
    most: float

    @classmethod
    def of(cls, ways: Mapping[int, int]) -> Self:
        """From the number of equally likely ways in which each value can come about."""
        total = sum(ways.values())
        mean = sum(value * count for value, count in ways.items()) / total
        variance = sum((value - mean) ** 2 * count for value, count in ways.items()) / total
        return cls(mean, variance, min(ways), max(ways))

    @classmethod
    def average(cls, independent: Iterable[Self]) -> Self:
        parts = list(independent)
        count = len(parts)
        return cls(
            sum(part.mean for part in parts) / count,
            sum(part.variance for part in parts) / count**2,
            sum(part.least for part in parts) / count,
            sum(part.most for part in parts) / count,
        )

    def usual(self, digits: int = 0) -> tuple[float, float]:
        reach = _USUAL * sqrt(self.variance)
        low, high = max(self.mean - reach, self.least), min(self.mean + reach, self.most)
        return round(low, digits), round(high, digits)

    def in_words(self, digits: int = 0) -> str:
        low, high = self.usual(digits)
        return f"chance gives {self.mean:.1f}, and usually {low:g} to {high:g}"
