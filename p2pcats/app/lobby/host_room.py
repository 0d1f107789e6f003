"""The waiting room, at the laptop that runs it. Once play starts, that laptop is like any other.

Packets and the time come in, and packets go out through `Presence`.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from p2pcats.app import requests
from p2pcats.app.context import TableContext
from p2pcats.app.lobby.plan import SETTLE, RoomPlan, changes, most_seats
from p2pcats.app.packets import (
    Attendance,
    Bye,
    Greeting,
    Join,
    Notice,
    Packet,
    Room,
    Seating,
    SeatState,
)
from p2pcats.app.presence import AWAY_AFTER, GONE_AFTER
from p2pcats.errors import Problem
from p2pcats.fair import BadProof, check_signing_key
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.table.terms import Player, Terms, unused_name
from p2pcats.text import MAX_NAME, clean, listed, look_alike_key

#: Someone who has played here keeps their seat through this much silence.
SEAT_KEPT = 300.0
REMOVED = "The opener removed you from the table."


class HostRoom:
    """Those already in `plan` keep their seats, and are ready once they ask for them again."""

    def __init__(self, context: TableContext, plan: RoomPlan, removed: deque[bytes]) -> None:
        self.plan = replace(plan, starting=False)
        self.start_when_full = False
        #: Whether a game has been played here, so that an absent player's seat is worth keeping.
        self.keeps_seats = False
        #: Set once a game is to start.
        self.terms: Terms | None = None
        #: Set once another laptop's room is to stand instead: its link.
        self.rival: bytes | None = None
        self._context = context
        self._presence = context.presence
        self._removed = removed
        self._order = [player.key for player in plan.players]
        self._ready = {self._presence.key}
        #: Let in at the door, and not yet told of the room: when each first named its keys.
        self._newcomers: dict[bytes, float | None] = {}
        self._changed_at = -SETTLE - 1
        self._sent: Room | None = None

    # What the opener does.

    def handle(self, request: requests.OpenerRequest, key: bytes | None) -> None:
        """`key` is the signing key of the request's member."""
        plan = self.plan
        match request:
            case requests.StartGame():
                self._check_start()
                self.plan = replace(plan, starting=True)
            case requests.MovePlayer(_, seat):
                players = [player for player in plan.players if player.key != key]
                players[max(seat, 0) : max(seat, 0)] = [p for p in plan.players if p.key == key]
                self._change(replace(plan, players=tuple(players)))
            case requests.SetStarter():
                self._change(replace(plan, starter=key))
            case requests.SetRules(rules):
                self.set_game(plan.game, rules)
            case requests.SetHints(allowed):
                self._change(replace(plan, hints=allowed))

    def set_game(self, game: Game, rules: Rules) -> None:
        plan = self.plan
        game.check(max(len(plan.players), game.players[0]), rules)
        seats = most_seats(game, rules)
        if plan.seats < most_seats(plan.game, plan.rules):
            seats = min(seats, plan.seats)
        self._change(replace(plan, game=game, rules=rules, seats=seats, starting=False))

    def remove_laptop(self, link: bytes) -> None:
        """One that is merely not ready loses its seats, but may ask for them again."""
        if link in self._ready and self._presence.is_here(link):
            self._removed.append(link)
            self._dismiss(link, REMOVED)
        self._seat(link, ())

    def call_off(self) -> None:
        self.plan = replace(self.plan, starting=False)

    @property
    def free_seats(self) -> int:
        return self.plan.seats - len(self.plan.players) - self._context.players.phones_expected

    # Guests.

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        if key in self._presence:
            return True
        if key in self._removed:
            return REMOVED
        if greeting.wish == "watch":
            return None
        # Somebody whose window was closed may be back before their old seat has been given up.
        theirs = (p for p in self.plan.players if p.link != self._presence.key)
        returning = look_alike_key(greeting.name) in {look_alike_key(p.name) for p in theirs}
        if self.free_seats <= 0 and not returning:
            return "That table is full."
        self._presence.admit(key)
        self._newcomers = {k: t for k, t in self._newcomers.items() if k in self._presence}
        self._newcomers[key] = None
        return True

    def hear(self, sender: bytes, packet: Packet) -> None:
        match packet:
            case Bye():
                self._seat(sender, ())
                self._presence.expel(sender)
            case Join(players) if not self._presence.has_left(sender):
                self._join(sender, players)
            case Attendance():
                keys = [state.key for state in packet.players]
                self._settle_claims(sender, keys)
                seated = [p for p in self.plan.players if p.link == sender]
                if any(player.key not in keys for player in seated):
                    self._seat(sender, [player for player in seated if player.key in keys])
            case Room() if sender not in self._newcomers and self._loses_to(sender, packet):
                known = {link for link, _ in packet.laptops}
                for link in self._presence:
                    if link != sender and link not in known:
                        self._dismiss(link, "The table has moved to another laptop. Join it again.")
                self.rival = sender
            case Seating() if (
                sender in self._presence.ever_seated and not self._presence.attendance(sender)
            ):
                # The first release has offered a rematch, and will not give way.
                self.rival = sender

    def _loses_to(self, link: bytes, room: Room) -> bool:
        """Of two rooms, the fuller stands, then the older, and then that of the lower link."""
        guests, key = self._guests(), self._presence.key
        # One that has just woken still counts the guests that it had.
        theirs = set(room.guests).difference(guests, [key])
        ours = -len(set(guests) - {link}), self.plan.handovers, key
        return (-len(theirs), room.handovers, link) < ours and link in self._presence.ever_seated

    def _guests(self) -> tuple[bytes, ...]:
        presence = self._presence
        here = ((link, presence.attendance(link)) for link in presence if presence.is_here(link))
        return tuple(link for link, guest in here if guest and guest.host == presence.key)

    def _join(self, sender: bytes, players: Sequence[Player]) -> None:
        keys = [player.key for player in players]
        if len(set(keys)) < len(keys) or any(player.link != sender for player in players):
            return
        try:
            for key in set(keys) - {player.key for player in self.plan.players}:
                check_signing_key(key)
        except BadProof:
            self._dismiss(sender, "Your key is not a real key.")
            return
        if not self._settle_claims(sender, keys):
            return
        seated = [player for player in self.plan.players if player.link == sender]
        if len(players) - len(seated) > self.free_seats:
            attendance = self._presence.attendance(sender)
            if not seated and not (attendance and attendance.stays):
                self._dismiss(sender, "That table has too few seats left.")
            players = [player for player in players if player.key in {p.key for p in seated}]
        if players and sender not in self._ready:
            self._ready.add(sender)
            # It has only now come to see the room.
            if seated or changes(self.plan.as_listed(self.plan.game), self.plan):
                self._changed_at = self._context.clock.now()
        self._seat(sender, players)

    def _settle_claims(self, sender: bytes, keys: Sequence[bytes]) -> bool:
        """Say whether these keys are free, or can be taken from a laptop that has died.

        If their holder is heard after the claim, it is a second copy on one machine. The claimant
        is then shown the room, sees that its key is taken, and comes back under another name.
        """
        presence, now = self._presence, self._context.clock.now()
        holders = {p.link for p in self.plan.players if p.key in keys and p.link != sender}
        alive = [link for link in holders if presence.is_here(link)]
        if sender in self._newcomers:
            if (claimed := self._newcomers[sender]) is None:
                claimed = self._newcomers[sender] = now
            if all(presence.silence(link) <= now - claimed for link in alive):
                del self._newcomers[sender]
                self._sent = None
        if not alive:
            for link in holders:
                self._seat(link, ())
        return not alive

    def _dismiss(self, link: bytes, reason: str) -> None:
        self._seat(link, ())
        self._presence.send(link, Bye(reason))
        self._presence.expel(link)

    def close(self) -> None:
        """Send away those who cannot carry the room on."""
        for link in self._presence:
            if not self._presence.attendance(link):
                self._presence.send(link, Bye("The opener closed the table."))

    # Seats.

    def _seat(self, link: bytes, offers: Sequence[Player]) -> None:
        """Give a laptop exactly these seats. A player who had one keeps its place and name."""
        offered = {offer.key: offer for offer in offers}
        players = [
            p if p.link != link else structs.replace(offered.pop(p.key), name=p.name)
            for p in self.plan.players
            if p.link != link or p.key in offered
        ]
        for offer in offered.values():
            name = unused_name(offer.name, [player.name for player in players])
            later = self._order[self._order.index(offer.key) :] if offer.key in self._order else ()
            seat = next((n for n, p in enumerate(players) if p.key in later), len(players))
            players.insert(seat, structs.replace(offer, name=name))
        if tuple(players) != self.plan.players:
            self._change(replace(self.plan, players=tuple(players)))

    def _change(self, plan: RoomPlan) -> None:
        if plan.starting_seat is None:
            plan = replace(plan, starter=None)
        if changes(self.plan, plan):
            self._changed_at = self._context.clock.now()
        self.plan = plan
        self._presence.set_seated(player.link for player in plan.players)

    def update(self, resend: bool) -> None:
        """Take in who has come and gone, tell the guests what changed, and start if it is time."""
        presence = self._presence
        self._seat(presence.key, self._context.players.offers)
        for player in self.plan.players:
            patience = SEAT_KEPT if self.keeps_seats and player.key in self._order else GONE_AFTER
            if not presence.is_here(player.link, patience):
                self._seat(player.link, ())
        presence.set_seated(player.link for player in self.plan.players)
        seated = presence.seated
        unseated = (link for link in presence if link not in seated and presence.is_here(link))
        watching = [
            clean(attendance.name, MAX_NAME) or "Cat"
            for attendance in map(presence.attendance, unseated)
            if attendance and not (attendance.players and self.free_seats > 0)
        ]
        states = tuple(map(self._state, self.plan.players))
        self.plan = replace(self.plan, states=states, spectators=tuple(watching))
        if self.plan.starting:
            try:
                self._check_start()
            except Problem as problem:
                self.call_off()
                self._context.note(f"The game did not start. {problem}")
        self.tell_guests(resend)
        full = self.start_when_full and len(self.plan.players) == self.plan.seats
        if (self.plan.starting or full) and self._may_start():
            self._start()

    def _state(self, player: Player) -> SeatState:
        presence, link = self._presence, player.link
        states = self._context.player_states(link)
        state = states.get(player.key, self.plan.state(player).player)
        away = (state.away and bool(states)) or not presence.is_here(link)
        first_release = presence.is_first_release(link)
        return SeatState(structs.replace(state, away=away), link in self._ready, first_release)

    def tell_guests(self, resend: bool) -> None:
        presence, plan = self._presence, self.plan
        if presence.transport is None:
            return
        room = Room(
            plan.seating(),
            plan.id,
            plan.opener,
            plan.handovers,
            self._guests(),
            plan.rules.written(),
            plan.hints,
            plan.starting,
            plan.states,
            tuple((link, presence.address(link)) for link in presence),
            plan.spectators,
        )
        if resend or room != self._sent:
            self._sent = room
            for link in presence:
                if link not in self._newcomers:
                    presence.send(link, room if presence.attendance(link) else room.seating)

    def notice(self, private: bool) -> Notice:
        plan = self.plan
        names = plan.names or (plan.opener,)
        return Notice(plan.game.name, names, plan.opener, plan.seats, private, None)

    # Starting.

    def _check_start(self) -> None:
        plan = self.plan
        plan.game.check(len(plan.players), plan.rules)
        if not self._context.players:
            raise Problem("Nobody at this laptop has a seat yet.")
        seats = zip(plan.names, plan.players, strict=True)
        if away := [name for name, player in seats if not self._presence.is_here(player.link)]:
            raise Problem(f"Nothing is heard from {listed(away)}. Wait, or remove their seat.")

    def _may_start(self) -> bool:
        presence = self._presence
        links = {player.link for player in self.plan.players}
        guests = [presence.attendance(link) for link in links - {presence.key}]
        settled = self._context.clock.now() - self._changed_at > SETTLE + 1
        return (
            links <= self._ready
            and all(presence.is_here(link, AWAY_AFTER) for link in links)
            and (settled or not any(guest and guest.stays for guest in guests))
        )

    def _start(self) -> None:
        plan = self.plan
        self.terms = Terms.draw_up(plan.game, plan.rules, plan.players, plan.starting_seat)
        for link in self._presence:
            if link not in self._presence.seated and not self._presence.attendance(link):
                self._dismiss(link, "The game was started without you.")
