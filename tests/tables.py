"""Whole tables without sockets: nodes joined through real bytes."""

import random

from p2pcats.fair import SigningKey
from p2pcats.games import GAMES
from p2pcats.table.node import Node
from p2pcats.table.repair import Peer, Sync
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Player, Terms
from p2pcats.table.wire import pack, unpack

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed")
TABLES = [(name, players) for name, game in GAMES.items() for players in game.players]
# Short games: one round, or cards that show many balls.
SHORT = {"trophy": {"rounds": 1, "turn_limit": 12}, "happy": {"balls": {"1-40": 12}}}


def make_seats(
    game, players, seed=0, rules=None, starter=None, names=NAMES, kinds=None, laptops=range(5)
):
    """Return terms and their seats.

    `kinds` maps a seat's number to a subclass of Seat, and `laptops` maps it to its node's number.
    """
    rng = random.Random(seed)
    keys = [SigningKey(rng.randbytes(32)) for _ in range(players)]
    people = [
        Player(names[n], key.public, rng.randbytes(32), link(laptops[n]))
        for n, key in enumerate(keys)
    ]
    house = GAMES[game].rules.read(SHORT[game] if rules is None else rules)
    terms = Terms.draw_up(GAMES[game], house, people, starter)
    kinds = kinds or {}
    return terms, [kinds.get(n, Seat)(n, key, rng.randbytes(32)) for n, key in enumerate(keys)]


def link(number):
    return bytes([number]) * 32


class Table:
    """One node for each group of seats, all linked, playing random moves."""

    def __init__(self, terms, groups, seed=0, choose=None):
        self.terms = terms
        self.rng = random.Random(seed)
        self.choose = choose or (lambda view: self.rng.choice(view.legal_moves))
        self.disks = [[] for _ in groups]
        self.nodes = [
            Node(terms, seats, disk.extend) for seats, disk in zip(groups, self.disks, strict=True)
        ]
        #: Nodes that do nothing, and (from, to) pairs between which nothing arrives.
        self.absent = set()
        self.cut = set()
        for number, node in enumerate(self.nodes):
            node.peers = {link(n): Peer() for n in range(len(groups)) if n != number}

    @classmethod
    def apart(cls, game, players, seed=0, choose=None, **terms):
        """Every seat on its own node."""
        terms, seats = make_seats(game, players, seed, **terms)
        return cls(terms, [[seat] for seat in seats], seed, choose)

    @classmethod
    def together(cls, game, players, seed=0, choose=None, **terms):
        """Every seat on one node, which is quicker: each proof is checked once."""
        terms, seats = make_seats(game, players, seed, **terms)
        return cls(terms, [seats], seed, choose)

    @property
    def referee(self):
        return self.nodes[0].referee

    def run(self, until=lambda: False):
        """Play until nothing more can happen, or `until()` holds."""
        idle = 0
        while idle < 2 and not until():
            idle = 0 if self._turn(until) else idle + 1
            if idle == 1:
                for node in self.nodes:
                    node.tick()
                while self.exchange() and not until():
                    idle = 0
        return self

    def exchange(self):
        """Deliver what each node has to send. Return whether any node learnt something."""
        before = self._knowledge()
        for sender, node in enumerate(self.nodes):
            for name, sync in node.flush() if sender not in self.absent else []:
                if name[0] not in self.absent and (sender, name[0]) not in self.cut:
                    self.nodes[name[0]].receive(link(sender), unpack(pack(sync), Sync))
        return self._knowledge() != before

    def _knowledge(self):
        return [[peer.status for peer in node.peers.values()] for node in self.nodes]

    def _turn(self, until):
        busy = False
        for number, node in enumerate(self.nodes):
            if number in self.absent or until():
                continue
            if node.advance():
                busy = True
            elif choosing := node.choosing():
                node.choose(choosing[0].number, self.choose(choosing[0].view(node.referee)))
                busy = True
        return until() or self.exchange() or busy
