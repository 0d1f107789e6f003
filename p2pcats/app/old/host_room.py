"""The waiting room of whoever opened the table. Once play starts, the opener is like anyone."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from p2pcats.app.old.bots import check_bots
from p2pcats.app.old.room import Room
from p2pcats.app.old.seating import PendingSeat
from p2pcats.app.options import Options
from p2pcats.app.packets import Bye, Greeting, Join, Notice, Packet, Seating
from p2pcats.errors import Problem
from p2pcats.fair import BadProof, check_signing_key
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.table.terms import Player, Terms, unused_name

if TYPE_CHECKING:
    from p2pcats.app.old.transport import Transport

MAX_GUESTS = 12
#: A guest that has not asked for its seats for this long loses them, until it asks again.
GUEST_LIFE = 6.0


class HostRoom(Room):
    """With no line, it is a room that nobody else can enter."""

    def __init__(
        self, options: Options, line: "Transport | None", game: Game, rules: Rules, seats: int
    ) -> None:
        super().__init__(options, line)
        game.check(seats, rules)
        self._game = game
        self._rules = rules
        self._seats = seats
        self._players: list[Player] = []
        self._starter: bytes | None = None
        self._guests: dict[bytes, float] = {}  # and when each last asked for its seats
        self._removed: deque[bytes] = deque(maxlen=64)
        self._order: Sequence[bytes] = ()
        self._when_full = False
        #: Invited guests who have opened a room of their own.
        self.rivals: set[bytes] = set()
        for name in options.names:
            self.add_person(name)
        self._opener = self._players[0].name

    def open(
        self, *, start_when_full: bool, guests: Iterable[bytes] = (), order: Sequence[bytes] = ()
    ) -> None:
        """Let others in. For a rematch, `guests` are invited, and keys sit in their old `order`."""
        self._when_full = start_when_full
        self._guests = dict.fromkeys(guests, time.monotonic())
        self._order = order
        self._open()
        self._seat([])

    @property
    def awaits_start(self) -> bool:
        """Whether nothing will happen until the opener calls `start`."""
        return not (self._when_full or self._started.done())

    # What the opener does.

    def add_person(self, name: str) -> None:
        """Seat one more person at this laptop."""
        self._add(name, None)

    async def add_bots(self, bots: Sequence[str]) -> None:
        self._check_room(len(bots))
        names = await check_bots(self.options, self._game.name, self._seats, list(bots))
        self._check_room(len(bots))
        for name, bot in zip(names, bots, strict=True):
            self._add(name, bot)

    def remove(self, member: bytes) -> None:
        """Take out someone here, or everyone from another laptop."""
        for player in [player for player in self._players if player.key == member]:
            if player.link != self._key:
                self._removed.append(player.link)
                self._dismiss(player.link, "The opener removed you from the table.")
            elif player.key == self._chairs[0].player.key:
                raise Problem("The opener cannot be removed. Leave the room to close the table.")
            else:
                self._chairs = [chair for chair in self._chairs if chair.player.key != member]
                self._players.remove(player)
        self._changed()

    def move(self, member: bytes, seat: int) -> None:
        for player in [player for player in self._players if player.key == member]:
            self._players.remove(player)
            self._players.insert(max(seat, 0), player)
        self._changed()

    def choose_starter(self, member: bytes | None) -> None:
        """Name who starts, or with None draw lots."""
        self._starter = member
        self._changed()

    async def start(self) -> None:
        """Start with whoever is seated, or raise a `Problem` that says why not."""
        count = len(self._players)
        self._game.check(count, self._rules)
        if count != self._seats:
            stand_ins = [self.options.stand_in] if self.options.stand_in else []
            bots = [chair.bot for chair in self._chairs if chair.bot] + stand_ins
            await check_bots(self.options, self._game.name, count, bots)
            if count != len(self._players):
                raise Problem("Somebody came or went just then. Start again when you are ready.")
        self._start()

    # Guests.

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        if key in self._guests:
            return True
        if key in self._removed:
            return "The opener removed you from the table."
        if greeting.wish == "watch":
            return None
        if len(self._players) >= self._seats:
            return "That table is full."
        if len(self._guests) >= MAX_GUESTS:
            self._dismiss(min(self._guests, key=self._idleness), "The waiting room is full.")
        self._guests[key] = time.monotonic()
        return True

    def hear(self, sender: bytes, packet: Packet, size: int) -> None:
        if sender not in self._guests:
            return
        if isinstance(packet, Bye):
            self._dismiss(sender, "")
            self._changed()
        elif isinstance(packet, Seating):
            self.rivals.add(sender)
        elif isinstance(packet, Join):
            self._guests[sender] = time.monotonic()
            self._join(sender, packet.players)

    def _join(self, sender: bytes, players: Sequence[Player]) -> None:
        if any(player.link == sender for player in self._players):
            return
        if len(self._players) + len(players) > self._seats:
            self._dismiss(sender, "That table has too few seats left.")
            return
        try:
            for player in players:
                check_signing_key(player.key)
        except BadProof:
            self._dismiss(sender, "Your key is not a real key.")
            return
        keys = [player.key for player in (*self._players, *players)]
        if len(set(keys)) == len(keys) and all(player.link == sender for player in players):
            self._seat(players)
        elif self.line:
            # It sees that its key is taken, and comes back under another name.
            self.line.send(sender, self._seating())

    def _idleness(self, guest: bytes) -> tuple[bool, float]:
        return any(player.link == guest for player in self._players), self._guests[guest]

    def _dismiss(self, guest: bytes, reason: str) -> None:
        assert self.line
        self._guests.pop(guest, None)
        self._players = [player for player in self._players if player.link != guest]
        self.line.send(guest, Bye(reason))
        self.line.endpoint.expel(guest)

    def _every_second(self) -> None:
        oldest = time.monotonic() - GUEST_LIFE
        self._players = [p for p in self._players if self._guests.get(p.link, oldest) >= oldest]
        self._changed()

    def _farewell(self) -> None:
        for guest in list(self._guests):
            self._dismiss(guest, "The opener closed the table.")

    # Seats.

    def _check_room(self, more: int) -> None:
        if self._started.done():
            raise Problem("The game has already started.")
        if len(self._players) + more > self._seats:
            wanted = len(self._players) + more
            raise Problem(f"This table has {self._seats} seats, and that makes {wanted} players.")

    def _add(self, name: str, bot: str | None) -> None:
        self._check_room(1)
        taken = [player.name for player in self._players]
        self._chairs.append(PendingSeat.take(self.options.home, name, taken, self._key, bot))
        self._seat([self._chairs[-1].player])

    def _seat(self, players: Iterable[Player]) -> None:
        for player in players:
            name = unused_name(player.name, [other.name for other in self._players])
            self._players.append(replace(player, name=name))
        if self._order:
            rank = {key: seat for seat, key in enumerate(self._order)}
            self._players.sort(key=lambda player: rank.get(player.key, len(rank)))
        self._changed()
        if self._when_full and len(self._players) == self._seats:
            self._start()

    def _seating(self) -> Seating:
        bots = tuple(chair.player.key for chair in self._chairs if chair.bot)
        seated = any(player.key == self._starter for player in self._players)
        rules = self._rules.spelled(self._seats)
        starter = self._starter if seated else None
        return Seating(self._game.name, rules, self._seats, tuple(self._players), bots, starter)

    def _changed(self) -> None:
        seating = self._seating()
        self._show(seating)
        if self.line and self.line.listener is self:
            names = tuple(player.name for player in self._players)
            self.line.announce(
                Notice(self._game.name, names, self._opener, self._seats, bool(self.code), None)
            )
            for guest in self._guests:
                self.line.send(guest, seating)

    def _start(self) -> None:
        if self._started.done():
            return
        keys = [player.key for player in self._players]
        starter = keys.index(self._starter) if self._starter in keys else None
        terms = Terms.draw_up(self._game, self._rules, self._players, starter)
        links = [player.link for player in self._players]
        for guest in set(self._guests) - set(links):
            self._dismiss(guest, "The game was started without you.")
        addresses = map(self.line.endpoint.address, links) if self.line else ()
        self._sit(terms, self._opener, dict(enumerate(addresses)))
