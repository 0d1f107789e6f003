"""The yardstick for cryptographic work, so that figures compare across machines."""

import time

from nacl import bindings


def unit() -> float:
    """Seconds of CPU time for one variable-base multiplication in PyNaCl, timed now."""
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    repeats = 1000
    start = time.process_time()
    for _ in range(repeats):
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.process_time() - start) / repeats
