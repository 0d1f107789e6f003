"""Runs a node and its journal, one short step at a time, on a thread of their own.

So neither proofs nor the disk hold up a key press. The queues are all that the threads share.
"""

import contextlib
import logging
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from p2pcats.app.snapshots import Progress
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import Journal, JournalEntry, JournalHeader
from p2pcats.app.storage.records import keep_record
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.games import Move, View
from p2pcats.games.needs import Draw, Shuffle
from p2pcats.table import messages
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome, subject, two_stories
from p2pcats.table.repair import Peer, Status, Sync
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Terms

# For each peer. What does not fit is dropped, and repair brings it again.
INBOX_PACKETS = 256
INBOX_BYTES = 600_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class StepResult:
    progress: Progress
    busy: bool
    outgoing: list[tuple[bytes, Sync]]
    #: The table after each thing that happened, as the public and each person here saw it.
    moments: list[dict[int | None, View[Any]]]
    #: For each of our seats that must choose.
    choosing: dict[int, View[Any]]
    #: For each peer that has said what it holds, whether its game is over.
    done: dict[bytes, bool]
    #: Whether every peer has said that it holds just what we hold.
    peers_agree: bool
    #: Whether step 0 is complete, and whether every seat has since had a part in a later one.
    begun: bool
    under_way: bool
    #: The seats that must be heard before ours play on, after a restart.
    unheard: tuple[int, ...]
    can_vote: bool
    #: By seat, the leavers in the drop that it has signed. It can sign nothing else.
    signed_drops: dict[int, tuple[int, ...]]
    #: A sentence, if a seat has told two stories and the referee could not stop the game for it.
    two_stories: str | None
    outcome: Outcome | None


