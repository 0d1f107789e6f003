"""An opener that alters any one field of the lobby's packets. All of a trial follows from its seed.

    python -m tests.cheats.altered_packets [--first SEED] [--rounds 20]

The fields are found from the packets' types, so a new packet or field is covered by itself.
"""

import argparse
import contextlib
import random
import tempfile
import typing
from collections import Counter
from functools import cache
from pathlib import Path

from msgspec import inspect, structs

from p2pcats.app import packets
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.table import terms
from p2pcats.table.repair import Sync
from p2pcats.table.wire import pack, unpack
from tests.app.world import World
from tests.cheats.opener import DishonestOpener

type_info = cache(inspect.type_info)

# The log's own packets are the subject of the rest of the gallery.
PACKETS = [packets.Notice, *(k for k in typing.get_args(packets.Packet) if k is not Sync)]
PACKETS.remove(packets.Scoped)
#: An honest opener sends none of these before the game, so they are made up whole.
UNUSUAL = packets.Bye, packets.Chat, packets.Join, packets.Results, packets.RoomChat
TEXTS = ["Ann", "Bo", "Cy", "Bo 2", "bo", "\u0412o", "Bo\u200b", " ", "\x1b[2J", "happy", "trophy"]
RULES = [{}, {"rounds": 5, "turn_limit": 200}, {"rounds": 3, "turn_limit": 1}, {"rounds": {}}]
RULES.append(GAMES["happy"].rules.read({}).spelled(3))


def fields_in(kind):
    """Every (struct, field) that a value of this type can hold."""
    match kind:
        case inspect.StructType(cls=cls):
            if cls is packets.Start:
                yield from fields_in(type_info(terms._Written))
            for field in kind.fields:
                yield cls, field.name
                yield from fields_in(field.type)
        case inspect.VarTupleType():
            yield from fields_in(kind.item_type)


FIELDS = list(dict.fromkeys(f for cls in PACKETS for f in fields_in(type_info(cls))))


class Alteration:
    """The same lie each time that it is told, in some or all of the packets that have the field."""

    def __init__(self, field, rng):
        self.field, self.seed = field, rng.random()
        kinds = [cls for cls in PACKETS if field in fields_in(type_info(cls))]
        self.kinds = rng.choice([kinds, kinds, [rng.choice(kinds)]])
        self.victims = rng.choice([("Bo", "Cy"), ("Bo", "Cy"), ("Bo",), ("Cy",)])
        self.active = rng.random() < 0.6 or packets.Notice in kinds
        #: The keys, nonces and links at the table. Most lies move one of these to another place.
        self.hashes = [bytes(32)]
        self.told = 0

    def __call__(self, guest, packet):
        for player in getattr(getattr(packet, "seating", packet), "players", ()):
            if isinstance(player, terms.Player):
                self.hashes += [h for h in structs.astuple(player)[1:] if h not in self.hashes]
        if not self.active or guest not in (None, *self.victims):
            return [packet]
        sent = [self._altered(packet) if type(packet) in self.kinds else packet]
        if isinstance(packet, packets.Start):
            unusual = (type_info(cls) for cls in self.kinds if cls in UNUSUAL)
            sent[:0] = [self._made_up(kind, random.Random(self.seed)) for kind in unusual]
        self.told += sent != [packet]
        return sent

    def _altered(self, value):
        if isinstance(value, tuple):
            chosen = int(self.seed * len(value))
            return tuple(self._altered(x) if n == chosen else x for n, x in enumerate(value))
        if not hasattr(value, "__struct_fields__"):
            return value
        changes = {}
        for field in type_info(type(value)).fields:
            old, place = getattr(value, field.name), (type(value), field.name)
            if place == self.field:
                changes[field.name] = self._other_than(old, field.type)
            elif place == (packets.Start, "terms"):
                changes[field.name] = pack(self._altered(unpack(old, terms._Written)))
            elif old == () and self.field in fields_in(field.type):
                made_up = self._made_up(field.type.item_type, random.Random(self.seed))
                changes[field.name] = (made_up,)
            else:
                changes[field.name] = self._altered(old)
        return structs.replace(value, **changes)

    def _other_than(self, old, kind):
        rng = random.Random(self.seed)
        while True:
            new = self._made_up(kind, rng)
            if isinstance(old, tuple):
                new = rng.choice([new, old[::-1], old[1:], old + old[:1], old + new[:1]])
            if new != old:
                return new

    def _made_up(self, kind, rng):
        match kind:
            case inspect.StructType():
                return kind.cls(*(self._made_up(field.type, rng) for field in kind.fields))
            case inspect.VarTupleType():
                return tuple(self._made_up(kind.item_type, rng) for _ in range(rng.randint(1, 3)))
            case inspect.TupleType():
                return tuple(self._made_up(each, rng) for each in kind.item_types)
            case inspect.UnionType():
                return self._made_up(rng.choice(kind.types), rng)
            case inspect.BytesType():
                return self.hashes[int(rng.random() * len(self.hashes))][: kind.max_length]
            case inspect.LiteralType():
                return rng.choice(kind.values)
        choices = {
            inspect.StrType: TEXTS,
            inspect.IntType: [0, 1, 2, 3, 4, 5, 2**32 - 1],
            inspect.BoolType: [False, True],
            inspect.DictType: RULES,
            inspect.NoneType: [None],
        }
        return rng.choice(choices[type(kind)])


def trial(folder, field, seed):
    """Raise `AssertionError` if a promise is broken. Return how many signed, and if Ann lied."""
    rng = random.Random(f"{field[0].__name__}.{field[1]} {seed}")
    lie = Alteration(field, rng)
    first_release = packets.Seating in lie.kinds and packets.Room not in lie.kinds
    with World(folder, seed) as world:
        ann = DishonestOpener(world, lie, first_release=first_release, script=rng.random() < 0.3)
        lie.active = True
        ann.start(1.2)
        for guest in ann.guests:
            if guest.laptop.room and guest.laptop.room.changes:
                with contextlib.suppress(Problem):
                    guest.answer()
        world.run(1.2)
        return ann.check(), bool(lie.told)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, metavar="SEED")
    parser.add_argument("--rounds", type=int, default=20, help="trials for each field")
    asked, seen = parser.parse_args(), Counter()
    for seed in range(asked.first, asked.first + asked.rounds):
        for field in FIELDS:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    signed, lied = trial(Path(folder), field, seed)
                    seen[f"{signed} signed" if lied else "no lie was told"] += 1
                except Exception as error:
                    seen["failures"] += 1
                    print(f"{field[0].__name__}.{field[1]}, seed {seed}: {error!r}", flush=True)
    print(f"{len(FIELDS)} fields, {seen.total()} trials:", dict(sorted(seen.items())))
    raise SystemExit(bool(seen["failures"]))


if __name__ == "__main__":
    main()
