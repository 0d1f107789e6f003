"""The one way that messages travel: say what you hold, and send what the other lacks.

That covers first delivery, loss, relaying past a firewall, resuming and spectators. Where two logs
differ, each sends its version of the first differing step, which exposes whoever signed both.

A status shows only the latest heads. If none of a peer's is ours, the logs parted earlier. We then
give it the status that we had at step 0, and move that forward as its messages match our own, until
it has sent its version of the first differing step. The peer need do nothing unusual.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Annotated, TypeAlias

from msgspec import Meta

from p2pcats.table.conflict import Conflict
from p2pcats.table.messages import MARK, Message
from p2pcats.table.referee import Referee
from p2pcats.table.wire import Count, Fields

# How many heads a status shows.
RECENT = 16
# How far past a peer's last word we send: in messages, and in bytes.
WINDOW = 64
WINDOW_BYTES = 150_000
SYNC_BYTES = 50_000
# How long a peer that is far ahead may send nothing before we suspect that its log is another.
QUIET_TICKS = 3
_PROOF = b"proof"  # stands for a conflict among the marks that have passed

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

    def matches(self, other: "Status") -> bool:
        """Messages and ballots are listed as they arrived, so their order may differ."""
        mine, theirs = ((s.heads, s.done, {*s.held}, {*s.ballots}) for s in (self, other))
        return mine == theirs


class Sync(Fields, frozen=True, tag="sync"):
    status: Status
    messages: Annotated[tuple[bytes, ...], Meta(max_length=WINDOW)]
    ballots: Annotated[tuple[bytes, ...], Meta(max_length=RECENT)]


def status_of(referee: Referee, ballots: Iterable[bytes]) -> Status:
    steps = len(referee.steps)
    held = tuple(message.id[:MARK] for message in referee.since(steps))
    return Status(steps, _recent_heads(referee, steps), held, tuple(ballots), referee.over)


def _recent_heads(referee: Referee, steps: int) -> tuple[bytes, ...]:
    return tuple(referee.heads[n][:MARK] for n in range(steps, max(steps - RECENT, -1), -1))


@dataclass
class _ForkSearch:
    """For the step at which a peer's log parts from ours."""

    #: Our heads differ, or may, after this many steps.
    differs: int
    #: They are known to be the same after this many.
    same: int = 0


class Peer:
    """What we believe that another process holds."""

    def __init__(self) -> None:
        self.status: Status | None = None
        self._told: Status | None = None
        self._passed: set[bytes] = set()  # marks that went either way since the last tick
        self._search: _ForkSearch | None = None
        self._quiet_ticks = 0  # for which it has been far ahead, and sent no message

    def hear(self, status: Status) -> None:
        if self.status is None:
            self.tick()
        self.status = status

    def has(self, message: Message, referee: Referee) -> None:
        self._passed.add(message.id[:MARK])
        self._quiet_ticks = 0
        if self._search and referee.heads[message.step : message.step + 1] == [message.parent]:
            self._search.same = max(self._search.same, message.step)

    def tick(self) -> None:
        """Suppose that whatever it has not confirmed was lost."""
        self._told = None
        self._passed.clear()
        self._quiet_ticks += 1

    def shared_steps(self, referee: Referee) -> int | None:
        """How many steps our logs have in common, if its status shows that."""
        if self.status is not None:
            for back, mark in enumerate(self.status.heads):
                steps = self.status.steps - back
                if 0 <= steps < len(referee.heads) and referee.heads[steps][:MARK] == mark:
                    return steps
        return None

    def holds_nothing_new(self, referee: Referee) -> bool:
        if self.status is None or self.shared_steps(referee) != self.status.steps:
            return False
        held = {message.id[:MARK] for message in referee.since(self.status.steps)}
        return held.issuperset(self.status.held)

    def update(
        self,
        referee: Referee,
        fresh: list[Message],
        status: Status,
        ballots: dict[bytes, bytes],
        conflict: Conflict | None = None,
    ) -> Iterator[Sync]:
        """What to send it now. `fresh` is our own, which our referee has yet to read."""
        shared = self.shared_steps(referee)
        self._search = None if conflict else self._continued_search(referee, shared)
        if self._search:
            # A drop may have taken back some steps since they were compared.
            steps = min(self._search.same, len(referee.steps))
            status = Status(steps, _recent_heads(referee, steps), (), (), False)
        votes = tuple(raw for mark, raw in ballots.items() if self._needs(mark))
        offered = (m for m in self._window(referee, shared, fresh) if self._needs(m.id[:MARK]))
        batch: list[bytes] = []
        for message in chain(offered, self._proof(referee, shared, conflict)):
            size = sum(map(len, batch)) + len(message.signed.raw)
            if size > SYNC_BYTES or len(batch) == WINDOW:
                yield Sync(status, tuple(batch), ())
                batch = []
            batch.append(message.signed.raw)
        if batch or votes or status != self._told:
            self._told = status
            yield Sync(status, tuple(batch), votes)

    def _continued_search(self, referee: Referee, shared: int | None) -> _ForkSearch | None:
        if self._search:
            return None if shared is not None and shared >= self._search.differs else self._search
        if self.status is None or shared is not None:
            self._quiet_ticks = 0
            return None
        oldest = self.status.steps - len(self.status.heads) + 1
        # One that is far ahead on our own log keeps sending. If it is on another, only it can
        # see that, and the first release then says nothing.
        parted = oldest <= len(referee.steps) or self._quiet_ticks > QUIET_TICKS
        return _ForkSearch(oldest) if parted else None

    def _proof(
        self, referee: Referee, shared: int | None, conflict: Conflict | None
    ) -> list[Message]:
        """Both halves, once a tick. No status can say that they arrived, and `done` is no bar."""
        if conflict is None or self.status is None or _PROOF in self._passed:
            return []
        if shared == self.status.steps < len(referee.steps):
            # It must first read what we had read, or it could blame a seat that has since left.
            return []
        self._passed.add(_PROOF)
        return [conflict.first, conflict.second]

    def _needs(self, mark: bytes) -> bool:
        theirs = self.status
        if theirs is None or theirs.done or mark in self._passed:
            return False
        self._passed.add(mark)
        return mark not in theirs.held and mark not in theirs.ballots

    def _window(
        self, referee: Referee, shared: int | None, fresh: list[Message]
    ) -> Iterator[Message]:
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
