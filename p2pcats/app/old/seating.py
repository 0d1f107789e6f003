"""From a name at this laptop to a signed-up seat."""

import hashlib
import secrets
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from p2pcats.app.old.bots import absolute_spec
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import JournalHeader, LocalSeat
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey, digest
from p2pcats.net.words import spoken
from p2pcats.table.terms import Player, Terms, unused_name

if TYPE_CHECKING:
    from p2pcats.app.old.transport import Transport

TABLE_WORDS = 4


@dataclass(frozen=True)
class PendingSeat:
    """Someone here who means to play. Its nonce is for one waiting room, and so for one table."""

    wanted: str
    player: Player
    identity: bytes
    bot: str | None

    @classmethod
    def take(
        cls,
        home: DataFolder,
        wanted: str,
        taken: Collection[str],
        link: bytes,
        bot: str | None = None,
    ) -> Self:
        name = unused_name(wanted, taken)
        identity = home.identity(name)
        player = Player(name, SigningKey(identity).public, secrets.token_bytes(32), link)
        return cls(wanted, player, identity, bot and absolute_spec(bot))


def table_words(players: Iterable[Player]) -> str:
    # Four words are few, so someone between two players could search for keys that give both the
    # same. The links are new each time, so it cannot start early, and scrypt makes each try slow.
    return _stretched(digest("table words", *sorted(p.key + p.link for p in players)))


@lru_cache(maxsize=4)
def _stretched(seed: bytes) -> str:
    slow = hashlib.scrypt(seed, salt=b"p2pcats", n=2**12, r=8, p=1, dklen=TABLE_WORDS)
    return spoken(slow, TABLE_WORDS).replace("-", " ")


def set_up(
    options: Options,
    terms: Terms,
    chairs: Iterable[PendingSeat],
    opener: str,
    line: "Transport | None",
    addresses: Mapping[int, tuple[str, int] | None],
) -> JournalHeader:
    """Make the secrets for our seats, if the terms hold each of them as it was offered."""
    entries = [(player.key, player.nonce, player.link) for player in terms.players]
    places = []
    for chair in chairs:
        entry = chair.player.key, chair.player.nonce, chair.player.link
        if entry not in entries:
            raise Problem(f"The game was started without {chair.player.name}.")
        places.append(
            LocalSeat(entries.index(entry), chair.identity, secrets.token_bytes(32), chair.bot)
        )
    setup = JournalHeader(
        terms.raw,
        sorted(places, key=lambda place: place.seat),
        time.time(),
        opener,
        str(options.record.absolute()) if options.record else None,
    )
    if line:
        setup.link, setup.port, setup.code = line.secret, line.endpoint.port, line.endpoint.code
        setup.addresses = {seat: address for seat, address in addresses.items() if address}
    return setup
