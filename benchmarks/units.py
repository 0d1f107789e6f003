"""The yardstick for cryptographic work, so that figures compare across machines."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from nacl import bindings

from p2pcats.fair.parallel import CORES

_SCALAR = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
_POINT = bindings.crypto_scalarmult_ed25519_base_noclamp(_SCALAR)


def unit(repeats: int = 1000) -> float:
    """Seconds for one variable-base multiplication in PyNaCl, timed now.

    It is a median, since an interruption that lengthened the unit would flatter every figure.
    """
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        bindings.crypto_scalarmult_ed25519_noclamp(_SCALAR, _POINT)
        times.append(time.perf_counter() - start)
    return median(times)


class Meter:
    """A stopwatch that reads in units.

    A shared machine's speed changes from one moment to the next, so any lap that is long enough to
    matter is set against the unit timed just before it and just after.
    """

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._unit = unit(50)
        self._start = clock()

    def lap(self) -> float:
        """The units of work since the last lap."""
        seconds, before = self._clock() - self._start, self._unit
        if seconds > 50 * before:
            self._unit = unit(50)
        self._start = self._clock()
        return seconds / ((before + self._unit) / 2)


def spread(costs: Sequence[float]) -> str:
    return f"{median(costs):,.0f} units ({min(costs):,.0f} to {max(costs):,.0f})"


def conditions() -> str:
    """The unit, and the most that threads can gain now. Virtual cores may share a real one."""
    meter, gains = Meter(), []
    with ThreadPoolExecutor(CORES) as pool:
        for _ in range(15):
            list(pool.map(unit, [200] * CORES))
            gains.append(200 * CORES / meter.lap())
    return (
        f"one unit: {unit() * 1e6:.0f} microseconds; "
        f"bare multiplications on {CORES} cores: {median(gains):.2f} times as fast as on one"
    )
