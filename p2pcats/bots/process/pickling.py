"""Pickles for a bot's process, in which a view travels as little more than what is new in it.

The pickler also keeps its memo from one request to the next, so classes, cards and a bot's code are
sent once. A memo takes objects to be unchanged, which holds for views and for hashable arguments.

One encoder and one decoder make a pair: the decoder must read every pickle, in order.
"""

import io
import pickle
from collections.abc import Callable
from typing import IO, Any, TypeAlias

from p2pcats.games import View
from p2pcats.games.view_delta import ViewDecoder, ViewEncoder

#: A function of the server, and its other arguments. A view, if there is one, comes first.
Request: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]

# A memo keeps all that it has seen alive, so it is started afresh after this many requests.
_MAX_RUN = 1000


class RequestEncoder:
    def __init__(self) -> None:
        self._views = ViewEncoder()
        self._buffer = io.BytesIO()
        self._run = 0

    def encode(self, request: Request) -> bytes:
        (function, arguments), buffer, delta = request, self._buffer, None
        buffer.seek(0)
        buffer.truncate()
        if not self._run:
            self._pickler = pickle.Pickler(buffer)
        if arguments and View in type(arguments[0]).__mro__:  # `isinstance` is slow for an ABC
            delta, arguments = self._views.encode(arguments[0]), arguments[1:]
        self._run = (self._run + 1) % _MAX_RUN if _is_hashable(arguments) else 0
        self._pickler.dump((function, delta, arguments, self._run > 0))
        return buffer.getvalue()


class RequestDecoder:
    def __init__(self, file: IO[bytes]) -> None:
        self._views = ViewDecoder()
        self._file = file
        self._unpickler = pickle.Unpickler(file)

    def read(self) -> Request | None:
        """The next request, or None once there are no more."""
        try:
            function, delta, arguments, keep_memo = self._unpickler.load()
        except EOFError:
            return None
        if not keep_memo:
            self._unpickler = pickle.Unpickler(self._file)
        return function, (self._views.decode(delta), *arguments) if delta else arguments


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
