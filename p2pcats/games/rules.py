"""House rules: what each game's rules have in common, and checks that name the key at fault."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, Self

from msgspec import Struct

from p2pcats.errors import Problem
from p2pcats.text import clean, listed

MAX_TYPED_RULE = 400


class BadRules(Problem):
    """House rules that cannot be played."""


class HouseRule(Struct, frozen=True):
    """One thing about a game's rules that a person can change by typing."""

    #: One word, for `Rules.edited` and for a person to type.
    key: str
    label: str
    #: What it is now, in words.
    value: str
    #: What to type, as a sentence.
    how: str


class Rules(ABC):
    @classmethod
    @abstractmethod
    def read(cls, written: object, /) -> Self:
        """Check a game's section of a rules file. Whatever it leaves out keeps its default."""

    @abstractmethod
    def spelled(self, players: int) -> dict[str, Any]:
        """A section for `read` that leaves nothing to a default."""

    @abstractmethod
    def changes(self, players: int) -> list[str]:
        """How these differ from the standard rules, in words."""

    @abstractmethod
    def check(self, players: int) -> None:
        """Raise `BadRules` if this many cannot play."""

    def written(self) -> dict[str, Any]:
        """A section for `read` that gives these rules again, whoever sits down."""
        return {}

    def editable(self) -> list[HouseRule]:
        return []

    def edited(self, key: str, typed: str) -> Self:
        """These rules with one of `editable` changed. Typing "standard" puts that one back."""
        keys = [rule.key for rule in self.editable()]
        key, typed = clean(key).lower(), clean(typed, MAX_TYPED_RULE + 1).lower()
        if key not in keys:
            raise BadRules(f"There is no house rule called {key}. The rules are {listed(keys)}.")
        if len(typed) > MAX_TYPED_RULE:
            raise BadRules(f"That is longer than {MAX_TYPED_RULE} characters.")
        written = self.written()
        if typed.rstrip(".") == "standard":
            written.pop(key, None)
        else:
            written[key] = self._typed(key, typed)
        return self.read(written)

    def _typed(self, key: str, typed: str) -> object:
        """What was typed for this key, as a rules file would have it."""
        raise NotImplementedError


def typed_number(typed: str, what: str, least: int, most: int) -> int:
    """The one number in something like "3" or "3 rounds"."""
    found = re.fullmatch(r"([0-9]+)[a-z .]*", typed)
    if not found or not least <= int(found[1]) <= most:
        raise BadRules(f"{what} must be a number from {least} to {most}.")
    return int(found[1])


def entries(value: object, path: str) -> dict[str, object]:
    """Return a table whose keys are freed of letter case and stray spaces."""
    if not isinstance(value, dict):
        raise BadRules(f"{path} must be a table of keys and values")
    table: dict[str, object] = {}
    for written, entry in value.items():
        key = clean(written, 40).lower() if isinstance(written, str) else "?"
        if key in table:
            raise BadRules(f"{_within(path, key)} is given twice")
        table[key] = entry
    return table


def section(value: object, path: str, known: Collection[str]) -> dict[str, object]:
    """Return a table that has only `known` keys."""
    table = entries(value, path)
    for key in table:
        if key not in known:
            import difflib  # not for the first screen

            close = difflib.get_close_matches(key, known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"the keys are {listed([*known])}"
            raise BadRules(f"unknown key {_within(path, key)}; {advice}")
    return table


def whole_number(value: object, path: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise BadRules(f"{path} must be a whole number from {least} to {most}, without quotes")
    return value


def _within(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
