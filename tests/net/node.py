"""An endpoint and its discovery in a process of their own, steered by JSON lines."""

import asyncio
import json
import os
import subprocess
import sys
import time

from p2pcats.errors import Problem
from p2pcats.net.discovery import Discovery
from p2pcats.net.endpoint import Endpoint


class Node:
    """The test's handle. Calling a method calls `_Player`'s in the other process."""

    def __init__(self, host, **options):
        self.process = host.start(
            *(sys.executable, "-P", __file__, json.dumps(options)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __getattr__(self, method):
        def call(*arguments):
            print(json.dumps([method, arguments]), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline())

        return call

    def sees(self, other):
        """Wait for the other's beacon, and return the addresses it has come from."""
        return eventually(lambda: self.sightings().get(other.key()))

    def joins(self, other):
        self.sees(other)
        assert self.knock(other.key()) == "in"

    def reaches(self, other):
        """Wait until a frame that is sent from now on arrives."""
        word, mine, theirs = os.urandom(8).hex(), self.key(), other.key()
        eventually(lambda: self.send(theirs, word) or [mine, word] in other.frames())


def eventually(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class _Player:
    def __init__(self, secret=None, interface=None):
        self._frames = []
        self._sightings = {}
        self._discovery = Discovery(interface, self._sight)
        self._endpoint = Endpoint(
            bytes.fromhex(secret) if secret else os.urandom(32),
            interface=interface,
            on_frame=lambda key, data: self._frames.append([key.hex(), data.decode()]),
            on_knock=self._let_in,
        )
        self._endpoint.notice = b"table"
        self._endpoint.open()
        self._discovery.open()

    def _sight(self, sighting):
        self._sightings.setdefault(sighting.key.hex(), {})[sighting.address] = sighting

    def _let_in(self, key, greeting):
        self._endpoint.keep(key)
        return True

    async def key(self):
        return self._endpoint.key.hex()

    async def port(self):
        return self._endpoint.port

    async def addresses(self):
        return [ip for ip, _ in self._endpoint.addresses()]

    async def frames(self):
        return self._frames

    async def sightings(self):
        return {key: [ip for ip, _ in seen] for key, seen in self._sightings.items()}

    async def forget(self):
        self._sightings.clear()

    async def trouble(self):
        return " ".join(self._discovery.trouble())

    async def ask(self, host, port=None):
        await self._discovery.ask(host, port)

    async def knock(self, key):
        try:
            await self._endpoint.knock(next(iter(self._sightings[key].values())), b"", None)
        except Problem as problem:
            return str(problem)
        return "in"

    async def keep(self, key, address=None):
        self._endpoint.keep(bytes.fromhex(key), address)

    async def send(self, key, text):
        self._endpoint.send(bytes.fromhex(key), text.encode())

    async def silence(self, key):
        return self._endpoint.silence(bytes.fromhex(key))

    async def address(self, key):
        return self._endpoint.address(bytes.fromhex(key))


async def _serve(options):
    player = _Player(**options)
    while line := await asyncio.to_thread(sys.stdin.readline):
        method, arguments = json.loads(line)
        print(json.dumps(await getattr(player, method)(*arguments)), flush=True)


if __name__ == "__main__":
    asyncio.run(_serve(json.loads(sys.argv[1])))
