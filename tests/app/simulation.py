"""Whole evenings through the real client: `python -m tests.app.simulation [EVENINGS [FIRST SEED]]`.

Two to four people meet, play two games and part. Two to six times, at any moment, a laptop is
killed, sleeps, loses the network or fills its disk. The people do what people would: they
start p2pcats again, resume, look for the others, vote, and now and then walk out.

An evening fails if it does not end, if anyone is blamed, if a result is lost, or if two laptops
in one room show different standings. A failure prints its seed.
"""

import asyncio
import contextlib
import sys
import tempfile
from collections import Counter
from pathlib import Path

from p2pcats.app import requests, unfinished
from p2pcats.app.storage.files import decode
from p2pcats.app.storage.journal import JournalHeader, _content
from p2pcats.errors import Problem
from p2pcats.fair import digest
from p2pcats.games import GAMES
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import read_record
from p2pcats.table.referee import may_drop
from p2pcats.table.wire import pack
from tests.app.front_end import FrontEnd
from tests.app.world import Hang, World
from tests.tables import NAMES

_KINDS = "key", "shuffle", "shares", "move", "drop", "result"
LIMIT = 900
_COMMON = ["kill", "kill at a write", "sleep", "cut", "loss", "full disk", "kill at a result"]
FAULTS = [*_COMMON, *_COMMON, "kill at a key", "kill at a move", "all killed", "walk-out"]
#: One evening in this many switches to a real game, whose proofs take far longer.
REAL_GAME_EVERY = 25
SHORT = {"trophy": {"rounds": 1, "turn_limit": 4}, "happy": {"balls": {"1-40": 12}}}


class SimulatedPerson(FrontEnd):
    """One run of p2pcats, by someone who wants two games with the others."""

    def __init__(self, client, evening, laptop):
        super().__init__(client, len(evening.laptops))
        self.client, self.evening, self.laptop = client, evening, laptop
        self.rng = evening.world.rng
        self._state, self._since = None, 0

    @property
    def waited(self):
        return asyncio.get_running_loop().time() - self._since

    async def run(self):
        session, evening = self.session, self.evening
        while True:
            snapshot = session.snapshot
            room, game = snapshot.room, snapshot.game
            state = snapshot.phase == "looking", game and game.turn, room and len(room.members)
            if state != self._state:
                self._state, self._since = state, asyncio.get_running_loop().time()
            with contextlib.suppress(Problem):
                if snapshot.phase != "looking":
                    self.act()
                    await self.consider_leaving(session.snapshot)
                elif not await self.find_a_table():
                    return
            while self.results:
                evening.saw(self.laptop, self.results.pop())
            await self.wait()

    async def find_a_table(self):
        session, evening = self.session, self.evening
        for game in unfinished(self.client.options.home):
            if not game.over or evening.is_wanted(game, self.laptop):
                await session.perform(requests.Resume(game))
                return True
        if evening.parting:
            return False
        await session.perform(requests.Browse())
        await asyncio.sleep(1 + 2 * evening.laptops.index(self.laptop))
        if tables := sorted(session.snapshot.tables, key=lambda table: table.id):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(20):
                    await session.perform(requests.JoinTable(tables[0]))
        else:
            await session.perform(requests.OpenRoom("tricks"))
        return True

    def in_the_room(self, room):
        send, evening = self.session.send, self.evening
        if room.is_opener and self.waited > 15:
            for member in room.members:
                if member.note and not member.here:
                    send(requests.RemovePlayer(member.id))
        if room.is_opener and room.standings and room.game.name != evening.second_game:
            send(requests.SetGame(evening.second_game))
            rules = GAMES[evening.second_game].rules.read(SHORT.get(evening.second_game, {}))
            send(requests.SetRules(rules))
        self.players = 2 if self.waited > 20 else len(evening.laptops)
        if room.changes or (self.waited > 0.5 and not evening.enough_played):
            super().in_the_room(room)

    def at_the_table(self, snapshot):
        game = snapshot.game
        if not game.my_turn or self.waited > self.evening.thinking:
            super().at_the_table(snapshot)
        if game.vote_due and (game.left or self.waited > 12):
            ours = [game.progress.votes.get(seat) for seat in game.here]
            if game.ballot[0] not in ours:
                self.session.send(requests.Vote(game.turn, game.ballot[0]))

    async def consider_leaving(self, snapshot):
        evening, game, room = self.evening, snapshot.game, snapshot.room
        if game and not game.report:
            hopeless = self.waited > 45 and evening.is_hopeless(self.laptop, game)
            if hopeless or self.laptop in evening.walking_out:
                evening.walking_out.discard(self.laptop)
                if not hopeless:
                    evening.walked_out.add((self.laptop, game.id))
                evening.counts["hopeless waits" if hopeless else "walk-outs"] += 1
                await self.session.perform(requests.Leave(for_good=True))
        elif snapshot.phase == "waiting":
            others = unfinished(self.client.options.home) if self.waited > 10 else ()
            owed = any(evening.is_wanted(other, self.laptop) for other in others)
            apart = not room or len(room.members) < len(evening.laptops)
            if evening.parting or owed or (apart and self.waited > 25 + 20 * self.rng.random()):
                await self.session.perform(requests.Leave())


