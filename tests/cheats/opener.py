"""A real waiting room whose opener, Ann, can send each guest anything in place of the truth."""

import contextlib
from functools import partial

from msgspec.structs import replace

from p2pcats.app import requests
from p2pcats.app.lobby.seating import table_words
from p2pcats.app.packets import Attendance, Notice, Room, Scoped, Start, read_packet
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey, digest
from p2pcats.table.referee import Referee
from p2pcats.table.repair import Sync, status_of
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Terms, fingerprint
from p2pcats.table.wire import Malformed, pack
from p2pcats.text import look_alike_key
from tests.app.world import Hang


class Guest:
    """An honest laptop, with a note of what it showed and what it signed."""

    def __init__(self, world, name, **options):
        self.laptop = world.laptop(name).start(**options)
        #: Its latest waiting room, and by table, the one that it had last shown on sitting down.
        self.shown, self.signed = None, {}
        self.laptop.session._listeners.append(self._look)

    def _look(self):
        evening = self.laptop.client._evening
        if evening and evening.game and evening.game.here:
            self.signed.setdefault(evening.game.terms.id, self.shown)
        else:
            self.shown = self.laptop.room or self.shown

    @property
    def said(self):
        return self.laptop.said

    def answer(self, accept=True):
        self.laptop.send(requests.AcceptTerms(accept))


class DishonestOpener:
    """`lie(guest's name, packet)` returns the packets that arrive instead. A notice has no name.

    Whatever terms she sends, Ann signs them and then signs a second first message, so that
    somebody is blamed wherever a guest sits down.
    """

    def __init__(self, world, lie, game="trophy", first_release=False, **options):
        self.world, self.lie, self.first_release = world, lie, first_release
        [self.laptop] = world.room("Ann", game=game)
        self.key = SigningKey(self.laptop.home.identity("Ann"))
        self.offered = {}
        world.network.tamper = self._tamper
        self._transport = self.laptop.client._evening.context.presence.transport
        announce = self._transport.announce
        self._transport.announce = lambda notice: announce(notice and self._false_notice(notice))
        self.guests = self.bo, self.cy = [Guest(world, name, **options) for name in ("Bo", "Cy")]
        self.laptop.process.call(self.laptop.client.refresh)
        for guest in self.guests:
            joining = guest.laptop.begin(requests.JoinTable())
            # A false notice can keep it out.
            with contextlib.suppress(Hang, Problem):
                world.until(joining.done, limit=3)
                joining.result()
            joining.cancel()
        world.run(0.6)

    def start(self, seconds=4.5):
        with contextlib.suppress(Problem):
            self.laptop.send(requests.StartGame())
        self.world.run(seconds)
        return self

    def _false_notice(self, notice):
        return next((each for each in self.lie(None, notice) if isinstance(each, Notice)), notice)

    def _tamper(self, sender, receiver, data):
        if sender is not self.laptop:
            return [data]
        packet = read_packet(data)
        packet = packet.packet if isinstance(packet, Scoped) else packet
        if isinstance(packet, Sync) or (self.first_release and isinstance(packet, Attendance)):
            return []
        if self.first_release and isinstance(packet, Room):
            packet = packet.seating
        frames = [pack(each) for each in self.lie(receiver.name, packet)]
        for frame in frames if isinstance(packet, Start) else ():
            # Some lies leave no terms that can be read, or no seat for Ann.
            with contextlib.suppress(Malformed, Problem, AttributeError, ValueError):
                self._cheat(receiver, Terms(read_packet(frame).terms))
        return frames

    def _cheat(self, receiver, terms):
        self.offered[terms.id] = terms
        referee, seat = Referee(terms), [p.key for p in terms.players].index(self.key.public)
        for delay in (0.2, 0.7):
            message = Seat(seat, self.key, digest("secret", str(delay))).speak(referee)
            sync = Sync(status_of(referee, []), (message.signed.raw,), ())
            hear = partial(receiver.client.hear, self._transport.key, sync, 1)
            self.world.at(delay, partial(receiver.process.call, hear))

    def check(self):
        """The two promises. Return how many guests signed."""
        for guest in self.guests:
            for table, room in guest.signed.items():
                assert_as_shown(self.offered[table], room, guest.laptop.name)
            self._check_blame(guest)
        return sum(bool(guest.signed) for guest in self.guests)

    def _check_blame(self, guest):
        assert "cheated" not in guest.said
        for report in guest.laptop.client.reports:
            if report.outcome.verdict == "cheated":
                assert report.outcome.culprit_key == fingerprint(self.key.public)
                rooms = [each.shown for each in self.guests if each.shown]
                honest = [m.name for room in rooms for m in room.members if m.here]
                assert look_alike_key(report.outcome.accused) not in map(look_alike_key, honest)


def assert_as_shown(terms, room, name):
    count, keys = len(terms.players), [player.key for player in terms.players]
    assert (terms.game, terms.rules.spelled(count)) == (room.game, room.rules.spelled(count))
    assert tuple(terms.rules.changes(count)) == room.house_rules
    assert [(p.name, p.key) for p in terms.players] == [(m.name, m.id) for m in room.members]
    assert room.starter == (None if terms.starter is None else keys[terms.starter])
    assert room.words == table_words(terms.players)
    (mine,) = (member.name for member in room.members if member.here)
    assert look_alike_key(mine).split()[0] == look_alike_key(name)
    assert len({look_alike_key(player.name) for player in terms.players}) == count


def with_terms(start, change):
    """A start packet in which `change` has edited a dict of what `Terms.draw_up` takes."""
    terms = Terms(start.terms)
    fields = {"game": terms.game, "rules": terms.game.rules.read({}), "players": terms.players}
    return replace(start, terms=Terms.draw_up(**fields | change(list(terms.players))).raw)


def with_players(packet, change):
    """Any lobby packet, with `change` applied to the players in it, if it has them all."""
    if isinstance(packet, Start):
        return with_terms(packet, lambda players: {"players": change(players)})
    if isinstance(packet, Room):
        return replace(packet, seating=with_players(packet.seating, change))
    if hasattr(packet, "bots") and len(packet.players) == 3:
        return replace(packet, players=tuple(change(list(packet.players))))
    return packet


def renamed(*names):
    return lambda players: [replace(p, name=name) for p, name in zip(players, names, strict=True)]
