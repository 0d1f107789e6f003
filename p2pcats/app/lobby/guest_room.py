"""The waiting room, at a laptop that does not run it.

Packets and the time come in, and packets go out through `Presence`. What must stay true: `terms`
is set, with a seat for us, only to what `plan` showed, and a person has had time to see that.
"""

from dataclasses import dataclass

from p2pcats.app.context import TableContext
from p2pcats.app.lobby.agreement import differences, is_seated, with_rules_as_spelled
from p2pcats.app.lobby.plan import SETTLE, RoomPlan, changes
from p2pcats.app.packets import Address, Bye, Departure, Join, Packet, Room, Seating, Start
from p2pcats.app.presence import AWAY_AFTER, GONE_AFTER
from p2pcats.errors import Problem
from p2pcats.fair import digest
from p2pcats.games import GAMES
from p2pcats.net.link import CONNECT_PATIENCE
from p2pcats.table.terms import Terms
from p2pcats.text import clean, listed

GIVE_UP_AFTER = 90.0
#: Whoever is asked about a change has had this long to read it, if the answer is to count.
_READING = 1.0
_MAX_CHANGES = 6
_MUCH_MORE = "Much more has changed, so read the whole room again."


@dataclass(frozen=True)
class _Question:
    terms: Terms
    changes: tuple[str, ...]
    #: Set if it took the place of another question, which the answer may have been meant for.
    replaced_at: float


