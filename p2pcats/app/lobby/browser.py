"""The tables that beacons tell of. A beacon is only a hint."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable
from typing import Self

from p2pcats.app.clock import Clock
from p2pcats.app.packets import OtherVersion, read_notice
from p2pcats.app.snapshots import TableInfo
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.net.addresses import is_ip
from p2pcats.net.discovery import Discovery, SeenBeacon
from p2pcats.table.wire import Malformed
from p2pcats.text import MAX_NAME, clean, listed

MAX_SIGHTINGS = 256
MAX_PER_MACHINE = 40
LIFE = 3.5
ADVICE_AFTER = 3.0
PATIENCE = 30.0
_SECOND_LOOK = 0.3


class TableBrowser:
    """Listens while it is entered."""

    def __init__(
        self,
        interface: str | None,
        on_change: Callable[[], None] = lambda: None,
        discovery: type[Discovery] = Discovery,
    ) -> None:
        self._discovery = discovery(interface, self._sighted)
        self._clock = Clock()
        self._on_change = on_change
        self._seen: dict[tuple[bytes, tuple[str, int]], tuple[SeenBeacon, float]] = {}
        self._per_machine: Counter[str] = Counter()
        self._asked: set[tuple[str, int | None]] = set()
        self._news = asyncio.Event()

    def __enter__(self) -> Self:
        self._discovery.open()
        self._expire()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._discovery.close()

    @property
    def tables(self) -> list[TableInfo]:
        """In the order first seen, so that a list of them keeps still."""
        groups: dict[bytes, list[SeenBeacon]] = {}
        for sighting, _ in self._seen.values():
            groups.setdefault(_identity(sighting), []).append(sighting)
        return [
            # Doors are tried in this order, so an address that was asked for comes first.
            _listing(identity, tuple(sorted(group, key=self._was_asked, reverse=True)))
            for identity, group in groups.items()
        ]

    def trouble(self) -> list[str]:
        """What to say to someone who has seen no table for a few seconds."""
        return self._discovery.trouble()

    async def find(
        self,
        target: str | None,
        *,
        to_play: bool,
        private: bool,
        tell: Callable[[str], None],
        latecomer: bool = False,
    ) -> list[TableInfo]:
        """Wait for the tables that a name, an id or HOST[:PORT] could mean.

        With no target, a player takes a game in progress only as a `latecomer`.
        """
        target = target.strip() if target else None
        began, advised, resolving = self._clock.now(), False, bool(target)
        while True:
            waited = self._clock.now() - began
            if target and resolving and (waited > 1 or _is_address(target)):
                resolving = False
                await self._ask(target)
            if self._matching(target, to_play, private, latecomer):
                await asyncio.sleep(_SECOND_LOOK)
                if found := self._matching(target, to_play, private, latecomer):
                    return found
            if waited > PATIENCE:
                what = f"No table '{clean(target)}'" if target else "No table"
                raise Problem(f"{what} was found in {PATIENCE:.0f} s. Try `p2pcats doctor`.")
            if waited > ADVICE_AFTER and not advised:
                advised = True
                others = [f"{t} is {'playing' if t.playing else 'open'}" for t in self.tables[:5]]
                for line in [f"Nearby, {listed(others)}."] if others else self.trouble():
                    tell(line)
            self._news.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), 0.25)

    async def _ask(self, target: str) -> None:
        host, _, port = target.partition(":")
        number = int(port) if port.isascii() and port.isdigit() and len(port) < 9 else None
        try:
            self._asked = {(ip, number) for ip in await self._discovery.ask(host, number)}
        except Problem:
            # A bare word may yet be the name of a table that is about to open.
            if _is_address(target):
                raise

    def _was_asked(self, sighting: SeenBeacon) -> bool:
        return sighting.address in self._asked or (sighting.address[0], None) in self._asked

    def _matching(
        self, target: str | None, to_play: bool, private: bool, latecomer: bool
    ) -> list[TableInfo]:
        def meant(table: TableInfo) -> bool:
            if target is None:
                return latecomer or not (to_play and table.playing)
            named = clean(target).casefold() in (table.name.casefold(), table.id)
            return named or self._was_asked(table.sightings[0])

        found = [table for table in self.tables if meant(table)]
        # Each preference narrows the field only if some table meets it.
        for preferred in (
            lambda table: not table.mismatch,
            lambda table: table.playing != to_play,
            lambda table: table.private == private,
        ):
            found = list(filter(preferred, found)) or found
        return found

    def _sighted(self, sighting: SeenBeacon) -> None:
        place, machine = (sighting.key, sighting.address), sighting.address[0]
        known = self._seen.get(place)
        if not sighting.notice:
            if known:  # it is withdrawn, so it need not wait to expire
                self._per_machine[machine] -= 1
                del self._seen[place]
                self._changed()
            return
        news = known is None or known[0] != sighting
        if news:
            crowded = len(self._seen) >= MAX_SIGHTINGS
            if known is None and (crowded or self._per_machine[machine] >= MAX_PER_MACHINE):
                return
            try:
                if read_notice(sighting.notice).game not in GAMES:
                    return
            except Malformed:
                return
            except OtherVersion:
                pass
            self._per_machine[machine] += known is None
        self._seen[place] = sighting, self._clock.now()
        if news:
            self._changed()

    def _expire(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(0.5, self._expire)
        oldest = self._clock.now() - LIFE
        fresh = {place: seen for place, seen in self._seen.items() if seen[1] > oldest}
        if len(fresh) < len(self._seen):
            self._seen = fresh
            self._per_machine = Counter(address[0] for _, address in fresh)
            self._changed()

    def _changed(self) -> None:
        self._news.set()
        self._on_change()


def _is_address(target: str) -> bool:
    host, _, port = target.partition(":")
    return is_ip(host) or port.isdigit()


def _identity(sighting: SeenBeacon) -> bytes:
    with contextlib.suppress(OtherVersion):
        return read_notice(sighting.notice).table or sighting.key
    return sighting.key


def _listing(identity: bytes, sightings: tuple[SeenBeacon, ...]) -> TableInfo:
    short = identity[:3].hex()
    try:
        notice = read_notice(sightings[0].notice)
    except OtherVersion as other:
        return TableInfo(short, "Somebody", "", "table", (), 0, False, False, str(other), sightings)
    return TableInfo(
        short,
        clean(notice.opener, MAX_NAME),
        notice.game,
        GAMES[notice.game].title,
        tuple(clean(name, MAX_NAME) for name in notice.players),
        notice.seats,
        notice.private,
        notice.table is not None,
        None,
        sightings,
    )
