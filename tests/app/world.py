"""Real clients on fake laptops. The clock, the network and the disk's promises all follow a seed.

Each process has an event loop of its own, so that it can be stopped or killed between any two
callbacks, and at any write. No test that uses this sleeps, or opens a socket.
"""

import asyncio
import contextlib
import dataclasses
import errno
import functools
import heapq
import itertools
import os
import random
import secrets
import shutil
import stat
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from p2pcats.app import Client, DataFolder, Options, clock, requests
from p2pcats.app.lobby import transitions
from p2pcats.app.system import System
from p2pcats.bots.process.table_bot import Choice
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from tests.app.fake_network import FakeDiscovery, FakeEndpoint, Network
from tests.table.remembered import remembered_proofs
from tests.third_game import tricks

#: Twelve cards, so that its real proofs are quick.
TRICKS = dataclasses.replace(tricks.GAME, players=range(2, 5))


class Hang(AssertionError):
    pass


class FakeBots:
    """Each plays its first legal move, and one called "broken" cannot start."""

    log = Path("bots.log")

    def __init__(self, options, game, players, bots):
        self.bots = bots

    async def start(self):
        if "broken" in self.bots.values():
            raise Problem("broken could not start")
        return [bot.partition(":")[0] for bot in self.bots.values()]

    async def choose(self, seat, view):
        return Choice(await self.suggest(view))

    async def suggest(self, view):
        await asyncio.sleep(0.05)
        return view.legal_moves[0]

    async def finish(self, seat, view):
        pass

    def close(self):
        pass


class Process(asyncio.BaseEventLoop):
    """One run of p2pcats. `script` is given its client, and the process ends when that returns."""

    def __init__(self, laptop, options, script):
        super().__init__()
        self._selector = SimpleNamespace(select=lambda timeout: [])
        self._clock_resolution = 1e-6
        self.laptop, self.world = laptop, laptop.world
        self.killed = self.left = False
        self.lag = 0.0  # how far its clock is behind, from sleep
        self.client = self.session = None
        self._threads = {}
        self.set_exception_handler(lambda loop, context: self.world.errors.append(context))
        self.main = self.create_task(self._main(options, script))

    async def _main(self, options, script):
        bound = (functools.partial(kind, self) for kind in (FakeDiscovery, FakeEndpoint))
        self.client = Client(options, System(*bound, FakeBots))
        async with self.client:
            self.session = self.client.connect()
            await script(self.client)
        self.left = not self.killed

    @property
    def running(self):
        return not (self.killed or self.laptop.asleep or self.main.done())

    def time(self):
        return self.world.now - self.lag

    def run_in_executor(self, executor, job, *arguments):
        """A job runs at once, and its answer comes a little later, in order for each executor."""
        future = self.create_future()

        def answer(settle, value):
            if not future.done():
                settle(value)

        try:
            outcome = future.set_result, job(*arguments)
        except Exception as error:
            outcome = future.set_exception, error
        done = max(self.time(), self._threads.get(executor, 0)) + self.world.rng.uniform(1e-4, 0.01)
        self._threads[executor] = done
        self.call_at(done, answer, *outcome)
        return future

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass

    def call(self, function):
        """Run a function as if on this loop, and return its result."""
        outer, self.world.current = self.world.current, self
        asyncio._set_running_loop(self)
        try:
            return function()
        finally:
            asyncio._set_running_loop(outer)
            self.world.current = outer

    def due(self):
        """When it next has something to do, by the world's clock."""
        if self._ready:
            return self.world.now
        return self._scheduled[0].when() + self.lag if self._scheduled else float("inf")

    def step(self):
        self._stopping = True  # so that it never waits
        self.call(self._run_once)

    def finish(self):
        """Let it tidy up, unseen: nothing that a killed process does reaches the world."""
        self.killed = True
        self.main.cancel()
        for _ in range(10_000):
            if self.main.done():
                break
            self.lag -= max(0.0, min(self.due() - self.world.now, 1))
            self.step()
        for task in asyncio.all_tasks(self):
            task.cancel()
        for _ in range(3):
            self.step()
        assert self.main.done()
        if not self.main.cancelled():
            self.main.result()
        self.close()


