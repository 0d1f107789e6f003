"""The log for diagnosis: phases, links and dropped packets. It never holds a secret or a card."""

import contextlib
import logging
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from p2pcats.app.storage.folder import DataFolder

#: The size of the log, and of the one older part that is kept.
MAX_LOG = 500_000


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported by whatever needs the disk, and not over the screen."""


def log_path(home: DataFolder) -> Path:
    return home.logs / "p2pcats.log"


@contextlib.contextmanager
def logging_to_file(home: DataFolder) -> Iterator[None]:
    logger = logging.getLogger("p2pcats")
    handler: logging.Handler = logging.NullHandler()
    with contextlib.suppress(OSError):
        home.logs.mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = _LogFile(log_path(home), "a", MAX_LOG, 1, "utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(name)s: %(message)s"))
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
