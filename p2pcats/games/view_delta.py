"""A series of views, each as what differs from the last, for sending to another process.

One encoder and one decoder make a pair: the decoder must be given every delta, in order.
"""

from dataclasses import fields
from operator import attrgetter
from typing import Any, TypeAlias

from p2pcats.games.history import History
from p2pcats.games.state import Event, Move, State
from p2pcats.games.view import View

#: The classes of the view and its state, the seat and its pick, the state's changed fields, how
#: many events of the last history still stand, and the events after those.
ViewDelta: TypeAlias = tuple[
    type[View[Any]], type[State], int | None, Move | None, dict[str, Any], int, tuple[Event, ...]
]


class ViewEncoder:
    _kind: type[State] | None = None

    def encode(self, view: View[Any]) -> ViewDelta:
        state = view._state
        if type(state) is not self._kind:
            self._kind = type(state)
            self._names = [field.name for field in fields(state) if field.name != "history"]
            self._read = attrgetter(*self._names)
            self._values: tuple[object, ...] = (object(),) * len(self._names)
            self._history: History[Event] = History()
        values, history = self._read(state), state.history
        changed = {
            name: new
            for name, new, old in zip(self._names, values, self._values, strict=False)
            if new is not old and new != old
        }
        shared = history.shared_length(self._history)
        self._values, self._history = values, history  # a view's state never changes
        return type(view), type(state), view.seat, view.picked, changed, shared, history[shared:]


class ViewDecoder:
    _state: State | None = None

    def decode(self, delta: ViewDelta) -> View[Any]:
        view_kind, state_kind, seat, picked, changed, shared, events = delta
        if type(self._state) is not state_kind:
            self._state = object.__new__(state_kind)
            self._state.history = History()
        state = self._state
        for name, value in changed.items():
            setattr(state, name, value)
        if shared < len(state.history):
            state.history = state.history.prefix(shared)
        state.history.extend(events)
        view = object.__new__(view_kind)  # the state is masked already
        view._state, view.seat, view.picked = state.copy(), seat, picked
        return view
