"""Whole tables in bad weather, without sockets. All of a run follows from its seed.

    python -m tests.table.simulation [--first SEED] [--games 500]

A storm of loss, duplication, reordering, partitions, crashes and rash votes is followed by a calm,
to which one laptop may never return.
"""

import argparse
import random
import sys
import traceback
from collections import Counter

from p2pcats.games import GAMES
from p2pcats.table.messages import Message
from p2pcats.table.node import Node
from p2pcats.table.poll import half_signed
from p2pcats.table.record import read_record, write_record
from p2pcats.table.repair import Peer, Sync
from p2pcats.table.seat import Seat
from p2pcats.table.wire import pack, unpack
from tests.table.remembered import remembered_proofs
from tests.tables import link, make_seats

RULES = {"trophy": {"rounds": 2, "turn_limit": 7}, "happy": {"balls": {"1-40": 12}}}


class Laptop:
    def __init__(self, number, terms, seats):
        self.number = number
        self.terms = terms
        self.seats = seats
        self.disk = []
        self.node = None
        self.side = 0  # of a partition

    def boot(self, laptops):
        """Start with nothing but the disk and each seat's one secret."""
        seats = [Seat(seat.number, seat.identity, seat._secret) for seat in self.seats]
        self.node = Node(self.terms, seats, self.disk.extend)
        if self.disk:
            self.node.restore(list(self.disk))
        self.node.peers = {link(other.number): Peer() for other in laptops if other is not self}


