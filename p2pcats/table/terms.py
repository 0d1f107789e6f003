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
from p2pcats.text import MAX_NAME, clean, look_alike_key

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

    def identify(self, seat: int) -> str:
        """A player as every accusation gives them, since a name alone proves nothing."""
        return f"{self.names[seat]} (seat {seat + 1}, key {fingerprint(self.players[seat].key)})"

    def start(self) -> State:
        return self.game.start(len(self.players), self.rules, self.starter)


def check_names(players: Iterable[Player]) -> None:
    """Refuse, with `BadTerms`, to start a game in which one name could be taken for another.

    This is no part of `Terms`, because records that have such names must still be read.
    """
    seats: dict[str, int] = {}
    for seat, player in enumerate(players, 1):
        key = look_alike_key(player.name)
        if player.name != clean(player.name, MAX_NAME) or not key:
            raise BadTerms(f"the name in seat {seat}, {player.name!a}, has hidden characters")
        if seats.setdefault(key, seat) != seat:
            both = f"seats {seats[key]} and {seat}"
            raise BadTerms(f"the names in {both} cannot be told apart: both read '{player.name}'")


def shown_names(players: Iterable[Player]) -> tuple[str, ...]:
    """Their names in order, safe to show. A clean name keeps its spelling, and others give way."""
    written = [player.name for player in players]
    names = {written.index(name): name for name in written if _is_plain(name)}
    for seat, name in sorted(enumerate(written), key=lambda p: p[1] != clean(p[1], MAX_NAME)):
        if seat not in names:
            names[seat] = unused_name(name, names.values())
    return tuple(names[seat] for seat in range(len(written)))


def _is_plain(name: str) -> bool:
    """Whether it is clean, and every character in it can be seen."""
    return name == clean(name, MAX_NAME) and all(c == " " or look_alike_key(c) for c in name)


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, made safe, with a number if it could be mistaken for one that is taken."""
    name = base = clean(wanted, MAX_NAME) if look_alike_key(clean(wanted, MAX_NAME)) else "Cat"
    keys = {look_alike_key(other) for other in taken}
    number = 1
    while look_alike_key(name) in keys:
        number += 1
        name = f"{base[: MAX_NAME - 1 - len(str(number))].rstrip()} {number}"
    return name


def fingerprint(key: bytes) -> str:
    """A key's short form, for people to compare."""
    return digest("fingerprint", key)[:10].hex("-", 2)
