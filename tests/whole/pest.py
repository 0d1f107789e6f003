"""A spectator that is let in, and then sends all the rubbish it can for a minute at most."""

import asyncio
import contextlib
import random
import socket
import time

from p2pcats.app.lobby.browser import TableBrowser
from p2pcats.app.packets import Chat, Greeting, Notice, read_notice, versioned
from p2pcats.app.transport import Transport
from p2pcats.net.addresses import DISCOVERY_PORTS
from p2pcats.net.datagrams import MAGIC, Beacon
from p2pcats.table.messages import MARK
from p2pcats.table.repair import Status, Sync
from p2pcats.table.wire import pack

rng = random.Random(0)


class Pest:
    def __init__(self):
        self.overheard = []

    def knocked(self, key, greeting):
        return None

    def tick(self, whole_second):
        pass

    def hear(self, sender, packet, size):
        if isinstance(packet, Sync):
            self.overheard = [*packet.messages, *self.overheard][:64]
            self.status = packet.status

    def frames(self):
        def sync(*messages):
            return pack(Sync(self.status, messages, (rng.randbytes(200),)))

        real = rng.choice(self.overheard)
        yield sync(*self.overheard[:4])
        yield sync(real[:-1] + bytes([real[-1] ^ 1]), rng.randbytes(64) + real[64:])
        yield sync(rng.randbytes(50_000))
        yield pack(Sync(Status(2**31, (), (), (), False), (), ()))
        yield pack(Chat(real[:1000]))
        yield rng.randbytes(rng.choice([0, 1, 100, 59_000]))
        yield b"\x91" * 50_000
        yield b"\xdd\xff\xff\xff\xff"
        if rng.random() < 0.02:
            yield bytes(1_000_000)

    def datagrams(self, table):
        notice = versioned(Notice("happy", ("\x1b[2J",), "Ann", 4, False, None))
        for key in (rng.randbytes(32), *(sighting.key for sighting in table.sightings)):
            yield bytes(Beacon(key, rng.randrange(1, 65536), notice))
        yield MAGIC + rng.choice([b"B", b"K", b"Q", b"R"]) + rng.randbytes(rng.randrange(1400))


async def main():
    pest = Pest()
    line = Transport(pest, None)
    with TableBrowser(None) as nearby:
        [table] = await nearby.find(None, to_play=False, private=False, tell=print)
    await line.enter(table, Greeting("watch", "Pest"), None, print)
    for sighting in table.sightings:
        line.endpoint.keep(sighting.key, sighting.address)
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    udp.setblocking(False)
    deadline, sent = time.monotonic() + 60, 0
    while time.monotonic() < deadline:
        await asyncio.sleep(0.01)
        for sighting in table.sightings:
            if not pest.overheard:
                line.send(
                    sighting.key, Sync(Status(0, (table_mark(table),), (), (), False), (), ())
                )
                continue
            # Past the station, which would refuse to send some of these.
            for frame in pest.frames():
                line.endpoint._links[sighting.key].send(frame)
                sent += len(frame)
            for datagram in pest.datagrams(table):
                for address in (sighting.address, ("10.77.0.255", DISCOVERY_PORTS[0])):
                    with contextlib.suppress(BlockingIOError):
                        udp.sendto(datagram, address)
        if sent > 200_000_000:
            print("sent 200 MB", flush=True)
            sent = 0


def table_mark(table):
    return read_notice(table.sightings[0].notice).table[:MARK]


if __name__ == "__main__":
    asyncio.run(main())
