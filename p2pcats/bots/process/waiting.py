"""Waits that Ctrl-C can end. On Windows it does not interrupt a wait for a lock or a pipe."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_POLL = 0.1


def result_of(future: "Future[T]") -> T:
    """Also for Dask's futures, where a `result` that times out is cancelled part way."""
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    while not done.wait(_POLL):
        pass
    return future.result()


def interruptibly(blocking: Callable[[], T]) -> T:
    """Call `blocking`. After a Ctrl-C, the caller must close whatever it is still waiting for."""
    if sys.platform != "win32" or threading.current_thread() is not threading.main_thread():
        return blocking()
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(blocking())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return result_of(future)
