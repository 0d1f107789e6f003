"""Pickles for a bot's process, in which a view travels as little more than what is new in it.

A game's history is sent as the events since the last. Over a run of views the pickler also keeps
its memo, so classes, cards and rules are sent once. That is safe because a view never changes.

One encoder and one decoder make a pair: the decoder must read every pickle, in order.
"""

import copyreg
import io
import pickle
from collections.abc import Callable
from typing import IO, Any, TypeAlias, cast

from p2pcats.games import Event, View
from p2pcats.games.history import History

#: A function of the server, and its other arguments.
Request: TypeAlias = tuple[Callable[..., Any], tuple[object, ...]]

# A memo keeps all that it has seen alive, so it is started afresh after this many views.
_MAX_RUN = 100


class RequestEncoder:
    def __init__(self) -> None:
        self._sent: History[Event] = History()
        self._buffer = io.BytesIO()
        self._run = 0

    def encode(self, request: Request) -> bytes:
        buffer, arguments = self._buffer, request[1]
        buffer.seek(0)
        buffer.truncate()
        if not self._run:
            self._pickler = pickle.Pickler(buffer)
            self._pickler.dispatch_table = {**copyreg.dispatch_table, History: self._reduce}
        is_view = bool(arguments) and isinstance(arguments[0], View)
        self._run = (self._run + 1) % _MAX_RUN if is_view else 0
        self._pickler.dump((request, self._run > 0))
        return buffer.getvalue()

    def _reduce(self, history: History[Event]) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        shared = history.shared_length(self._sent)
        self._sent = history.copy()
        return RequestDecoder.history, (shared, history[shared:])


class RequestDecoder:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._unpickler = _Unpickler(file, self)
        self._received: History[Event] = History()

    def read(self) -> Request | None:
        """The next request, or None once there are no more."""
        try:
            request, keep_memo = self._unpickler.load()
        except EOFError:
            return None
        if not keep_memo:
            self._unpickler = _Unpickler(self._file, self)
        return cast(Request, request)

    def history(self, shared: int, new: tuple[Event, ...]) -> History[Event]:
        if shared < len(self._received):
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
