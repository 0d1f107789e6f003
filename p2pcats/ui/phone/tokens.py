"""A seat's token, and what is stored with its person so that it works after a resume."""

import hashlib
import hmac
from typing import NamedTuple, Self

_FORMAT = "1"


class StoredToken(NamedTuple):
    #: Where the phone will look for us.
    port: int
    #: The token's SHA-256, or "" while no token opens the seat.
    digest: str = ""

    @classmethod
    def of(cls, port: int, token: str) -> Self:
        return cls(port, hashlib.sha256(token.encode()).hexdigest())

    @classmethod
    def read(cls, text: str) -> Self:
        """One from a later release opens nothing, and its owner is simply invited again."""
        match text.split(":"):
            case [version, port, digest] if version == _FORMAT and port.isdecimal():
                return cls(int(port), digest)
        return cls(0)

    def __str__(self) -> str:
        return f"{_FORMAT}:{self.port}:{self.digest}"

    def matches(self, token: str) -> bool:
        return hmac.compare_digest(self.digest, self.of(self.port, token).digest)
