"""The one way that messages travel: say what you hold, and send what the other lacks.

That covers first delivery, loss, relaying past a firewall, resuming and spectators. Where two logs
differ, each sends its version of the first differing step, which exposes whoever signed both.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Annotated, TypeAlias

from msgspec import Meta

from p2pcats.table.messages import MARK, Message
from p2pcats.table.referee import Referee
from p2pcats.table.wire import Count, Fields

# Two honest logs cannot part for this many steps: each soon needs a message from the other side.
RECENT = 16
# How far past a peer's last word we send: in messages, and in bytes.
WINDOW = 64
WINDOW_BYTES = 150_000
SYNC_BYTES = 50_000

_Marks: TypeAlias = Annotated[
    tuple[Annotated[bytes, Meta(min_length=MARK, max_length=MARK)], ...], Meta(max_length=RECENT)
]


class Status(Fields, frozen=True):
    """What a peer holds. A mark is the start of a hash, and is only ever a hint."""

    steps: Count
    heads: _Marks  # the latest first
    held: _Marks  # the messages that are in no completed step
    ballots: _Marks
    done: bool


class Sync(Fields, frozen=True, tag="sync"):
    status: Status
    messages: Annotated[tuple[bytes, ...], Meta(max_length=WINDOW)]
    ballots: Annotated[tuple[bytes, ...], Meta(max_length=RECENT)]


def status_of(referee: Referee, ballots: Iterable[bytes]) -> Status:
    heads = tuple(head[:MARK] for head in referee.heads[: -RECENT - 1 : -1])
    held = tuple(message.id[:MARK] for message in referee.since(len(referee.steps)))
    return Status(len(referee.steps), heads, held, tuple(ballots), referee.over)


class Peer:
    """What we believe that another process holds."""

    def __init__(self) -> None:
        self.status: Status | None = None
        self._told: Status | None = None
        self._passed: set[bytes] = set()  # marks that went either way since the last tick

    def hear(self, status: Status) -> None:
        if self.status is None:
            self.tick()
        self.status = status

    def has(self, mark: bytes) -> None:
        self._passed.add(mark)

    def tick(self) -> None:
        """Suppose that whatever it has not confirmed was lost."""
        self._told = None
        self._passed.clear()

    def shared_steps(self, referee: Referee) -> int | None:
        """How many steps our logs have in common, if its status shows that."""
        if self.status is not None:
            for back, mark in enumerate(self.status.heads):
                steps = self.status.steps - back
                if 0 <= steps < len(referee.heads) and referee.heads[steps][:MARK] == mark:
                    return steps
        return None

    def update(
        self, referee: Referee, fresh: list[Message], status: Status, ballots: dict[bytes, bytes]
    ) -> Iterator[Sync]:
        """What to send it now. `fresh` is our own, which our referee has yet to read."""
        votes = tuple(raw for mark, raw in ballots.items() if self._needs(mark))
        batch: list[bytes] = []
        for message in self._window(referee, fresh):
            if self._needs(message.id[:MARK]):
                if sum(map(len, batch)) + len(message.signed.raw) > SYNC_BYTES:
                    yield Sync(status, tuple(batch), ())
                    batch = []
                batch.append(message.signed.raw)
        if batch or votes or status != self._told:
            self._told = status
            yield Sync(status, tuple(batch), votes)

    def _needs(self, mark: bytes) -> bool:
        theirs = self.status
        if theirs is None or theirs.done or mark in self._passed:
            return False
        self._passed.add(mark)
        return mark not in theirs.held and mark not in theirs.ballots

    def _window(self, referee: Referee, fresh: list[Message]) -> Iterator[Message]:
        shared = self.shared_steps(referee)
        if self.status is None or shared is None:
            return
        ahead = shared == len(referee.steps) < self.status.steps
        room = WINDOW_BYTES
        for message in islice(
            chain(referee.loose() if ahead else referee.since(shared), fresh), WINDOW
        ):
            room -= len(message.signed.raw)
            if room < 0:
                return
            yield message
