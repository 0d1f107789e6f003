"""Pickles for a bot's process, in which a game's history travels as what is new since the last.

One encoder and one decoder make a pair: the decoder must read every pickle, in order.
"""

import copyreg
import io
import pickle
from collections.abc import Callable
from typing import IO, Any

from p2pcats.games import Event
from p2pcats.games.history import History


class RequestEncoder:
    def __init__(self) -> None:
        self._sent: History[Event] = History()

    def encode(self, request: object) -> bytes:
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer)
        pickler.dispatch_table = {**copyreg.dispatch_table, History: self._reduce}
        pickler.dump(request)
        return buffer.getvalue()

    def _reduce(self, history: History[Event]) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        shared = history.shared_length(self._sent)
        self._sent = history.copy()
        return RequestDecoder.history, (shared, history[shared:])


class RequestDecoder:
    def __init__(self) -> None:
        self._received: History[Event] = History()

    def read(self, file: IO[bytes]) -> Any:
        return _Unpickler(file, self).load()

    def history(self, shared: int, new: tuple[Event, ...]) -> History[Event]:
        self._received = self._received.prefix(shared)
        self._received.extend(new)
        return self._received.copy()


class _Unpickler(pickle.Unpickler):
    """Binds `RequestDecoder.history` to the decoder that is reading."""

    def __init__(self, file: IO[bytes], decoder: RequestDecoder) -> None:
        super().__init__(file)
        self._decoder = decoder

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._decoder.history if found is RequestDecoder.history else found