class GuestRoom:
    """`plan` is what was last known, if this laptop has been in the room before.

    If it has not, `game` is the one that the table was listed with.
    """

    def __init__(
        self, context: TableContext, host: bytes, opener: str, plan: RoomPlan | None, game: str = ""
    ) -> None:
        self.host = host
        self.plan = plan
        #: Whether our people are looking at the room. Until they are, no seat is asked for.
        self.ready = True
        #: Set once a game is to start, with us in it or watching.
        self.terms: Terms | None = None
        self.addresses: tuple[Address | None, ...] = ()
        #: Set once this laptop is to run the room.
        self.takes_over = False
        #: Set once this laptop can no longer be in the room.
        self.problem: Problem | None = None
        #: Whether the opener has sent `room`, and so is not the first release.
        self.lasting = False
        self._context = context
        self._presence = context.presence
        self._opener = opener
        self._heard = context.clock.now()
        self._passed_over: set[bytes] = set()
        self._listed_game = game
        self._changes: dict[str, float] = {}  # and when each was first on show
        self._question: _Question | None = None
        self._asked_at = -_READING - SETTLE
        self._sent: Join | None = None

    @property
    def opener(self) -> str:
        return self.plan.opener if self.plan else self._opener

    @property
    def changes(self) -> tuple[str, ...]:
        """What a person must accept before we sign."""
        return self._question.changes if self._question else ()

    @property
    def warning(self) -> str | None:
        if self._silence() > (AWAY_AFTER + 1 if self.plan else CONNECT_PATIENCE):
            return f"{self.opener}'s laptop does not answer."
        return None

    def hear(self, sender: bytes, packet: Packet) -> None:
        if isinstance(packet, Room | Seating) and self._would_follow(sender):
            self._follow(sender)
        if sender != self.host or self.terms:
            return
        try:
            match packet:
                case Room():
                    self.lasting = True
                    self._show(RoomPlan.from_room(packet))
                    self._link_up(packet)
                case Seating() if not self._presence.attendance(sender):
                    self._show(RoomPlan.from_seating(packet, sender, self._name_of(packet)))
                case Start() if self.ready:
                    self._offered(packet)
                case Bye(reason):
                    raise Problem(clean(reason) or "The opener closed the table.")
        except Problem as problem:
            self.problem = problem

    def update(self, resend: bool) -> None:
        players, now = self._context.players, self._context.clock.now()
        if not self.ready:
            self._changes = dict.fromkeys(self._changes, now)
        if self._question and self._question.terms.id in self._context.past_tables:
            self._question = None
        self._check_host()
        # The first release heeds only a laptop's first request, so that waits for every phone.
        if self.ready and players and (self.lasting or not players.phones_expected):
            join = Join(players.offers)
            if resend or join != self._sent:
                self._sent = join
                self._presence.send(self.host, join)

    def close(self) -> None:
        if not self._presence.attendance(self.host):
            self._presence.send(self.host, Bye(""))

    # The room.

    def _show(self, plan: RoomPlan) -> None:
        now = self._heard = self._context.clock.now()
        self._passed_over.clear()
        before = self.plan or plan.as_listed(GAMES.get(self._listed_game, plan.game))
        self._changes = {t: at for t, at in self._changes.items() if now - at < SETTLE}
        for text in changes(before, plan):
            self._changes.pop(text, None)
            self._changes[text if len(self._changes) < _MAX_CHANGES else _MUCH_MORE] = now
        self.plan = plan
        self._presence.set_seated([self.host, *(player.link for player in plan.players)])
        # A second copy on one machine has the first one's key, until it takes another name.
        players = self._context.players
        others = [player for player in plan.players if player.link != self._presence.key]
        for other in others:
            if (ours := players.with_key(other.key)) and not plan.state(other).player.away:
                if len(others) + len(players) > plan.seats:
                    raise Problem("That table has too few seats left.")
                players.rename(ours, [player.name for player in others])

    def _name_of(self, seating: Seating) -> str:
        plan = RoomPlan.from_seating(seating, self.host, self._opener)
        seats = zip(plan.names, plan.players, strict=True)
        return next((name for name, player in seats if player.link == self.host), self._opener)

    def _link_up(self, room: Room) -> None:
        """Be in touch with every laptop, so that the room can outlive this opener."""
        presence, listed_links = self._presence, dict(room.laptops)
        for link in presence:
            if link not in (*listed_links, self.host, *presence.ever_seated):
                presence.expel(link)
        for link, address in listed_links.items():
            if link in presence.seated:
                presence.dial(link, address)
            else:
                presence.admit(link)

    # Who runs it.

    def _silence(self) -> float:
        """Seconds since the opener showed the room. One that is in a game has no room to show."""
        attendance = self._presence.attendance(self.host)
        if attendance and attendance.playing and not attendance.leaving:
            self._heard = max(
                self._heard, self._context.clock.now() - self._presence.silence(self.host)
            )
        return self._context.clock.now() - self._heard

    def _host_is_gone(self, patience: float) -> bool:
        attendance = self._presence.attendance(self.host)
        # A script runs its own first room, and no later one.
        done = attendance and attendance.table and not (attendance.stays or attendance.playing)
        return bool(done) or self._presence.has_left(self.host) or self._silence() > patience

    def _would_follow(self, link: bytes) -> bool:
        if link == self.host or link not in self._presence.ever_seated:
            return False
        attendance = self._presence.attendance(self.host)
        return bool(attendance and attendance.host == link) or self._host_is_gone(AWAY_AFTER)

    def _follow(self, link: bytes) -> None:
        self.host, self.lasting = link, False
        self._heard = self._context.clock.now()
        self._question = self._sent = None

    def _check_host(self) -> None:
        presence = self._presence
        if self.terms or not self._host_is_gone(GONE_AFTER):
            return
        self._passed_over.add(self.host)
        # A room that the first release opened is not known well enough here to be carried on.
        known = self.plan and (self.lasting or self._context.past_tables)
        for player in self.plan.players if self.plan and known else ():
            if player.link not in self._passed_over and can_run_room(self._context, player.link):
                self.takes_over = player.link == presence.key
                self._follow(player.link)
                return
        if presence.has_left(self.host):
            self.problem = Problem("The opener closed the table.")
        elif self._silence() > GIVE_UP_AFTER:
            assert presence.transport
            advice = () if self._context.past_tables else presence.transport.endpoint.trouble()
            self.problem = Problem(" ".join([str(self.warning), *advice]))

    # Starting.

    def _offered(self, start: Start) -> None:
        context, table = self._context, digest("terms", start.terms)
        if table in context.past_tables or (self._question and self._question.terms.id == table):
            return
        try:
            terms = Terms(start.terms)
        except Problem as problem:
            self._refuse(table, [f"The terms cannot be played: {problem}."])
            return
        self.addresses = start.addresses
        if all(player.link != self._presence.key for player in terms.players):
            if context.players and context.options.script:
                raise Problem("The game was started without you.")
            self.terms = terms
            return
        now = context.clock.now()
        news = [text for text, when in self._changes.items() if now - when < SETTLE]
        if self.plan and not self.lasting:
            self.plan, more = with_rules_as_spelled(terms, self.plan)
            news += more
        if self._may_sign(terms):
            news = list(dict.fromkeys([*self.changes, *news]))
            if news and not context.options.script:
                replaced_at = now if self._question or now - self._asked_at < SETTLE else -_READING
                self._question = _Question(terms, tuple(news), replaced_at)
                self._asked_at = now
            else:
                for text in news:
                    context.note(text)
                self.terms = terms

    def answer(self, accept: bool) -> None:
        question = self._question
        if question is None:
            return
        if accept and self._context.clock.now() - question.replaced_at < _READING:
            raise Problem("The terms changed again just now. Read them once more.")
        self._question = None
        if not accept:
            self._refuse(question.terms.id, ["A late change was not accepted.", *question.changes])
        elif self._may_sign(question.terms):
            self.terms = question.terms

    def _may_sign(self, terms: Terms) -> bool:
        # Only those that the room showed as seated, unless it showed nobody from here.
        offers = self._context.players.offers
        shown = self.plan.players if self.plan else ()
        seated = [offer for offer in offers if any(is_seated(offer, p) for p in shown)] or offers
        found = differences(terms, self.plan, seated)
        if not offers:
            found.append("This laptop asked for no seat.")
        if found:
            self._refuse(terms.id, ["The terms are not what the waiting room showed.", *found])
        return not found

    def _refuse(self, table: bytes, reasons: list[str]) -> None:
        context, reason = self._context, " ".join(reasons)
        context.past_tables.append(table)
        context.departures.append(Departure(table, "cancelled", (), clean(reason)))
        context.players.renew()
        names = listed([player.offer.name for player in context.players]) or "This laptop"
        text = f"{names} did not sit down. {reason}"
        # The first release cannot call a start off, so there is no room left to wait in.
        if self.lasting:
            context.note(text)
        else:
            self.problem = Problem(text)


def can_run_room(context: TableContext, link: bytes) -> bool:
    presence = context.presence
    if link == presence.key:
        return bool(context.players) and not context.options.script
    attendance = presence.attendance(link)
    return bool(attendance and attendance.stays and attendance.players and presence.is_here(link))