class Simulation:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        game = rng.choice(list(GAMES))
        players = rng.choice(GAMES[game].players)
        homes = list(range(players))
        if players > 2 and rng.random() < 0.25:
            homes.insert(rng.randrange(1, players), 0)
            homes.pop()
        terms, seats = make_seats(game, players, seed, RULES[game], laptops=homes)
        groups = [[s for s in seats if homes[s.number] == n] for n in range(max(homes) + 1)]
        self.laptops = [Laptop(n, terms, group) for n, group in enumerate(groups)]
        for laptop in self.laptops:
            laptop.boot(self.laptops)
        self.air = []  # (from, to, bytes)
        self.signed = {}  # by place, each message that ever left a laptop
        self.happened = Counter()
        self.gone = rng.choice(self.laptops) if rng.random() < 0.3 else None

    def run(self):
        """Return what happened, counted. Raises `AssertionError` if a promise was broken."""
        with remembered_proofs():
            self._storm()
            self._calm()
            self._judge()
        return self.happened

    def _running(self):
        return [laptop for laptop in self.laptops if laptop.node]

    def _storm(self):
        rng = self.rng
        loss, rashness = rng.choice([0, 0.1, 0.3]), rng.choice([0, 1, 10, 40])
        weights = {
            self._work: 400,
            lambda _: self._deliver(loss, 0.1): 400 * len(self.laptops),
            self._tick: 40,
            self._partition: 2,
            self._crash: 1,
            self._vote_rashly: rashness,
        }
        for _ in range(rng.randrange(1500 * len(self.laptops) ** 2 // 2)):
            [act] = rng.choices(list(weights), weights.values())
            laptop = rng.choice(self.laptops)
            if laptop.node:
                act(laptop)
            elif rng.random() < 0.01:
                laptop.boot(self.laptops)

    def _calm(self):
        for laptop in self.laptops:
            laptop.side = 0
            if not laptop.node:
                laptop.boot(self.laptops)
        if self.gone:
            self.gone.side = -1
        idle = 0
        while idle < 4:
            before = self._knowledge()
            for laptop in self._running():
                while self._work(laptop):
                    pass
            while self.air:
                self._deliver(0, 0)
            idle = idle + 1 if self._knowledge() == before else 0
            for laptop in self._running() if idle else ():
                self._tick(laptop)
                if laptop is not self.gone:
                    laptop.node.vote(
                        half_signed(laptop.node.poll.signed()) or self._missing(laptop)
                    )

    def _missing(self, laptop):
        playing = laptop.node.referee.dealer.state.seats
        return [s.number for s in self.gone.seats if s.number in playing] if self.gone else []

    def _knowledge(self):
        return [(len(laptop.disk), laptop.node.poll.votes()) for laptop in self._running()]

    # What can happen.

    def _work(self, laptop):
        node = laptop.node
        busy = node.advance()
        if not busy and (choosing := node.choosing()):
            seat = self.rng.choice(choosing)
            node.choose(seat.number, self.rng.choice(seat.view(node.referee).legal_moves))
            busy = True
        self._send(laptop)
        return busy

    def _send(self, laptop):
        for name, sync in laptop.node.flush():
            for message in map(Message.read, sync.messages):
                first = self.signed.setdefault(message.place, message.id)
                assert first == message.id, f"seat {message.seat} signed twice"
            self.air.append((laptop, self.laptops[name[0]], pack(sync)))

    def _deliver(self, loss, duplication):
        if not self.air:
            return
        place = self.rng.randrange(len(self.air))
        sender, receiver, data = self.air[place]
        self.happened["reordered"] += place > 0
        if self.rng.random() < duplication:
            self.happened["duplicated"] += 1
        else:
            del self.air[place]
        if self.rng.random() < loss or sender.side != receiver.side or not receiver.node:
            self.happened["lost"] += 1
        else:
            receiver.node.receive(link(sender.number), unpack(data, Sync))

    def _tick(self, laptop):
        laptop.node.tick()

    def _partition(self, _):
        sides = self.rng.choice([1, 1, 2])
        self.happened["partitions"] += sides > 1
        for laptop in self.laptops:
            laptop.side = self.rng.randrange(sides)

    def _crash(self, laptop):
        """Die having signed, or having also saved, but before sending."""
        for victim in self._running() if self.rng.random() < 0.1 else [laptop]:
            victim.node.advance()
            if self.rng.random() < 0.5:
                victim.node.flush()
            victim.node = None
            self.happened["crashes"] += 1

    def _vote_rashly(self, laptop):
        """Most of the table votes, at slightly different moments, on someone who is still there."""
        referee = laptop.node.referee
        suspects = referee.awaited() if self.rng.random() < 0.5 else referee.dealer.state.seats
        leavers = self.rng.sample(suspects, min(len(suspects), self.rng.choice([0, 1, 1, 1, 2])))
        for voter in self._running():
            if self.rng.random() < 0.8:
                voter.node.vote(leavers)
                self.happened["votes"] += 1

    # What must hold.

    def _judge(self):
        referees = [laptop.node.referee for laptop in self.laptops]
        assert not any(referee.blame for referee in referees), "somebody was blamed"
        assert not any(laptop.node.conflict for laptop in self.laptops), "somebody was accused"
        results = {(r.digest, r.dealer.state.scores()) for r in referees if r.finished}
        assert len(results) <= 1, "there are two results"
        present = [laptop.node.referee for laptop in self.laptops if laptop is not self.gone]
        if not all(referee.finished for referee in present):
            assert self.gone, "everyone came back, and yet the game is stuck"
            assert not any(referee.finished for referee in present), "the end did not spread"
            self.happened["unfinished"] += 1
        for referee in referees:
            again = read_record(write_record(referee))
            assert (again.digest, again.finished, again.blame) == (
                referee.digest,
                referee.finished,
                None,
            ), "a record tells another story"
        self.happened["drops"] += sum(bool(step.leavers) for step in present[0].steps)
        self.happened["games"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--games", type=int, default=500)
    asked = parser.parse_args()
    happened = Counter()
    for seed in range(asked.first, asked.first + asked.games):
        try:
            happened += Simulation(seed).run()
        except Exception:
            traceback.print_exc()
            happened["failures"] += 1
            print(f"Seed {seed} failed. Repeat it with --first {seed} --games 1", flush=True)
    print(", ".join(f"{count} {what}" for what, count in sorted(happened.items())))
    sys.exit(bool(happened["failures"]))


if __name__ == "__main__":
    main()
