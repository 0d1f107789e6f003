"""What the lobby, the waiting room and the table have in common in the plain mode."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from p2pcats.app import Client, Session
from p2pcats.text import typed_words
from p2pcats.ui.plain.console import Console


class Part(ABC):
    def __init__(self, client: Client, session: Session, console: Console) -> None:
        self.client = client
        self.session = session
        self.console = console
        self.say = console.say

    @abstractmethod
    def show(self) -> bool:
        """Print what is new. Return whether a script's next line is wanted now."""

    @abstractmethod
    async def obey(self, line: str) -> None:
        """Act on a typed line, or raise a `Problem` that says why not."""

    @abstractmethod
    def choices(self) -> Sequence[str]:
        """What Tab completes."""


def split_command(line: str) -> tuple[str, str]:
    """A command's first word in its plain form, and the rest as it was typed."""
    first, _, rest = " ".join(line.split()).partition(" ")
    return " ".join(typed_words(first)) or first, rest


def numbered(word: str, count: int) -> int | None:
    """The index that a number from 1 to `count` stands for."""
    words = typed_words(word)
    return next((index for index in range(count) if words == [str(index + 1)]), None)