class SimulatedEvening:
    def __init__(self, world, seed):
        self.world, rng = world, world.rng
        self.laptops = [world.laptop(name) for name in NAMES[: rng.choice([2, 2, 3, 3, 3, 4])]]
        self.second_game = "tricks" if seed % REAL_GAME_EVERY else rng.choice(list(SHORT))
        self.thinking = rng.choice([0, 0, 0.5])
        self.parting = False
        self.counts = Counter()
        #: By table, the report of each laptop that was shown how it ended.
        self.seen = {}
        self.walked_out, self.walking_out, self._starting = set(), set(), set()
        self._traps = []
        world.network.tamper = self.watch_frame
        world.network.latency = rng.choice([0.002, 0.002, 0.05, 0.5])
        for laptop in self.laptops:
            laptop.launch(self.script_for(laptop))
        self._faults_left = rng.randint(2, 6)
        self._countdown = None
        self.plan_fault()

    def script_for(self, laptop):
        return lambda client: SimulatedPerson(client, self, laptop).run()

    def start(self, laptop, seconds):
        def start():
            self._starting.discard(laptop)
            laptop.launch(self.script_for(laptop))

        self._starting.add(laptop)
        self.world.at(seconds, start)

    def plan_fault(self):
        """Games are brief beside the waits, so most faults come after a number of messages."""
        rng = self.world.rng
        self._faults_left -= 1
        if self._faults_left >= 0 and rng.random() < 0.6:
            self._countdown = rng.randrange(8 * len(self.laptops) ** 2)
        elif self._faults_left >= 0:
            self.world.at(rng.uniform(0, rng.choice([0.3, 5, 15])), self.fault)

    def fault(self):
        world, rng = self.world, self.world.rng
        self.plan_fault()
        laptop, seconds = rng.choice(self.laptops), rng.choice([1, 4, 8, 15, 30])
        kind = rng.choice(FAULTS)
        self.counts[kind] += 1
        self.counts[f"faults while {laptop.phase if laptop.process.session else 'looking'}"] += 1
        match kind:
            case "kill":
                laptop.kill()
            case "all killed":
                for each in self.laptops:
                    each.kill()
            case "kill at a write":
                laptop.writes_left = rng.randrange(25)
            case "kill at a key" | "kill at a move" | "kill at a result":
                self._traps.append(kind.split()[-1])
            case "sleep" if not laptop.asleep and laptop not in self._starting:
                laptop.sleep()
                world.at(seconds, lambda: laptop.wake(clock_ran=rng.random() < 0.5))
            case "cut":
                self.for_a_while(laptop, "online", False, seconds)
            case "loss":
                self.for_a_while(world.network, "loss", 0.3, seconds)
            case "full disk":
                self.for_a_while(laptop, "disk_full", True, seconds)
            case "walk-out":
                self.walking_out.add(laptop)

    def watch_frame(self, sender, receiver, data):
        """Some steps are so brief that chance alone would seldom hit them."""
        rng = self.world.rng
        if self._countdown is not None and any(pack(kind) in data for kind in _KINDS):
            self._countdown -= 1
            if self._countdown < 0:
                self._countdown = None
                self.world.at(rng.uniform(0, 0.01), self.fault)
        for kind in [kind for kind in self._traps if pack(kind) in data][:1]:
            if rng.random() < 0.5:
                self._traps.remove(kind)
                self.world.at(rng.choice([0, 0, 1]), receiver.kill)
                if rng.random() < 0.7:
                    self.world.at(rng.choice([0, 0.1, 2]), sender.kill)
        return [data]

    def for_a_while(self, thing, name, value, seconds):
        setattr(thing, name, value)
        self.world.at(seconds, lambda: setattr(thing, name, type(value)(not value)))

    # What the people know by talking to each other.

    def saw(self, laptop, report):
        assert report.outcome.verdict != "cheated", report.outcome.reason
        reports = self.seen.setdefault(report.id, {})
        if laptop not in reports or report.outcome.verdict == "fair":
            reports[laptop] = report

    @property
    def enough_played(self):
        fair = [
            r for r in self.seen.values() if any(x.outcome.verdict == "fair" for x in r.values())
        ]
        return all(sum(laptop in reports for reports in fair) >= 2 for laptop in self.laptops)

    def is_wanted(self, game, holder):
        table = table_of(game.path)
        return any(
            laptop is not holder
            and table in self.held_by(laptop)
            and not (laptop in self.seen.get(table, ()) and self.has_result(laptop, table))
            for laptop in self.laptops
        )

    def held_by(self, laptop):
        return [table_of(path) for path in laptop.home.unfinished.glob("*.game")]

    def is_hopeless(self, laptop, game):
        """Whether too many have given the game up unheard. If a finisher has, a result is lost."""
        names = [game.names[seat] for seat in game.progress.seats]
        gone = [x for x in self.laptops if x.name in names and game.id not in self.held_by(x)]
        seats = tuple(sorted(game.names.index(laptop.name) for laptop in gone))
        return (bool(gone) and not may_drop(game.progress.seats, seats)) or not game.unfinished

    # The evening.

    def run(self):
        world = self.world
        while world.now < LIMIT:
            world.run(1)
            for laptop in [x for x in self.laptops if x not in self._starting]:
                if laptop.process.killed and not (laptop.process.left and self.is_done(laptop)):
                    self.start(laptop, world.rng.choice([0.1, 3, 12, 30]))
            if self.enough_played and not self.parting:
                self.wait_for_equal_standings()
            if not (world.processes or self._starting):
                self.check_results()
                return
        states = {x: x.process.session and x.snapshot.phase for x in self.laptops}
        raise Hang(f"the evening did not end: {states}")

    def is_done(self, laptop):
        return not any(not g.over or self.is_wanted(g, laptop) for g in unfinished(laptop.home))

    def wait_for_equal_standings(self):
        rooms = {}
        for laptop in self.laptops:
            room = laptop.process.running and laptop.process.session and laptop.room
            if room and any(member.here and not member.note for member in room.members):
                rooms.setdefault(room.words, set()).add(room.standings)
        self.parting = all(len(standings) == 1 for standings in rooms.values())
        self.counts["seconds of unequal standings"] += not self.parting
        assert self.counts["seconds of unequal standings"] < 60, rooms

    def check_results(self):
        for table, reports in self.seen.items():
            fair = [r.outcome for r in reports.values() if r.outcome.verdict == "fair"]
            self.counts["fair games" if fair else "forfeits"] += 1
            assert len({(outcome.digest, outcome.scores) for outcome in fair}) <= 1
            for laptop in self.laptops if fair else ():
                played = laptop.name in set(fair[0].players) - set(fair[0].dropped)
                walked_out = (laptop, table) in self.walked_out
                assert self.has_result(laptop, table) or not played or walked_out, (
                    f"{laptop} lost the result of {table.hex()}"
                )

    def has_result(self, laptop, table):
        records = laptop.home.records.glob(f"*-{table[:4].hex()}.p2pcats")
        return any(self.verdict(path) == "fair" for path in records)

    def verdict(self, path):
        return Outcome.of(read_record(path.read_bytes())).verdict


def table_of(journal):
    with journal.open("rb") as file:
        first = _content(file.readline().rstrip(b"\n"))
    return first and digest("terms", decode(first, JournalHeader, journal).terms)


def simulate(seed, kind=SimulatedEvening):
    with tempfile.TemporaryDirectory() as folder, World(Path(folder), seed) as world:
        evening = kind(world, seed)
        try:
            evening.run()
        except BaseException as failure:
            failure.add_note(
                f"in the evening with seed {seed}, at {world.now:.1f} s: {evening.counts}"
            )
            raise
        return evening.counts


if __name__ == "__main__":
    evenings, first = [*map(int, sys.argv[1:]), *[1000, 0][len(sys.argv) - 1 :]]
    total = sum(map(simulate, range(first, first + evenings)), Counter())
    print(f"{evenings} evenings: no hang, no blame and no lost result.")
    print(", ".join(f"{name}: {count}" for name, count in sorted(total.items())))
