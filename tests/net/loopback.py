"""Endpoints on loopback, where other tests may be broadcasting too."""

import asyncio
import contextlib
import functools
import os

from p2pcats.net.discovery import SeenBeacon
from p2pcats.net.endpoint import Endpoint

LOOPBACK = "127.0.0.1"
_cleanups = []


def on_a_loop(test):
    """Run a coroutine as a test. An exception in any callback fails it."""

    async def main(*arguments, **fixtures):
        errors = []
        asyncio.get_running_loop().set_exception_handler(lambda _, error: errors.append(error))
        async with contextlib.AsyncExitStack() as stack, asyncio.timeout(60):
            _cleanups[:] = [stack]
            await test(*arguments, **fixtures)
        assert not errors

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(main(*arguments, **fixtures))

    return run


def closing(thing):
    _cleanups[0].callback(thing.close)
    return thing


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


class Player(Endpoint):
    """An open endpoint that remembers what it hears, and answers knocks with `decision`."""

    def __init__(self, secret=None, **options):
        self.secret = secret or os.urandom(32)
        self.frames = []
        self.knocks = []
        self.decision = True
        super().__init__(
            self.secret,
            **{"interface": LOOPBACK, **options},
            on_frame=lambda key, data: self.frames.append((key, data)),
            on_knock=lambda key, greeting: self.knocks.append((key, greeting)) or self.decision,
        )
        self.open()
        _cleanups[0].push_async_callback(self.close)
        self.sighting = SeenBeacon(self.key, (LOOPBACK, self.port), b"")

    async def hears(self, key, data):
        await until(lambda: (key, data) in self.frames)


async def linked():
    ann, bo = Player(), Player()
    await bo.knock(ann.sighting, b"", None)
    await until(lambda: max(ann.silence(bo.key), bo.silence(ann.key)) < 60)
    return ann, bo
