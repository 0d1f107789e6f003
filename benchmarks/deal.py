"""How long five players wait for their cards, in units: `python benchmarks/deal.py`.

Each player is the worker that the program runs, with a clock of its own that moves only while it
works. They work one at a time, each with every core, and packets arrive the moment they are sent.
So one machine measures what five like it would take: the critical path, without network or disk.
"""

from pathlib import Path

from tables import new_table
from units import Meter, conditions, spread

from p2pcats.app.game.worker import NodeWorker
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import JournalHeader, LocalSeat
from p2pcats.table.repair import Sync
from p2pcats.table.terms import Terms
from p2pcats.table.wire import pack, unpack

SEATS = 5
RUNS = 15


class Laptop:
    def __init__(self, terms: Terms, place: LocalSeat) -> None:
        self.seat, self.link = place.seat, terms.players[place.seat].link
        header = JournalHeader(terms.raw, [place], 0, "")
        # It is never opened, so it makes no journal and does not use the folder.
        self.worker = NodeWorker(DataFolder(Path()), terms, header, None, [place.seat])
        for player in terms.players:
            if player.link != self.link:
                self.worker.meet(player.link)
        self.clock = self.worked = 0.0
        self.busy = True
        self.inbox: list[tuple[float, bytes, bytes]] = []  # when, from whom, what
        self.has_cards_at: float | None = None

    def wakes(self) -> float:
        arrival = min([when for when, _, _ in self.inbox], default=float("inf"))
        return self.clock if self.busy else max(self.clock, arrival)

    def step(self, laptops: dict[bytes, "Laptop"], meter: Meter) -> None:
        now = self.wakes()
        meter.lap()
        for _, sender, data in [packet for packet in self.inbox if packet[0] <= now]:
            self.worker.deliver(sender, unpack(data, Sync), len(data))
        self.inbox = [packet for packet in self.inbox if packet[0] > now]
        result = self.worker.step()
        outgoing = [(to, pack(sync)) for to, sync in result.outgoing]
        spent = meter.lap()
        self.clock, self.worked, self.busy = now + spent, self.worked + spent, result.busy
        for to, data in outgoing:
            laptops[to].inbox.append((self.clock, self.link, data))
        moments = result.moments
        if self.has_cards_at is None and moments and moments[-1][self.seat].hand:
            self.has_cards_at = self.clock


def deal() -> tuple[float, float]:
    """Units from the first shuffle until the last player can read its hand, and the most work."""
    terms, places = new_table("trophy", SEATS, {})
    laptops = {laptop.link: laptop for laptop in (Laptop(terms, place) for place in places)}
    first, began, meter = next(iter(laptops.values())), 0.0, Meter()
    while any(laptop.has_cards_at is None for laptop in laptops.values()):
        laptop = min(laptops.values(), key=Laptop.wakes)
        if laptop.wakes() == float("inf"):
            raise SystemExit("the deal stalled")
        if laptop is first and not first.worker.node.referee.steps:
            began = laptop.wakes()
        laptop.step(laptops, meter)
    ended = max(laptop.has_cards_at or 0 for laptop in laptops.values())
    return ended - began, max(laptop.worked for laptop in laptops.values())


def main() -> None:
    paths, loads = zip(*(deal() for _ in range(RUNS)), strict=True)
    print(conditions())
    print(f"critical path: {spread(paths)}")
    print(f"work on the busiest laptop: {spread(loads)}")


if __name__ == "__main__":
    main()
