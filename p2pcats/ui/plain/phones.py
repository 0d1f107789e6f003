"""Inviting phones, in plain lines."""

import asyncio

from p2pcats.app import Person, Session
from p2pcats.errors import Problem
from p2pcats.text import listed, look_alike_key
from p2pcats.ui.phone import ADVICE_AFTER, TRUST, Invitation, Phones
from p2pcats.ui.plain.console import Console
from p2pcats.ui.plain.part import split_command

_HOW = "Type 'phones', 'phones new', 'phones invite NAME' or 'phones bot NAME'."


class PlainPhones:
    def __init__(self, phones: Phones, session: Session, console: Console) -> None:
        self._phones = phones
        self._session = session
        self._say = console.say
        self._invitation: Invitation | None = None
        self._warnings: list[str] = []

    def show(self) -> None:
        """Print what is new: the invitation to seats that are being kept, and any trouble."""
        phones = self._phones
        invitation = phones.invitations.get(None)
        if invitation and not self._invitation and self._session.snapshot.phones_expected:
            self._tell(invitation)
        locked = (
            "Too many wrong codes were tried. The link works, and 'phones new' makes a new code."
        )
        warnings = [*filter(None, [phones.trouble, locked * phones.invitations.codes_locked])]
        self._say(*(warning for warning in warnings if warning not in self._warnings))
        self._warnings = warnings

    async def obey(self, line: str) -> None:
        """`line` is what follows "phones"."""
        phones, playing = self._phones, self._session.snapshot.phase == "playing"
        match split_command(line):
            case "", _ if playing:
                self._say(*map(_described, phones.people), _HOW)
            case "" | "new" as verb, "":
                self._tell(await phones.invite(renew=verb == "new"))
            case "invite", name:
                person = self._person(name)
                self._say(f"This is for {person.name} alone. Their old phone has lost the seat.")
                self._tell(await phones.invite_again(person))
            case "bot", name:
                person = self._person(name)
                phones.give_to_bot(person)
                self._say(f"'phones invite {person.name}' gives the seat back.")
            case _:
                raise Problem(_HOW)

    def _tell(self, invitation: Invitation) -> None:
        if not self._invitation:
            asyncio.get_running_loop().call_later(ADVICE_AFTER, self._advise)
        self._invitation = invitation
        addresses = self._phones.addresses()
        self._say(
            "Open this link on a phone:",
            invitation.link(addresses[0]),
            f"Or go to {' or '.join(addresses)} in its browser, with the code {invitation.code}.",
            TRUST,
        )

    def _advise(self) -> None:
        if advice := self._phones.advice():
            self._say("No phone has got through yet.", *advice)

    def _person(self, name: str) -> Person:
        people = self._phones.people
        for person in people:
            if look_alike_key(person.name) == look_alike_key(name):
                return person
        names = listed([person.name for person in people]) or "nobody"
        raise Problem(f"Add the name of someone on a phone. This laptop has {names}.")


def _described(person: Person) -> str:
    doing = "has a bot playing" if person.bot_plays else "is away" if person.away else "is here"
    return f"{person.name} {doing}."