class Laptop:
    def __init__(self, world, name, ip):
        self.world, self.name, self.ip = world, name, ip
        self.home = DataFolder(world.new_folder())
        self.process = None
        self.asleep, self.online, self.disk_full = False, True, False
        #: How many more writes to disk this process lives to make.
        self.writes_left = None
        self._slept_at = None

    def __repr__(self):
        return self.name

    def start(self, run=None, **options):
        self.launch(run, **options)
        self.world.until(lambda: self.process.session)
        return self

    def launch(self, run=None, **options):
        async def idle(client):
            await asyncio.Event().wait()

        options = Options(self.home, **{"names": (self.name,)} | options)
        self.process = Process(self, options, run or idle)
        self.world.processes.append(self.process)

    def kill(self):
        """What is on the disk now is what the next process finds."""
        if self.process and not self.process.killed:
            self.process.killed, self.asleep, self.writes_left = True, False, None
            old, self.home = self.home.path, DataFolder(self.world.new_folder())
            if old.exists():
                shutil.copytree(old, self.home.path)

    def sleep(self):
        self.asleep, self._slept_at = True, self.world.now

    def wake(self, *, clock_ran=False):
        """The clock runs during sleep on Windows, and stands still elsewhere."""
        if self.asleep and not clock_ran:
            self.process.lag += self.world.now - self._slept_at
        self.asleep = False

    # What a person at it sees and does.

    @property
    def client(self):
        return self.process.client

    @property
    def session(self):
        return self.process.session

    @property
    def snapshot(self):
        return self.session.snapshot

    @property
    def phase(self):
        return self.snapshot.phase

    @property
    def room(self):
        return self.snapshot.room

    @property
    def game(self):
        return self.snapshot.game

    @property
    def seated(self):
        return [member.name for member in self.room.members] if self.room else []

    @property
    def said(self):
        """The chat, the notes, and why it left its table."""
        lines = [f"{x.speaker}: {x.text}" if x.speaker else x.text for x in self.snapshot.log]
        return "\n".join([*lines, self.snapshot.problem or ""])

    def send(self, request, session=None):
        self.process.call(lambda: (session or self.session).send(request))

    def begin(self, request):
        return self.process.create_task(self.session.perform(request))

    def perform(self, request):
        task = self.begin(request)
        self.world.until(task.done)
        task.result()
        return self

    def resume(self, **options):
        self.start(**options).perform(requests.Browse())
        return self.perform(requests.Resume(self.snapshot.unfinished[0]))

    def catch_up(self, session=None):
        return self.process.call(lambda: list(iter((session or self.session).next_moment, None)))

    def move(self):
        """Make a move if it is this laptop's turn, and say whether it was."""
        if not (self.process.running and self.game):
            return False
        self.catch_up()
        if self.game.passing_to is not None:
            self.send(requests.ShowHand())
        if mine := self.game.my_turn:
            view = self.client.game.views[self.game.holder]
            self.send(requests.MakeMove(self.game.turn, view.legal_moves[0]))
        return mine


class World:
    def __init__(self, folder, seed=0):
        self.rng = random.Random(seed)
        self.now = 0.0
        self.network = Network(self)
        self.processes = []
        self.current = None
        self.errors = []
        self._folders = (folder / str(number) for number in itertools.count())
        self._events = []
        self._order = itertools.count()
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        wall = SimpleNamespace(time=lambda: 1.8e9 + self.now)
        for patch in (
            mock.patch.dict(GAMES, tricks=TRICKS),
            mock.patch.object(secrets, "token_bytes", random.Random(self.rng.random()).randbytes),
            mock.patch.object(clock, "time", wall),
            mock.patch.object(transitions, "time", wall),
            mock.patch.object(os, "fsync", self._fsync),
            remembered_proofs(),
        ):
            self._stack.enter_context(patch)
        return self

    def __exit__(self, *_):
        with self._stack:
            while self.processes:
                self.processes.pop().finish()
        assert not self.errors, self.errors

    def new_folder(self):
        return next(self._folders)

    def laptop(self, name):
        return Laptop(self, name, f"10.0.0.{next(self._order) % 250 + 1}")

    def at(self, seconds, event):
        heapq.heappush(self._events, (self.now + seconds, next(self._order), event))

    def run(self, seconds):
        end = self.now + seconds
        self.at(seconds, lambda: None)
        self.until(lambda: self.now >= end, seconds + 1)

    def until(self, condition, limit=60):
        deadline = self.now + limit
        while not (result := condition()):
            for process in [p for p in self.processes if p.killed or p.main.done()]:
                self.processes.remove(process)
                process.finish()
            assert not self.errors, self.errors
            process = min((p for p in self.processes if p.running), key=Process.due, default=None)
            due = process.due() if process else float("inf")
            event = self._events[0][0] if self._events else float("inf")
            if min(due, event) > deadline:
                raise Hang(f"it did not happen in {limit} s")
            self.now = max(self.now, min(due, event))
            if event <= due:
                heapq.heappop(self._events)[2]()
            else:
                process.step()
        return result

    def _fsync(self, descriptor):
        """The one moment at which a write can fail, or be cut short by a crash."""
        process, status = self.current, os.fstat(descriptor)
        if process is None or process.killed or not stat.S_ISREG(status.st_mode):
            return
        laptop = process.laptop
        if laptop.writes_left is not None:
            laptop.writes_left -= 1
        dying = laptop.writes_left is not None and laptop.writes_left < 0
        if laptop.disk_full or (dying and self.rng.random() < 0.5):
            os.ftruncate(descriptor, status.st_size - self.rng.randint(1, 12))
        if dying:
            laptop.kill()
        elif laptop.disk_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    # Common scenes.

    def room(self, *names, game="tricks", **request):
        """The first opens a table, and the others join it."""
        opener = self.laptop(names[0]).start().perform(requests.OpenRoom(game, **request))
        return [opener, *(self.join(name) for name in names[1:])]

    def join(self, name, **options):
        laptop = self.laptop(name).start(**options).perform(requests.JoinTable())
        self.until(lambda: laptop.room and any(member.here for member in laptop.room.members))
        return laptop

    def start_game(self, laptops):
        """The one that runs the room starts a game, and it is dealt."""
        for laptop in laptops:
            if laptop.phase == "result":
                laptop.send(requests.BackToRoom())
        opener = self.until(lambda: next((x for x in laptops if x.room and x.room.is_opener), None))
        opener.send(requests.StartGame())
        try:
            self.until(lambda: all(x.game and x.game.progress.tally.hidden for x in laptops))
        except Hang as hang:
            hang.add_note("\n".join(f"{x}, {x.phase}: {x.said}" for x in laptops))
            raise
        return laptops

    def play_out(self, laptops):
        """Play to the end, and return each laptop's report."""
        while not all(laptop.phase == "result" for laptop in laptops):
            self.until(
                lambda: sum(x.move() for x in laptops) or all(x.phase == "result" for x in laptops)
            )
        return [laptop.game.report for laptop in laptops]


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as world:
        yield world
