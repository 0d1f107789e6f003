"""Tonight's results. They are a courtesy between laptops: only a record proves anything."""

import contextlib
from collections import Counter
from collections.abc import Collection, Iterable

from p2pcats.app.packets import MAX_RESULTS, Finisher, Results, TableResult
from p2pcats.app.snapshots import Standing
from p2pcats.fair import digest
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed, pack, unpack
from p2pcats.text import MAX_NAME, clean


class Tonight:
    def __init__(self, saved: bytes | None = None) -> None:
        self.standings: tuple[Standing, ...] = ()
        #: Equal on two laptops when they hold the same games.
        self.digest = digest("results")
        self._games: dict[bytes, TableResult] = {}
        self._proved: set[bytes] = set()
        with contextlib.suppress(Malformed):
            self.merge(unpack(saved or b"", Results))

    def add(
        self, terms: Terms, winners: Collection[int], forfeits: Collection[int], *, fair: bool
    ) -> None:
        """A finished log takes the place of whatever this laptop is told, before or after."""
        players = tuple(
            Finisher(
                player.key[:8],
                terms.names[seat],
                "won" if seat in winners else "forfeit" if seat in forfeits else "lost",
            )
            for seat, player in enumerate(terms.players)
        )
        self._games[terms.id] = TableResult(terms.id, fair, players)
        if fair:
            self._proved.add(terms.id)
        self._count()

    def merge(self, results: Results) -> None:
        """Laptops can disagree on a forfeit. Of two versions, each keeps the same one."""
        before = dict(self._games)
        for game in results.games:
            if held := self._games.get(game.table):
                if game.table not in self._proved and pack(game) > pack(held):
                    self._games[game.table] = game
            elif len(self._games) < MAX_RESULTS:
                self._games[game.table] = game
        if self._games != before:
            self._count()

    def packet(self) -> Results:
        return Results(tuple(self._games.values())[-MAX_RESULTS:])

    def packed(self) -> bytes:
        return pack(self.packet())

    def _count(self) -> None:
        full = len(self._games) >= MAX_RESULTS
        self.digest = digest(
            "results", *([b"full"] if full else sorted(map(pack, self._games.values())))
        )
        self.standings = _ranked(p for game in self._games.values() for p in game.players)


def _ranked(finishers: Iterable[Finisher]) -> tuple[Standing, ...]:
    names: dict[bytes, str] = {}
    counts: dict[bytes, Counter[str]] = {}
    for finisher in finishers:
        names[finisher.key] = clean(finisher.name, MAX_NAME)
        counts.setdefault(finisher.key, Counter())[finisher.result] += 1
    rows = [
        Standing(
            1 + sum(other["won"] > count["won"] for other in counts.values()),
            names[key],
            count["won"],
            count.total(),
            count["forfeit"],
        )
        for key, count in counts.items()
    ]
    return tuple(sorted(rows, key=lambda row: (row.place, row.games, row.name)))
