"""protocol/log.md and protocol/record.md."""

import hashlib
from collections import namedtuple

from .encoding import binary, count, decode, digest, fields, list_of, mapping, optional, text
from .happy import Happy
from .primitives import H, Invalid, fingerprint, holds, points, require
from .steps import Dealer
from .trophy import Trophy, Withheld

GAMES = {"trophy": Trophy, "happy": Happy}
PLAYER = fields(text, digest, digest, digest)

Drop = namedtuple("Drop", "leavers steps head commitment")


class Message:
    def __init__(self, raw):
        require(len(raw) <= 16_384)
        self.signature, self.payload = raw[:64], raw[64:]
        self.table, self.epoch, self.step, self.seat, self.parent, self.kind, self.body = decode(
            self.payload, digest, count, count, count, digest, text, binary
        )
        self.id = H("payload", self.payload)
        self.is_drop = self.kind == "drop"
        self.place = self.epoch, self.step, self.seat, self.parent, self.is_drop

    def drop(self):
        return Drop(*decode(self.body, list_of(count), count, digest, digest))


class Referee:
    def __init__(self, terms):
        require(len(terms) <= 4096)
        protocol, self.name, rules, starter, players = decode(
            terms, count, text, mapping, optional(count), list_of(PLAYER)
        )
        self.names, self.keys = [p[0] for p in players], [p[1] for p in players]
        require(protocol == 1 and self.name in GAMES and starter in (None, *range(len(players))))
        require(all(1 <= len(name) <= 20 for name in self.names))
        require(len(set(self.names)) == len(set(self.keys)) == len(players))
        points(b"".join(self.keys), len(players))

        self.terms, self.heads = terms, [H("terms", terms)]
        self.dealer = Dealer(self.heads[0], len(players))
        self.game = GAMES[self.name](self.dealer, rules, starter)
        self.steps, self.start, self.held = [], 0, {}
        self.accepted, self.drops = {}, {}
        self.finished, self.culprit = False, None
        self.run(self.dealer.step_0(), self.game.program())

    def run(self, *parts):
        def script():
            for part in parts:
                yield from part
            yield from self.dealer.result(self.scores())

        self.script = script()
        self.kind, self.speakers, self.check = next(self.script)

    def scores(self):
        seats = range(len(self.keys))
        return [self.game.score(seat) if seat in self.dealer.seats else None for seat in seats]

    def ignores(self, m):
        """Rules 1 to 6. `verify` has checked the table and the signature."""
        n = len(self.steps)
        if self.finished or self.culprit is not None or m.seat not in self.dealer.seats:
            return True
        if m.step > n or m.parent != self.heads[m.step]:
            return True
        if m.epoch != (self.dealer.epoch if m.step == n else self.steps[m.step][0].epoch):
            return True
        if m.step < n and self.steps[m.step][0].is_drop and not m.is_drop:
            return True
        return m.place in self.held and self.held[m.place].id == m.id

    def receive(self, m):
        try:
            require(m.place not in self.held)
            if m.is_drop:
                self.check_drop(m)
                self.drops[m.seat] = m
            else:
                require(m.step == len(self.steps) and m.seat in self.speakers)
                require(m.seat not in self.drops or m.step <= self.drops[m.seat].drop().steps)
                require(m.kind == self.kind)
                context = H("context", m.table, m.epoch, m.step, m.seat)
                self.accepted[m.seat] = m, self.check(m.seat, context, m.body)
        except Invalid:
            self.culprit = m.seat
            return
        self.held[m.place] = m
        if len(self.accepted) == len(self.speakers):
            self.complete_step()
        if not self.finished and self.culprit is None:
            self.drop_if_due()

    def complete_step(self):
        learnt = {seat: value for seat, (_, value) in self.accepted.items()}
        self.extend([m for m, _ in self.accepted.values()])
        if not self.finished:
            try:
                self.kind, self.speakers, self.check = self.script.send(learnt)
            except Withheld as withheld:
                (self.culprit,) = withheld.args

    def extend(self, messages):
        self.steps.append(sorted(messages, key=lambda m: m.seat))
        self.heads.append(H("step", self.heads[-1], *(m.id for m in self.steps[-1])))
        self.accepted, self.finished = {}, self.kind == "result"

    def check_drop(self, m):
        drop, seats = m.drop(), self.dealer.seats
        require(m.step == self.start and drop.steps >= max(self.start, 1))
        require(drop.leavers == sorted(set(drop.leavers) & set(seats) - {m.seat}))
        require(0 < len(drop.leavers) < len(seats) / 2)
        own = [each for each in self.held.values() if each.seat == m.seat and not each.is_drop]
        require(all(drop.steps >= each.step for each in own))

    def drop_if_due(self):
        drops = {seat: m.drop() for seat, m in self.drops.items()}
        for leavers in [drop.leavers for drop in drops.values()]:
            stayers = [seat for seat in self.dealer.seats if seat not in leavers]
            if all(
                (drop := drops.get(seat))
                and drop.leavers == leavers
                and drop.steps <= len(self.steps)
                and drop.head == self.heads[drop.steps]
                for seat in stayers
            ):
                self.take_effect(leavers, [self.drops[seat] for seat in stayers])
                return

    def take_effect(self, leavers, messages):
        kept = self.steps[: max(m.drop().steps for m in messages)]
        self.__init__(self.terms)
        for step in kept:
            for m in step:
                self.receive(m)
        self.extend(messages)
        self.held.update({m.place: m for m in messages})
        if not self.finished:
            dealer, self.start = self.dealer, len(self.steps)
            dealer.epoch, dealer.draws = dealer.epoch + 1, 0
            dealer.seats = [m.seat for m in messages]
            dealer.commitments = {m.seat: m.drop().commitment for m in messages}
            self.run(self.game.after_a_drop(leavers))


