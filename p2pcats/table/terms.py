"""The terms of a table: everything its players agree to before the first card."""

from collections.abc import Collection, Iterable
from typing import Annotated, Self, TypeAlias

from msgspec import Meta

from p2pcats.errors import Problem
from p2pcats.fair import BadProof, check_signing_key, digest
from p2pcats.games import GAMES, Game
from p2pcats.games.rules import Rules
from p2pcats.games.state import State
from p2pcats.table.wire import Count, Fields, Hash, Malformed, pack, unpack
from p2pcats.text import MAX_NAME, clean

PROTOCOL = 1
MAX_TERMS = 4096

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Spelled: TypeAlias = dict[str, int | dict[str, int]]


class BadTerms(Problem):
    """Terms that no game can be played by."""


class Player(Fields, frozen=True):
    name: Name
    key: Hash  # signs for the seat
    nonce: Hash  # made for this table alone, so that its terms can never be offered again
    link: Hash  # the network key of the process that runs the seat


class _Written(Fields, frozen=True):
    protocol: Count
    game: str
    rules: Spelled
    starter: Count | None
    players: tuple[Player, ...]


class Terms:
    """Checked terms. `raw`, the bytes as sent, is what names the table."""

    def __init__(self, raw: bytes) -> None:
        if len(raw) > MAX_TERMS:
            raise BadTerms("the table's terms are too long")
        try:
            written: _Written = unpack(raw, _Written)
            for player in written.players:
                check_signing_key(player.key)
        except Malformed:
            raise BadTerms("the table's terms cannot be read") from None
        except BadProof:
            raise BadTerms("a player's key is not a real key") from None
        if written.protocol != PROTOCOL:
            raise BadTerms(f"the terms are for protocol {written.protocol}, not {PROTOCOL}")
        if written.game not in GAMES:
            raise BadTerms(f"there is no game called '{clean(written.game, 20)}' here")

        self.raw = raw
        self.id = digest("terms", raw)
        self.game: Game = GAMES[written.game]
        self.players = players = written.players
        self.starter = written.starter
        try:
            self.rules = self.game.rules.read(written.rules)
            self.game.check(len(players), self.rules)
        except Problem as problem:
            raise BadTerms(str(problem)) from None
        if self.rules.spelled(len(players)) != written.rules:
            raise BadTerms("the terms do not spell out every rule")
        if self.starter is not None and self.starter >= len(players):
            raise BadTerms("the terms name a starter who has no seat")
        if not len(players) == len({p.key for p in players}) == len({p.name for p in players}):
            raise BadTerms("two players have the same name or key")

        self.names = shown_names(players)

    @classmethod
    def draw_up(
        cls, game: Game, rules: Rules, players: Collection[Player], starter: int | None = None
    ) -> Self:
        spelled = rules.spelled(len(players))
        return cls(pack(_Written(PROTOCOL, game.name, spelled, starter, tuple(players))))

    def start(self) -> State:
        return self.game.start(len(self.players), self.rules, self.starter)


def shown_names(players: Iterable[Player]) -> tuple[str, ...]:
    """Their names in order, safe to show, and still distinct."""
    names: list[str] = []
    for player in players:
        names.append(unused_name(player.name, names))
    return tuple(names)


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, made safe, with a number if it could be mistaken for one that is taken."""
    name = base = clean(wanted, MAX_NAME) or "Cat"
    folded = {other.casefold() for other in taken}
    number = 1
    while name.casefold() in folded:
        number += 1
        name = f"{base[: MAX_NAME - 1 - len(str(number))].rstrip()} {number}"
    return name


def fingerprint(key: bytes) -> str:
    """A key's short form, for people to compare."""
    return digest("fingerprint", key)[:10].hex("-", 2)
