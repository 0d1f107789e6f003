"""The yardstick for cryptographic work, so that figures compare across machines."""

import time

from nacl import bindings


def unit(repeats: int = 1000) -> float:
    """Seconds of CPU time for one variable-base multiplication in PyNaCl, timed now."""
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.process_time()
    for _ in range(repeats):
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.process_time() - start) / repeats


class Meter:
    """A stopwatch for CPU time that reads in units.

    A shared machine's speed changes from one moment to the next, so any lap that is long enough to
    matter is set against the unit timed just before it and just after.
    """

    def __init__(self) -> None:
        self._unit = unit(100)
        self._start = time.process_time()

    def lap(self) -> float:
        """The units of work since the last lap."""
        seconds, before = time.process_time() - self._start, self._unit
        if seconds > 50 * before:
            self._unit = unit(100)
        self._start = time.process_time()
        return seconds / ((before + self._unit) / 2)