def verify(record):
    """The fields of `p2pcats verify --json`, without the reason."""
    try:
        referee = _read(record)
    except Invalid:
        return {"verdict": "damaged"}
    names, scores, cheated = referee.names, referee.scores(), referee.culprit is not None
    best = referee.game.best(score for score in scores if score is not None)
    won = referee.kind == "result" and not cheated
    return {
        "game": referee.name,
        "players": names,
        "scores": scores,
        "winners": [name for seat, name in enumerate(names) if won and scores[seat] == best],
        "dropped": [name for seat, name in enumerate(names) if scores[seat] is None],
        "digest": referee.heads[-2 if referee.finished else -1].hex(),
        "verdict": "cheated" if cheated else "fair" if referee.finished else "unfinished",
    } | (_accusation(referee, referee.culprit) if cheated else {})


def _accusation(referee, seat):
    key = fingerprint(referee.keys[seat])
    return {"culprit": referee.names[seat], "culprit_seat": seat, "culprit_key": key}


def _read(record):
    content = record[:-32]
    require(len(record) <= 64 * 2**20 and content.startswith(b"p2pcats record\n"))
    require(len(content) >= 17 and hashlib.sha256(content).digest() == record[-32:])
    if (version := int.from_bytes(content[15:17], "big")) > 1:
        raise NotImplementedError(f"format {version}")
    require(version == 1)
    entries, at = [], 17
    while at < len(content):
        size = int.from_bytes(content[at : at + 4], "big")
        entries.append(content[at + 4 : at + 4 + size])
        at += 4 + size
    require(entries and at == len(content))

    referee, messages = Referee(entries[0]), [Message(raw) for raw in entries[1:]]
    for m in messages:
        require(m.table == referee.heads[0] and m.seat < len(referee.keys))
        require(holds(referee.keys[m.seat], "message", m.payload, m.signature))
    for m in messages:
        require(not referee.ignores(m))
        referee.receive(m)
    return referee
