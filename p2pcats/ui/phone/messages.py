"""All that a phone can send. None of it names a seat: the token alone says who is asking."""

from enum import IntEnum
from typing import TypeAlias, TypeVar

from msgspec import DecodeError, Struct, json

from p2pcats.errors import Problem

T = TypeVar("T")

#: The longest message or request body, in bytes. A line of chat fits, whatever its script.
MAX_BYTES = 2048


class AskInvitation(Struct, forbid_unknown_fields=True):
    link: str | None = None
    code: str = ""


class AskSeat(Struct, forbid_unknown_fields=True):
    link: str
    name: str


class _Tagged(Struct, forbid_unknown_fields=True, tag=str.lower):
    pass


class Hello(_Tagged):
    token: str


class Ping(_Tagged):
    pass


class MoveMessage(_Tagged, tag="move"):
    turn: str
    move: str


class ChatMessage(_Tagged, tag="chat"):
    text: str


class Hint(_Tagged):
    pass


class Luck(_Tagged):
    pass


class BotMessage(_Tagged, tag="bot"):
    wanted: bool


class Back(_Tagged):
    """I have seen the result."""


class Stand(_Tagged):
    """I give up my seat in the waiting room."""


SeatMessage: TypeAlias = Ping | MoveMessage | ChatMessage | Hint | Luck | BotMessage | Back | Stand


class BadMessage(Problem):
    pass


def decode(data: bytes | str, kind: type[T]) -> T:
    try:
        return json.decode(data, type=kind)
    except (DecodeError, UnicodeError, RecursionError):
        raise BadMessage("That message is not one that the page sends.") from None


class CloseCode(IntEnum):
    """Why a socket was closed. From 4000 up, the page does not try again."""

    TRY_AGAIN = 1001
    BAD_MESSAGE = 1008
    NO_SEAT = 4001
    OPEN_ELSEWHERE = 4002
    TABLE_CLOSED = 4003