class NodeWorker:
    """With no `journal`, `open` makes one, unless we only watch."""

    def __init__(
        self,
        home: DataFolder,
        terms: Terms,
        header: JournalHeader,
        journal: Journal | None,
        shown: Collection[int],
    ) -> None:
        seats = [Seat(p.seat, SigningKey(p.identity), p.secret) for p in header.places]
        self.node = Node(terms, seats, self._save, self._capture_views)
        #: How much of a resumed game has been read, from 0 to 1.
        self.restored = 0.0
        self._home = home
        self._header = header
        self._journal = journal
        self._shown = shown
        self._in_touch: Collection[int] | None = None
        self._jobs: deque[Callable[[], None]] = deque()
        self._inboxes: dict[bytes, deque[tuple[Sync, int]]] = {}
        self._statuses: dict[bytes, Status] = {}  # the last that was queued
        self._dropped = 0
        self._moments: list[dict[int | None, View[Any]]] = []
        self._captured: object = None
        self._under_way = False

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
        else:
            self._dropped += 1
            if self._dropped.bit_count() == 1:  # ever more seldom, in case of a flood
                logger.info("dropped %d packets from full inboxes", self._dropped)
        return True

    def forget(self, key: bytes) -> None:
        def forget() -> None:
            self.node.peers.pop(key, None)

        self._inboxes.pop(key, None)
        self._statuses.pop(key, None)
        self._jobs.append(forget)

    def choose(self, head: bytes, seat: int, move: Move) -> None:
        """Make a move that was chosen at `head`, unless a drop has overtaken it."""

        def choose() -> None:
            node = self.node
            if node.referee.heads[-1] == head and node.seats[seat] in node.choosing():
                node.choose(seat, move)

        self._jobs.append(choose)

    def vote(self, head: bytes, leavers: Collection[int]) -> None:
        def vote() -> None:
            if self.node.referee.heads[-1] == head:
                self.node.vote(leavers)

        self._jobs.append(vote)

    def meet(self, key: bytes) -> None:
        def meet() -> None:
            self.node.peers.setdefault(key, Peer())

        self._jobs.append(meet)

    def tick(self, in_touch: Collection[int]) -> None:
        self._in_touch = in_touch

    def remember(self, entry: JournalEntry) -> None:
        def remember() -> None:
            if self._journal and not self.node.referee.over:
                self._journal.add(entry)

        self._jobs.append(remember)

    # For the thread.

    def open(self) -> None:
        if self._captured is not None:
            return
        if self._journal is None and self._header.places:
            self._journal = Journal.create(self._home, self._header)
        elif journal := self._journal:
            if journal.entries or journal.lost:
                self.node.restore(journal.entries, self._note_restored, lost=journal.lost)
            journal.entries = []
        self._capture_views()

    def step(self) -> StepResult:
        node = self.node
        if (in_touch := self._in_touch) is not None:
            self._in_touch = None
            node.tick(in_touch)
        # One packet from each peer, so that a flood from one starves nobody.
        inboxes = self._inboxes.copy()
        for sender, inbox in inboxes.items():
            if inbox:
                node.receive(sender, inbox.popleft()[0])
        worked = node.advance()
        if not worked and self._jobs:
            self._jobs.popleft()()
            worked = True
        referee, outgoing = node.referee, node.flush()
        moments = self.take_moments()
        conflict = None if referee.blame else node.conflict
        return StepResult(
            progress=self.progress(),
            busy=worked or any(inboxes.values()),
            outgoing=outgoing,
            moments=moments,
            choosing={seat.number: seat.view(referee) for seat in node.choosing()},
            done={key: peer.status.done for key, peer in node.peers.items() if peer.status},
            peers_agree=node.peers_agree(),
            begun=bool(referee.steps),
            under_way=self._is_under_way(),
            unheard=node.unheard,
            can_vote=any(node.may_vote([seat]) for seat in referee.dealer.state.seats),
            signed_drops=node.poll.signed(),
            two_stories=two_stories(referee.terms, conflict) if conflict else None,
            outcome=Outcome.of(referee) if referee.over else None,
        )

    def take_moments(self) -> list[dict[int | None, View[Any]]]:
        """Those that no step has returned, as when the last one failed."""
        moments, self._moments = self._moments, []
        return moments

    def final_view(self, seat: int) -> View[Any]:
        return self.node.seats[seat].view(self.node.referee)

    def write_record(self) -> Path:
        return keep_record(self._home, self._header, self.node)

    def close(self, *, keep: bool, only_for_others: bool = False) -> bool:
        """Close the journal or, unless it is to be kept, delete it. Say whether it remains."""
        journal, self._journal = self._journal, None
        if journal is None:
            return False
        with contextlib.closing(journal), contextlib.suppress(Problem):
            if not keep:
                journal.destroy()
                return False
            self._journal = journal
            self.node.flush()
            if only_for_others:
                journal.add(JournalEntry(over=True))
        self._journal = None
        return True

    def progress(self) -> Progress:
        referee = self.node.referee
        state, request = referee.dealer.state, referee.request
        dealing = None
        if isinstance(state.need, Shuffle) and request.body is messages.Mix:
            dealing = state.seats.index(request.speakers[0]), len(state.seats) + 1
        elif (
            isinstance(state.need, Draw)
            and referee.steps
            and referee.steps[-1].asked is messages.Mix
        ):
            dealing = len(state.seats), len(state.seats) + 1
        picked = referee.pending if request.body is messages.Commit else referee.dealer.sealed_moves
        return Progress(
            referee.heads[-1],
            subject(request.body, state.need),
            state.seats,
            referee.awaited(),
            replace(referee.dealer.tally),
            tuple(sorted(picked)),
            dealing,
            self.node.poll.votes(),
        )

    def _is_under_way(self) -> bool:
        if not self._under_way:
            referee = self.node.referee
            spoken = {message.seat for step in referee.steps[1:] for message in step.messages}
            self._under_way = referee.dealer.epoch > 0 or len(spoken) == len(referee.terms.players)
        return self._under_way

    def _note_restored(self, done: int, total: int) -> None:
        self.restored = done / total

    def _save(self, entries: list[bytes]) -> None:
        if self._journal:
            self._journal.add(JournalEntry(entries))

    def _capture_views(self) -> None:
        referee = self.node.referee
        state = referee.dealer.state
        if self._captured != (referee.dealer.epoch, len(state.history)):
            self._captured = referee.dealer.epoch, len(state.history)
            views: dict[int | None, View[Any]] = {None: referee.terms.game.view(state, None)}
            self._moments.append(views | {s: self.node.seats[s].view(referee) for s in self._shown})
