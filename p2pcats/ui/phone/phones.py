"""This laptop's phones, as its own screens see them: whom to invite, and who has a seat.

The server starts when a person asks, when seats are kept for phones, or when a resumed game has
phones. It stops when the laptop leaves the table.
"""

import asyncio
import contextlib
import importlib
import secrets
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from p2pcats import app
from p2pcats.app import Client, Person, Session, requests
from p2pcats.errors import Problem
from p2pcats.text import MAX_NAME, clean
from p2pcats.ui.phone.invitations import Invitation, Invitations, NotInvited
from p2pcats.ui.phone.listener import PORTS
from p2pcats.ui.phone.messages import CloseCode
from p2pcats.ui.phone.tokens import StoredToken

if TYPE_CHECKING:
    from p2pcats.ui.phone.seat import PhoneSeat
    from p2pcats.ui.phone.server import PhoneServer

TRUST = (
    "Playing by phone means trusting the laptop, which holds your cards, and everyone on this "
    "Wi-Fi, as the connection is not encrypted."
)
#: How long to wait for a first phone before saying why there may be none.
ADVICE_AFTER = 30.0


class Phones:
    """`session` is the keyboard's. `on_change` is called for changes that no snapshot shows."""

    def __init__(self, client: Client, session: Session, on_change: Callable[[], None]) -> None:
        self.invitations = Invitations()
        #: Why phones that should have been served were not.
        self.trouble: str | None = None
        self._on_change = on_change
        self._client = client
        self._session = session
        self._server: PhoneServer | None = None
        self._seats: dict[bytes, PhoneSeat] = {}
        #: For a phone that was out of touch at the time: each token that was revoked, and why.
        self._revoked: dict[StoredToken, str] = {}
        self._switching = asyncio.Lock()
        self._changed = asyncio.Event()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        follower = asyncio.create_task(self._follow())
        try:
            with self._session.listening(self._changed.set):
                yield
        finally:
            follower.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await follower
            await self._close()

    # For the laptop's screens.

    @property
    def people(self) -> list[Person]:
        return [person for person in self._session.snapshot.people if person.token is not None]

    @property
    def port(self) -> int | None:
        return self._server.listener.port if self._server else None

    def addresses(self) -> list[str]:
        """Each HOST:PORT at which a phone may reach us, the likeliest first."""
        only = self._client.options.interface
        outward = [each.ip for each in app.list_interfaces(only) if not each.loopback]
        return [f"{ip}:{self.port}" for ip in outward or [only or "127.0.0.1"]]

    def is_connected(self, person: Person) -> bool:
        return person.id in self._seats and self._seats[person.id].connected

    def advice(self) -> list[str]:
        """Why no phone has come, or nothing if one has got through."""
        if self._server is None or self._server.listener.reached:
            return []
        if self.addresses()[0].startswith("127."):
            if self._client.options.interface:
                return [f"--interface {self._client.options.interface} keeps phones out."]
            return ["This laptop is on no network. Join a Wi-Fi, or a phone's hotspot."]
        return [
            "Is it on this Wi-Fi, with no VPN?",
            f"Does the firewall let in TCP {self.port}?",
            "Guest Wi-Fi often keeps devices apart. Use a phone's hotspot instead.",
        ]

    async def invite(self, *, renew: bool = False) -> Invitation:
        """The invitation to any free seat. With `renew`, the one before stops working."""
        if self._session.snapshot.phase == "looking":
            raise Problem("Phones are invited to a table, so open or join one first.")
        await self._open()
        return (not renew and self.invitations.get(None)) or self.invitations.renew(None)

    async def invite_again(self, person: Person) -> Invitation:
        """An invitation to this person's own seat. Their old phone loses it at once."""
        await self._open()
        self._revoke(person, "Your seat has a new invitation. Scan it at the laptop.")
        return self.invitations.renew(person.id)

    def give_to_bot(self, person: Person) -> None:
        """Until they are invited again."""
        if self._session.snapshot.phase != "playing":
            raise Problem("No game is being played. Remove them from the waiting room instead.")
        self._session.send(requests.LetBotPlay(True, person.id))
        self._revoke(person, "A bot has your seat. To take it back, ask at the laptop.")

    def _revoke(self, person: Person, reason: str) -> None:
        self._revoked[StoredToken.read(person.token or "")] = reason
        self._session.send(requests.SetToken(person.id, str(StoredToken(self.port or 0))))
        self.invitations.withdraw(person.id)
        if seat := self._seats.get(person.id):
            seat.disconnect(CloseCode.NO_SEAT, reason)

    # For the server.

    def describe(self, link: str | None, code: str) -> dict[str, Any]:
        """What a guest is told before sitting down."""
        find = self.invitations
        try:
            invitation = find.with_code(code) if link is None else find.with_token(link)
        finally:
            self._on_change()
        snapshot = self._session.snapshot
        table = snapshot.room or snapshot.game
        person = self._invited(invitation)
        return {
            "link": invitation.token,
            "title": table.game.title if table else "p2pcats",
            "name": person and person.name,
            "welcome": "Your seat is waiting for you." if person else "You are invited to play.",
            "trust": TRUST,
            "longest_name": MAX_NAME,
        }

    def admit(self, link: str, name: str) -> str:
        """Seat a guest, and return their token."""
        invitation = self.invitations.with_token(link)
        token = secrets.token_urlsafe(32)
        stored = str(StoredToken.of(self.port or 0, token))
        if person := self._invited(invitation):
            self._session.send(requests.SetToken(person.id, stored))
            if person.bot_plays:
                self._session.send(requests.LetBotPlay(False, person.id))
        elif self._session.snapshot.phase == "playing":
            raise Problem("A game is being played. Try again when it is over.")
        elif name := clean(name, MAX_NAME):
            self._client.seat_phone(name, stored)
        else:
            raise Problem("Type a name, so that the others know who you are.")
        self.invitations.used(invitation)
        self._match_seats()
        return token

    def seat_with(self, token: str) -> "PhoneSeat":
        self._match_seats()
        for person in self.people:
            if StoredToken.read(person.token or "").matches(token):
                return self._seats[person.id]
        reasons = (reason for old, reason in self._revoked.items() if old.matches(token))
        raise NotInvited(next(reasons, "This phone has no seat. Ask for an invitation."))

    def _invited(self, invitation: Invitation) -> Person | None:
        return next((person for person in self.people if person.id == invitation.person), None)

    # Following the client.

    async def _follow(self) -> None:
        while True:
            self._changed.clear()
            snapshot = self._session.snapshot
            if snapshot.phase == "looking":
                await self._close()
            elif self._server:
                self._match_seats()
            elif (self.people or snapshot.phones_expected) and not self.trouble:
                try:
                    await self.invite()
                except Problem as problem:
                    self.trouble = str(problem)
                self._on_change()
            await self._changed.wait()

    def _match_seats(self) -> None:
        """Have a seat for each person on a phone, and for nobody else."""
        from p2pcats.ui.phone.seat import PhoneSeat

        present = {person.id for person in self.people}
        for gone in self._seats.keys() - present:
            self.invitations.withdraw(gone)
            self._seats.pop(gone).close(
                CloseCode.NO_SEAT, "You no longer have a seat at the table."
            )
        for new in present - self._seats.keys():
            stand_up = partial(self._session.send, requests.RemovePlayer(new))
            self._seats[new] = PhoneSeat(self._client.connect(new), stand_up)

    async def _open(self) -> None:
        async with self._switching:
            if self._server:
                return
            # aiohttp takes long enough to import that the screen would freeze.
            await asyncio.to_thread(importlib.import_module, "p2pcats.ui.phone.server")
            from p2pcats.ui.phone.server import PhoneServer

            stored = {StoredToken.read(person.token or "").port for person in self.people} - {0}
            server = PhoneServer(self)
            await server.open(self._client.options.interface, [*stored, *PORTS])
            self._server, self.trouble = server, None
            if stored and self.port not in stored:
                self.trouble = f"Port {min(stored)} is taken, so each phone needs a new invitation."
            self._match_seats()

    async def _close(self) -> None:
        async with self._switching:
            server, self._server, self.trouble = self._server, None, None
            if server is None:
                return
            self.invitations = Invitations()
            game, reports = self._session.snapshot.game, self._client.reports
            resumable = game.unfinished if game else bool(reports) and reports[-1].resumable
            code = CloseCode.TRY_AGAIN if resumable else CloseCode.TABLE_CLOSED
            while self._seats:
                self._seats.popitem()[1].close(code, "The laptop has left. Thanks for playing!")
            await server.close()
