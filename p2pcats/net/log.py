"""Logging of what others send us, which they must not be able to flood."""

import logging

from p2pcats.net.rate_limit import TokenBucket

LINES_PER_SECOND = 0.2
BURST = 20


class RateLimitedLog:
    """Pass only our own words, numbers, and addresses from the system: never what was received."""

    def __init__(self, logger: logging.Logger) -> None:
        self._logger = logger
        self._lines = TokenBucket(LINES_PER_SECOND, BURST)
        self._skipped = 0

    def info(self, message: str, *values: object) -> None:
        if not self._lines.take():
            self._skipped += 1
            return
        skipped = f" ({self._skipped} earlier lines were left out)" if self._skipped else ""
        self._skipped = 0
        self._logger.info(message + skipped, *values)


def short(key: bytes) -> str:
    """Enough of a public key to follow one peer through a log."""
    return key[:4].hex()
