"""A view's public attributes as JSON values, and as text for a person."""

import textwrap
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from p2pcats.games.rules import Rules
from p2pcats.games.state import Event, Move
from p2pcats.text import counted

if TYPE_CHECKING:
    from p2pcats.games.view import View

FORMAT = 1
_WIDTH = 80
_MOVES_SHOWN = 12


def view_to_builtins(view: "View[Any]") -> dict[str, Any]:
    """Every public attribute. Stored by users and read by other programs: keys are only added."""
    head = {"format": FORMAT, "game": view.game, "seat": view.seat, "players": view.players}
    values = {name: getattr(view, name) for name in _attributes(type(view))}
    return head | {
        name: value.spelled(view.players) if isinstance(value, Rules) else to_builtins(value)
        for name, value in values.items()
    }


def to_builtins(value: Any) -> Any:
    """Moves and cards become their text, and an event an object that names its kind."""
    if value is None or type(value) in (int, bool, str):
        return value
    if isinstance(value, Event):
        fields = {name: to_builtins(getattr(value, name)) for name in value.__struct_fields__}
        return {"event": type(value).__name__.lower()} | fields
    if isinstance(value, tuple | list):
        return [to_builtins(each) for each in value]
    if isinstance(value, dict):
        return {key: to_builtins(each) for key, each in value.items()}
    return str(value)


def view_to_text(view: "View[Any]") -> str:
    """A line for each attribute that has a value, under the name that a bot reads it by."""
    who = "a spectator" if view.seat is None else f"seat {view.seat}"
    events = counted(len(view.events), "event")
    lines = [f"{view.game} for {view.players}, seen by {who} after {events}"]
    for name in _attributes(type(view)):
        value = getattr(view, name)
        if isinstance(value, Rules):
            value = "; ".join(value.changes(view.players))
        elif name == "legal_moves" and len(value) > _MOVES_SHOWN:
            value = f"{_words(value[:_MOVES_SHOWN])} and {len(value) - _MOVES_SHOWN} more"
        if name != "history" and value is not False and value not in (None, (), ""):
            label = f"  {name:<13}"
            lines += textwrap.wrap(
                _words(value), _WIDTH, initial_indent=label, subsequent_indent=" " * len(label)
            )
    return "\n".join(lines)


def secrets_of(view: "View[Any]") -> dict[str, Any]:
    """By attribute, what only this seat knows."""
    values = {name: getattr(view, name) for name in (*view._secrets, "picked")}
    return {name: value for name, value in values.items() if value not in (None, ())}


def secrets_to_text(view: "View[Any]") -> str:
    secrets = secrets_of(view).items()
    return "; ".join(f"{name} {_words(value)}" for name, value in secrets) or "no cards"


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{count} {key}" for key, count in value.items() if count) or "-"
    if not isinstance(value, tuple):
        return "-" if value is None else str(value)
    if any(isinstance(each, tuple | dict) for each in value):
        return " | ".join(map(_words, value))
    gap = ", " if any(isinstance(each, Move) for each in value) else " "
    return gap.join(map(_words, value)) or "-"


@cache
def _attributes(kind: type) -> list[str]:
    """The game's own properties first, and the long history last."""
    names = dict.fromkeys(
        name
        for owner in kind.__mro__
        for name, member in vars(owner).items()
        if isinstance(member, property | cached_property) and not name.startswith("_")
    )
    elsewhere = ("players", "history", "events")  # `events` is the history again
    return [*(name for name in names if name not in elsewhere), "picked", "history"]
