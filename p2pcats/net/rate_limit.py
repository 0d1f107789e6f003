"""A rate limit."""

import time
from collections.abc import Callable


class TokenBucket:
    """Allows `burst` units at once, and `rate` units a second in the long run."""

    def __init__(self, rate: float, burst: float, clock: Callable[[], float] | None = None) -> None:
        self._clock = clock or time.monotonic
        self._rate = rate
        self._burst = burst
        self._level = burst
        self._filled = self._clock()

    def take(self, units: float = 1) -> bool:
        now = self._clock()
        self._level = min(self._burst, self._level + (now - self._filled) * self._rate)
        self._filled = now
        if self._level < units:
            return False
        self._level -= units
        return True
