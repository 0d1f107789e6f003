"""The yardstick for cryptographic work, so that figures compare across machines."""

import time
from statistics import median

from nacl import bindings


def unit(repeats: int = 1000) -> float:
    """Seconds for one variable-base multiplication in PyNaCl, timed now.

    It is a median, since an interruption that lengthened the unit would flatter every figure.
    """
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
        times.append(time.perf_counter() - start)
    return median(times)


class Meter:
    """A stopwatch for the wall clock that reads in units.

    A shared machine's speed changes from one moment to the next, so any lap that is long enough to
    matter is set against the unit timed just before it and just after.
    """

    def __init__(self) -> None:
        self._unit = unit(100)
        self._start = time.perf_counter()

    def lap(self) -> float:
        """The units of work since the last lap."""
        seconds, before = time.perf_counter() - self._start, self._unit
        if seconds > 50 * before:
            self._unit = unit(100)
        self._start = time.perf_counter()
        return seconds / ((before + self._unit) / 2)
