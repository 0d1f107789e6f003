"""The people and bots at this laptop, from a name to a seat in the terms."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from p2pcats.app.options import Options
from p2pcats.app.packets import PlayerState
from p2pcats.app.snapshots import Person
from p2pcats.app.storage.journal import LocalSeat
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey, digest
from p2pcats.net.words import spoken
from p2pcats.table.terms import Player, Terms, unused_name

TABLE_WORDS = 4


@dataclass
class LocalPlayer:
    #: Its first signing key, which stays its id even if it has to take another.
    id: bytes
    identity: bytes
    #: What it offers for the next game's terms.
    offer: Player
    bot: str | None = None
    token: str | None = None
    away: bool = False
    bot_plays: bool = False

    @property
    def person(self) -> Person:
        return Person(self.id, self.offer.name, self.token, self.away, self.bot_plays)


class LocalPlayers:
    def __init__(self, options: Options, link: bytes) -> None:
        self.phones_expected = options.phones
        self._options = options
        self._link = link
        self._players: list[LocalPlayer] = []

    def __iter__(self) -> Iterator[LocalPlayer]:
        return iter(self._players)

    def __len__(self) -> int:
        return len(self._players)

    @property
    def people(self) -> list[LocalPlayer]:
        return [player for player in self if not player.bot]

    @property
    def offers(self) -> tuple[Player, ...]:
        return tuple(player.offer for player in self)

    @property
    def states(self) -> tuple[PlayerState, ...]:
        stand_in = bool(self._options.stand_in)
        return tuple(
            PlayerState(
                player.offer.key,
                "bot" if player.bot else "person" if player.token is None else "phone",
                player.away,
                player.bot_plays or (stand_in and not player.bot and player.token is None),
            )
            for player in self
        )

    def person(self, id: bytes | None) -> LocalPlayer:
        """With None, the first person at the keyboard."""
        for player in self.people:
            if player.id == id or (id is None and player.token is None):
                return player
        raise Problem("Only a player can do that.")

    def with_key(self, key: bytes) -> LocalPlayer | None:
        return next((player for player in self if player.offer.key == key), None)

    def add(
        self, name: str, taken: Collection[str], *, bot: str | None = None, token: str | None = None
    ) -> LocalPlayer:
        identity, offer = self._identify(name, taken)
        self._players.append(LocalPlayer(offer.key, identity, offer, bot, token))
        if token is not None:
            self.phones_expected = max(0, self.phones_expected - 1)
        return self._players[-1]

    def remove(self, player: LocalPlayer) -> None:
        self._players.remove(player)

    def rename(self, player: LocalPlayer, taken: Collection[str]) -> None:
        """Take a numbered name and its key, as a second copy on one machine has to."""
        player.identity, player.offer = self._identify(player.offer.name, taken)

    def renew(self) -> None:
        """A nonce is for one table, so that terms which were signed can never be offered again."""
        for player in self:
            player.offer = replace(player.offer, nonce=secrets.token_bytes(32))

    def take_seats(self, terms: Terms) -> list[LocalSeat]:
        """Make the secrets for our seats in these terms."""
        seats = [
            LocalSeat(seat, p.identity, secrets.token_bytes(32), p.bot, p.token, p.bot_plays)
            for seat, player in enumerate(terms.players)
            if player.link == self._link and (p := self.with_key(player.key))
        ]
        if seats:
            self.phones_expected = 0
            self.renew()
        return seats

    def restore(self, terms: Terms, seats: Iterable[LocalSeat]) -> None:
        for seat in seats:
            offer = terms.players[seat.seat]
            away = seat.token is not None
            self._players.append(
                LocalPlayer(
                    offer.key, seat.identity, offer, seat.bot, seat.token, away, seat.bot_plays
                )
            )
        self.phones_expected = 0
        self.renew()

    def _identify(self, name: str, taken: Collection[str]) -> tuple[bytes, Player]:
        name = unused_name(name, [*taken, *(player.offer.name for player in self)])
        identity = self._options.home.identity(name)
        key = SigningKey(identity).public
        return identity, Player(name, key, secrets.token_bytes(32), self._link)


def table_words(players: Iterable[Player]) -> str:
    return _words(tuple(sorted(player.key + player.link for player in players)))


@lru_cache(maxsize=4)
def _words(keys: tuple[bytes, ...]) -> str:
    # Four words are few, so someone between two players could search for keys that give both the
    # same. The links are new each time, so it cannot start early, and scrypt makes each try slow.
    seed = digest("table words", *keys)
    slow = hashlib.scrypt(seed, salt=b"p2pcats", n=2**12, r=8, p=1, dklen=TABLE_WORDS)
    return spoken(slow, TABLE_WORDS).replace("-", " ")
