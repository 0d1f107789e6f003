"""The links and the short codes that let a phone take a seat."""

import hmac
import secrets
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from p2pcats.errors import Problem

CODE_DIGITS = 6
#: After this many, no code works until a new one is made. A link cannot be guessed, so never locks.
MAX_WRONG_CODES = 10
#: Each new name leaves a key on disk, so one invitation cannot be used without end.
MAX_USES = 40


class NotInvited(Problem):
    """A link, a code or a token that opens nothing."""


@dataclass(frozen=True)
class Invitation:
    #: Whose seat it gives back. With None, it is for any free seat.
    person: bytes | None
    # 16 bytes keep the longest link within a QR code that fits an 80x24 terminal.
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    digits: str = field(
        default_factory=lambda: str(secrets.randbelow(10**CODE_DIGITS)).zfill(CODE_DIGITS)
    )

    @property
    def code(self) -> str:
        return f"{self.digits[:3]} {self.digits[3:]}"

    def link(self, address: str) -> str:
        """A browser never sends what follows "#", so neither does a chat app's preview."""
        return f"http://{address}/#{self.token}"


class Invitations:
    def __init__(self) -> None:
        self._open: dict[bytes | None, Invitation] = {}
        self._wrong = 0
        self._uses: Counter[str] = Counter()

    @property
    def codes_locked(self) -> bool:
        return self._wrong >= MAX_WRONG_CODES

    def get(self, person: bytes | None) -> Invitation | None:
        return self._open.get(person)

    def renew(self, person: bytes | None) -> Invitation:
        """The one that it replaces stops working."""
        self._wrong = 0
        self._open[person] = Invitation(person)
        return self._open[person]

    def used(self, invitation: Invitation) -> None:
        self._uses[invitation.token] += 1
        if invitation.person:
            self.withdraw(invitation.person)
        elif self._uses[invitation.token] >= MAX_USES:
            self.renew(None)

    def withdraw(self, person: bytes | None) -> None:
        self._open.pop(person, None)

    def with_token(self, token: str) -> Invitation:
        for invitation in self._open.values():
            if hmac.compare_digest(token.encode(), invitation.token.encode()):
                return invitation
        raise NotInvited("That invitation is out of date. Scan the one on the laptop now.")

    def with_code(self, typed: str) -> Invitation:
        """Digits of any script count, and whatever is typed between them is ignored."""
        digits = "".join(str(unicodedata.decimal(char)) for char in typed if char.isdecimal())
        if self.codes_locked:
            raise NotInvited("There were too many wrong codes. Ask for a new one at the laptop.")
        if len(digits) != CODE_DIGITS:
            raise NotInvited(f"The code is the {CODE_DIGITS} digits on the laptop's screen.")
        for invitation in self._open.values():
            if hmac.compare_digest(digits, invitation.digits):
                return invitation
        self._wrong += 1
        raise NotInvited("That is not the code on the laptop's screen. Look again.")
