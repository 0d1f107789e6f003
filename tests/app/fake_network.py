"""A LAN in memory, behind the interfaces of `net.Endpoint` and `net.Discovery`."""

import asyncio
import hashlib
import math
from collections import deque

from p2pcats.net.admission import NoAnswer, Refused, WrongCode
from p2pcats.net.datagrams import MAX_GREETING, MAX_NOTICE
from p2pcats.net.discovery import SeenBeacon
from p2pcats.net.link import BACKLOG_LIFE, MAX_FRAME

PORT = 22871


class Network:
    def __init__(self, world):
        self.world = world
        self.endpoints = []
        self.browsers = []
        self.loss = 0.0
        self.latency = 0.002
        #: Pairs of laptops that cannot reach each other.
        self.blocked = set()
        #: (sender's laptop, receiver's laptop, bytes) to the frames that arrive instead.
        self.tamper = lambda sender, receiver, data: [data]

    def reaches(self, a, b):
        pair = frozenset((a.laptop, b.laptop))
        return (
            a.running
            and b.running
            and a.laptop.online
            and b.laptop.online
            and pair not in self.blocked
        )

    def carry(self, sender, receiver, deliver):
        if self.reaches(sender, receiver) and self.world.rng.random() >= self.loss:
            self.world.at(self.latency, lambda: receiver.running and receiver.call(deliver))


class FakeEndpoint:
    def __init__(self, process, secret, *, interface, port, prefer, code, on_frame, on_knock):
        self.process, self.network = process, process.laptop.world.network
        self.key, self.port, self.code = hashlib.sha256(secret).digest(), PORT, code
        self.on_frame, self.on_knock, self.on_tick = on_frame, on_knock, lambda whole: None
        self.heard, self.kept, self.waiting = {}, set(), {}
        self._notice = None

    def open(self):
        self.network.endpoints.append(self)
        self._timer = asyncio.get_running_loop().call_later(0.5, self._tick, False)

    async def close(self):
        self._timer.cancel()
        self.network.endpoints.remove(self)
        self.heard.clear()

    @property
    def notice(self):
        return self._notice

    @notice.setter
    def notice(self, notice):
        assert notice is None or len(notice) <= MAX_NOTICE
        self._notice = notice
        for browser in self.network.browsers:
            self.announce(browser)

    def announce(self, browser):
        if self._notice is not None:
            beacon = SeenBeacon(self.key, self.addresses()[0], self._notice)
            self.network.carry(self.process, browser.process, lambda: browser.hear(beacon))

    def admit(self, key):
        if key != self.key and self in self.network.endpoints:
            self.heard.setdefault(key, -math.inf)

    def keep(self, key, address=None):
        self.admit(key)
        self.kept.add(key)

    def expel(self, key):
        self.heard.pop(key, None)
        self.kept.discard(key)
        self.waiting.pop(key, None)

    def send(self, key, data):
        assert len(data) <= MAX_FRAME
        if key in self.heard:
            self.waiting.setdefault(key, deque()).append((self.process.time(), data))
            self._flush(key)

    def silence(self, key):
        return self.process.time() - self.heard.get(key, -math.inf)

    def address(self, key):
        peer = self._peer(key)
        return peer.addresses()[0] if peer else None

    def addresses(self):
        return [(self.process.laptop.ip, PORT)]

    def trouble(self):
        return ["A firewall may be in the way."]

    async def knock(self, sighting, greeting, code):
        assert len(greeting) <= MAX_GREETING
        answers, answered = [], self.process.time()

        def ask(door):
            answer = door.on_knock(self.key, greeting) if door.code == code else WrongCode
            if answer is True:
                door.admit(self.key)
            self.network.carry(door.process, self.process, lambda: answers.append(answer))

        while self.process.time() - answered < 6:
            for door in self.network.endpoints:
                if door.key == sighting.key:
                    self.network.carry(self.process, door.process, lambda door=door: ask(door))
            await asyncio.sleep(0.25)
            while answers:
                answer, answered = answers.pop(0), self.process.time()
                if answer is True:
                    self.keep(sighting.key)
                    return
                if answer:
                    raise WrongCode("Wrong code.") if answer is WrongCode else Refused(answer)
        raise NoAnswer("The table does not answer.")

    def _peer(self, key):
        """The other end, if a link to it is up."""
        for peer in self.network.endpoints:
            dialled = key in self.kept or self.key in peer.kept
            if peer.key == key and self.key in peer.heard and dialled:
                return peer if self.network.reaches(self.process, peer.process) else None
        return None

    def _flush(self, key):
        waiting, peer = self.waiting.get(key), self._peer(key)
        while waiting and (peer or self.process.time() - waiting[0][0] > BACKLOG_LIFE):
            data = waiting.popleft()[1]
            if peer:
                for frame in self.network.tamper(self.process.laptop, peer.process.laptop, data):
                    self._carry(peer, frame)

    def _carry(self, peer, frame):
        def arrive():
            if self.key in peer.heard:
                peer.heard[self.key] = peer.process.time()
                if frame is not None:
                    peer.on_frame(self.key, frame)

        self.network.carry(self.process, peer.process, arrive)

    def _tick(self, whole):
        self._timer = asyncio.get_running_loop().call_later(0.5, self._tick, not whole)
        if whole:
            self.notice = self._notice
        for key in list(self.heard):
            self._flush(key)
            if whole and (peer := self._peer(key)):
                self._carry(peer, None)
        self.on_tick(whole)


class FakeDiscovery:
    def __init__(self, process, interface, on_sighting):
        self.process, self.network = process, process.laptop.world.network
        self._on_sighting = on_sighting

    def open(self):
        self.network.browsers.append(self)
        for endpoint in self.network.endpoints:
            endpoint.announce(self)

    def close(self):
        self.network.browsers.remove(self)

    def hear(self, beacon):
        if self in self.network.browsers:
            self._on_sighting(beacon)

    async def ask(self, host, port):
        return {host}

    def trouble(self):
        return ["A firewall may be in the way."]
