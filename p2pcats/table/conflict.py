"""Finding two messages that no honest seat would both have signed, whichever logs they are in.

The referee does this for one log, while that log lasts and the seat is in play. This also works
across two logs, after the end, and for a seat that has left.
"""

from dataclasses import dataclass

from p2pcats.table.messages import Drop, Message
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed


@dataclass(frozen=True)
class Conflict:
    """Proof that a seat told two stories. It needs nothing but the terms."""

    first: Message
    second: Message

    @property
    def seat(self) -> int:
        return self.first.seat

    @property
    def reason(self) -> str:
        """What the seat did, to follow its name."""
        drops = [message.kind == Drop.kind for message in (self.first, self.second)]
        if all(drops):
            return "signed two different drops at one point in the game"
        if any(drops):
            return "signed a drop, which promises to add nothing, and also played on"
        return f"signed two different messages for step {self.first.step}"


class ConflictFinder:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._places: dict[object, Message] = {}
        # By epoch and seat: its drop, and its other message with the highest step.
        self._drops: dict[tuple[int, int], Message] = {}
        self._furthest: dict[tuple[int, int], Message] = {}

    def add(self, message: Message) -> None:
        """Remember a message of this table whose signature has been checked."""
        self._places.setdefault(message.place, message)
        signer = message.epoch, message.seat
        if message.kind == Drop.kind:
            self._drops.setdefault(signer, message)
        elif message.step >= self._furthest.get(signer, message).step:
            self._furthest[signer] = message

    def find(self, message: Message) -> Conflict | None:
        """The conflict between any message at all and those that were added, if there is one."""
        rival = self._rival(message)
        if rival is None or message.table != self._terms.id:
            return None
        if not message.is_from(self._terms.players[rival.seat].key):
            return None
        return Conflict(rival, message)

    def _rival(self, message: Message) -> Message | None:
        if same_place := self._places.get(message.place):
            return same_place if same_place.id != message.id else None
        signer = message.epoch, message.seat
        if message.kind == Drop.kind:
            other = self._furthest.get(signer)
            return other if other and _goes_past(other, message) else None
        drop = self._drops.get(signer)
        return drop if drop and _goes_past(message, drop) else None


def _goes_past(message: Message, drop: Message) -> bool:
    try:
        return message.step > drop.body(Drop).steps
    except Malformed:
        return False
