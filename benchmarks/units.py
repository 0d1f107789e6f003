"""The yardstick for cryptographic work, so that figures compare across machines."""

import time

from nacl import bindings


def unit() -> float:
    """Seconds of CPU time for one variable-base multiplication in PyNaCl, timed now."""
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    repeats = 400
    times = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
        times.append(time.process_time() - start)
    return sorted(times)[len(times) // 2] / repeats
