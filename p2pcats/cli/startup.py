"""Makes the imports before the first screen quicker."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Imports make many objects and little garbage, so collecting meanwhile wastes a tenth."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next collection would go through them all
        gc.enable()
