"""Feeds a node, one short shift at a time, on a thread where proofs cannot hold up the screen.

Only `shift` touches the node while the game runs. The queues are all that the threads share.
"""

from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from p2pcats.app.old.snapshots import Outcome, Progress
from p2pcats.app.storage.journal import Journal, JournalEntry, JournalHeader
from p2pcats.fair import SigningKey
from p2pcats.games import Move, View
from p2pcats.games.needs import Draw, Shuffle
from p2pcats.table import messages
from p2pcats.table.node import Node
from p2pcats.table.outcome import subject
from p2pcats.table.repair import Peer, Status, Sync
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Terms

# For each peer. What does not fit is dropped, and repair brings it again.
INBOX_PACKETS = 256
INBOX_BYTES = 600_000
# A screen that is further behind than this skips to the events' end.
MAX_MOMENTS = 200


@dataclass(frozen=True)
class StepResult:
    """What one shift produced."""

    busy: bool
    outgoing: list[tuple[bytes, Sync]]
    progress: Progress
    #: For each of our seats that must choose.
    views: dict[int, View[Any]]
    #: For each peer that has said what it holds, whether its game is over.
    done: dict[bytes, bool]


class NodeWorker:
    def __init__(
        self, terms: Terms, setup: JournalHeader, journal: Journal | None, shown: Collection[int]
    ) -> None:
        seats = [Seat(p.seat, SigningKey(p.identity), p.secret) for p in setup.places]
        self.node = Node(terms, seats, self._save, self._photograph)
        self.moments: deque[dict[int | None, View[Any]]] = deque(maxlen=MAX_MOMENTS)
        self._journal = journal
        self._shown = shown
        self._ticked = False
        self._orders: deque[Callable[[], None]] = deque()
        self._inboxes: dict[bytes, deque[tuple[Sync, int]]] = {}
        self._statuses: dict[bytes, Status] = {}  # the last that was queued
        self._photographed: object = None

    # For the event loop.

    def deliver(self, sender: bytes, sync: Sync, size: int) -> bool:
        """Queue a packet, and say whether it makes work. An idle peer only repeats itself."""
        if not (sync.messages or sync.ballots or sync.status != self._statuses.get(sender)):
            return False
        inbox = self._inboxes.setdefault(sender, deque())
        waiting = inbox.copy()
        if len(waiting) < INBOX_PACKETS and size + sum(n for _, n in waiting) <= INBOX_BYTES:
            inbox.append((sync, size))
            self._statuses[sender] = sync.status
        return True

    def meet(self, key: bytes) -> None:
        def meet() -> None:
            self.node.peers.setdefault(key, Peer())

        self._orders.append(meet)

    def forget(self, key: bytes) -> None:
        def forget() -> None:
            self.node.peers.pop(key, None)

        self._inboxes.pop(key, None)
        self._statuses.pop(key, None)
        self._orders.append(forget)

    def choose(self, head: bytes, seat: int, move: Move) -> None:
        """Make a move that was chosen at `head`, unless a drop has overtaken it."""

        def choose() -> None:
            if (
                self.node.referee.heads[-1] == head
                and self.node.seats[seat] in self.node.choosing()
            ):
                self.node.choose(seat, move)

        self._orders.append(choose)

    def vote(self, head: bytes, leavers: Collection[int]) -> None:
        def vote() -> None:
            if self.node.referee.heads[-1] == head:
                self.node.vote(leavers)

        self._orders.append(vote)

    def tick(self) -> None:
        self._ticked = True

    def remember(self, addresses: dict[int, tuple[str, int]]) -> None:
        def remember() -> None:
            if self._journal and not self.node.referee.over:
                self._journal.add(JournalEntry(addresses=addresses))

        self._orders.append(remember)

    # For the thread.

    def begin(self) -> None:
        if self._journal and self._journal.entries:
            self.node.restore(self._journal.entries)
            self._journal.entries = []
        self._photograph()

    def shift(self) -> StepResult:
        node = self.node
        if self._ticked:
            self._ticked = False
            node.tick()
        # One packet from each peer, so that a flood from one starves nobody.
        inboxes = self._inboxes.copy()
        for sender, inbox in inboxes.items():
            if inbox:
                node.receive(sender, inbox.popleft()[0])
        worked = node.advance()
        if not worked and self._orders:
            self._orders.popleft()()
            worked = True
        views = {seat.number: seat.view(node.referee) for seat in node.choosing()}
        return StepResult(
            worked or any(inboxes.values()),
            node.flush(),
            self._progress(tuple(views)),
            views,
            {key: peer.status.done for key, peer in node.peers.items() if peer.status},
        )

    def _save(self, entries: list[bytes]) -> None:
        if self._journal:
            self._journal.add(JournalEntry(entries))

    def _photograph(self) -> None:
        referee = self.node.referee
        state = referee.dealer.state
        if self._photographed != (referee.dealer.epoch, len(state.history)):
            self._photographed = referee.dealer.epoch, len(state.history)
            views: dict[int | None, View[Any]] = {None: referee.terms.game.view(state, None)}
            self.moments.append(views | {s: self.node.seats[s].view(referee) for s in self._shown})

    def _progress(self, choosing: tuple[int, ...]) -> Progress:
        referee = self.node.referee
        state, request = referee.dealer.state, referee.request
        dealing = None
        if isinstance(state.need, Shuffle) and request.body is messages.Mix:
            dealing = state.seats.index(request.speakers[0]), len(state.seats) + 1
        elif isinstance(state.need, Draw) and referee.steps[-1].asked is messages.Mix:
            dealing = len(state.seats), len(state.seats) + 1
        picked = referee.pending if request.body is messages.Commit else referee.dealer.sealed_moves
        return Progress(
            referee.heads[-1],
            subject(request.body, state.need),
            state.seats,
            referee.awaited(),
            choosing,
            tuple(sorted(picked)),
            dealing,
            replace(referee.dealer.tally),
            self.node.poll.votes(),
            Outcome.of(referee) if referee.over else None,
        )
