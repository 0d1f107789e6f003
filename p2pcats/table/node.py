"""One process's part in a table: a referee, the seats that it runs, and its peers.

What must stay true: whatever a seat signs is saved before `flush` lets it out, and is read by
our own referee before any seat signs again.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from p2pcats.games import Move
from p2pcats.progress import OnProgress, ignore_progress
from p2pcats.table.messages import MARK, Message
from p2pcats.table.poll import Poll
from p2pcats.table.referee import Referee, may_drop
from p2pcats.table.repair import Peer, Sync, status_of
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed

#: What a node saves: b"m" and a message, or b"b" and one of its own ballots.
Entry: TypeAlias = bytes


class Node:
    def __init__(
        self,
        terms: Terms,
        seats: Sequence[Seat],
        save: Callable[[list[Entry]], None],
        on_step: Callable[[], None] = lambda: None,
    ) -> None:
        self.referee = Referee(terms)
        self.poll = Poll(self.referee)
        self.seats = {seat.number: seat for seat in seats}
        self.peers: dict[bytes, Peer] = {}
        self._save = save
        self._on_step = on_step
        self._unsaved: list[Entry] = []
        # Signed, but not yet read by our referee: the others can check it while we do.
        self._fresh: list[Message] = []
        self._catching_up = False

    def restore(self, entries: Sequence[Entry], on_progress: OnProgress = ignore_progress) -> None:
        """Return to where these saved entries left off."""
        done, total = 0, sum(map(len, entries))
        for entry in entries:
            if entry[:1] == b"m":
                self.referee.receive(Message.read(entry[1:]), vouched=True)
            else:
                self.poll.receive(entry[1:])
            done += len(entry)
            on_progress(done, total)
        # A disk that lost what it had promised to keep must not make a seat sign twice, so
        # first hear what somebody else holds.
        self._catching_up = any(seat not in self.seats for seat in self.referee.dealer.state.seats)

    def receive(self, sender: bytes, sync: Sync) -> None:
        self._settle()
        peer = self.peers.setdefault(sender, Peer())
        peer.hear(sync.status)
        for raw in sync.messages:
            try:
                message = Message.read(raw)
            except Malformed:
                break
            peer.has(message.id[:MARK])
            if self._read(message):
                self._unsaved.append(b"m" + raw)
        for raw in sync.ballots:
            self.poll.receive(raw)
        if self._catching_up and peer.shared_steps(self.referee) == sync.status.steps:
            held = {message.id[:MARK] for message in self.referee.since(sync.status.steps)}
            self._catching_up = not held.issuperset(sync.status.held)

    def advance(self) -> bool:
        """Do one piece of work that needs nobody's choice, and say whether there was any."""
        if self._settle():
            return True
        for seat in self._speaking():
            if leavers := self.poll.decided(seat.number):
                self._say(seat.drop(self.referee, leavers))
                return True
        for seat in self._speaking():
            if seat.is_due(self.referee) and not seat.must_choose(self.referee):
                self._say(seat.speak(self.referee))
                return True
        return False

    def choosing(self) -> list[Seat]:
        """Our seats that must choose a move."""
        spoke = {message.seat for message in self._fresh}
        return [
            s for s in self._speaking() if s.must_choose(self.referee) and s.number not in spoke
        ]

    def choose(self, seat: int, move: Move) -> None:
        """Make the move of a seat that is `choosing`, or raise `IllegalMove`."""
        self._settle()
        self._say(self.seats[seat].choose(self.referee, move))

    def vote(self, leavers: Iterable[int]) -> None:
        """Have all our seats vote to go on without `leavers`. With none, withdraw the vote."""
        self._settle()
        wish = tuple(sorted(set(leavers)))
        if wish and not may_drop(self.referee.dealer.state.seats, wish):
            return
        for seat in self._speaking():
            if seat.number not in wish and self.poll.votes().get(seat.number, ()) != wish:
                self._unsaved.append(b"b" + self.poll.cast(seat, wish))

    def tick(self) -> None:
        """Call this about once a second: it is how losses get repaired."""
        for peer in self.peers.values():
            peer.tick()

    def flush(self) -> list[tuple[bytes, Sync]]:
        """Save what is new, and then return what to send to whom."""
        if self._unsaved:
            self._save(self._unsaved)
            self._unsaved = []
        ballots = self.poll.ballots()
        status = status_of(self.referee, ballots)
        return [
            (name, sync)
            for name, peer in self.peers.items()
            for sync in peer.update(self.referee, self._fresh, status, ballots)
        ]

    def _speaking(self) -> Iterator[Seat]:
        if not (self._catching_up or self.referee.over):
            playing = self.referee.dealer.state.seats
            yield from (seat for number, seat in self.seats.items() if number in playing)

    def _say(self, message: Message) -> None:
        self._fresh.append(message)
        self._unsaved.append(b"m" + message.signed.raw)

    def _settle(self) -> bool:
        if not self._fresh:
            return False
        self._read(self._fresh.pop())
        return True

    def _read(self, message: Message) -> bool:
        head = self.referee.heads[-1]
        news = self.referee.receive(message)
        if self.referee.heads[-1] != head:
            self._on_step()
        return news
