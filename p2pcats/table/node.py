"""One process's part in a table: a referee, the seats that it runs, and its peers.

What must stay true: whatever a seat signs is saved before `flush` lets it out, and is read by
our own referee before any seat signs again.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeAlias

from p2pcats import fair
from p2pcats.games import Move
from p2pcats.progress import OnProgress, ignore_progress
from p2pcats.table.catch_up import CatchUp
from p2pcats.table.conflict import Conflict, ConflictFinder
from p2pcats.table.messages import Message
from p2pcats.table.overlap import next_shuffle
from p2pcats.table.poll import Poll
from p2pcats.table.referee import Referee, may_drop
from p2pcats.table.repair import Peer, Sync, status_of
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed

#: What a node saves: b"m" and a message, b"b" and one of its own ballots, or one of these two.
Entry: TypeAlias = bytes
#: From here on, something that was signed may be missing.
LOST: Entry = b"l"
#: Every other laptop has been heard since.
_FOUND: Entry = b"f"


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
        self._catch_up = CatchUp(self.referee)
        self._finder = ConflictFinder(terms)
        #: Proof that a seat told two stories. If the referee can no longer blame that seat, because
        #: it has left or the log is over, this alone shows it.
        self.conflict: Conflict | None = None

    def restore(
        self,
        entries: Sequence[Entry],
        on_progress: OnProgress = ignore_progress,
        *,
        lost: bool = False,
    ) -> None:
        """Return to where these saved entries left off.

        `lost` says that our seats may have signed and sent something that is not among them. The
        next `flush` saves that fact, so that it outlasts another restart.
        """
        if lost:
            self._unsaved.append(LOST)
        still_lost = False
        done, total = 0, sum(map(len, entries))
        for entry in entries:
            if entry in (LOST, _FOUND):
                still_lost = entry == LOST
            elif entry[:1] == b"m":
                self._take(Message.read(entry[1:]), vouched=True)
            else:
                self.poll.receive(entry[1:])
            done += len(entry)
            on_progress(done, total)
        others = [seat for seat in self.referee.dealer.state.seats if seat not in self.seats]
        self._catch_up = CatchUp(self.referee, others, lost=lost or still_lost)
        self._note_progress()

    @property
    def unheard(self) -> tuple[int, ...]:
        """After `restore`, the seats whose laptops must be heard before ours plays on."""
        return self._catch_up.unheard

    def receive(self, sender: bytes, sync: Sync) -> None:
        self._settle()
        peer = self.peers.setdefault(sender, Peer())
        peer.hear(sync.status)
        for raw in sync.messages:
            try:
                message = Message.read(raw)
            except Malformed:
                break
            peer.has(message, self.referee)
            if self._read(message):
                self._unsaved.append(b"m" + raw)
        for raw in sync.ballots:
            self.poll.receive(raw)
        self._note_progress()

    def advance(self) -> bool:
        """Do one piece of work that needs nobody's choice, and say whether there was any."""
        if self._settle():
            return True
        for seat in self._playing():
            if self.poll.has_lapsed(seat.number):
                self._cast(seat, ())
                return True
            if (leavers := self.poll.decided(seat.number)) and self._catch_up.allows_drop(leavers):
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

    def may_vote(self, leavers: Iterable[int]) -> bool:
        """Whether a seat of ours could now vote, and then sign, to go on without `leavers`."""
        wish = tuple(sorted(set(leavers)))
        return (
            bool(self.referee.steps)
            and may_drop(self.referee.dealer.state.seats, wish)
            and any(seat.number not in wish for seat in self._playing())
            and not self._catch_up.lost
        )

    def vote(self, leavers: Iterable[int]) -> None:
        """Have all our seats vote to go on without `leavers`. With none, withdraw the vote."""
        self._settle()
        wish = tuple(sorted(set(leavers)))
        if wish and not self.may_vote(wish):
            return
        for seat in self._playing():
            if seat.number not in wish and self.poll.standing_vote(seat.number) != wish:
                self._cast(seat, wish)

    def tick(self, in_touch: Collection[int] = ()) -> None:
        """Call this about once a second: it is how losses get repaired.

        `in_touch` are the seats that some player has heard lately, even if we cannot reach them.
        """
        self._catch_up.tick(in_touch)
        for peer in self.peers.values():
            peer.tick()

    def peers_agree(self) -> bool:
        """Whether every peer has said that it holds just what we hold."""
        ours = status_of(self.referee, self.poll.ballots())
        return all(peer.status and peer.status.matches(ours) for peer in self.peers.values())

    def save(self) -> None:
        if self._unsaved:
            self._save(self._unsaved)
            self._unsaved = []

    def flush(self) -> list[tuple[bytes, Sync]]:
        """Save what is new, and then return what to send to whom."""
        self.save()
        ballots = self.poll.ballots()
        status = status_of(self.referee, ballots)
        return [
            (name, sync)
            for name, peer in self.peers.items()
            for sync in peer.update(self.referee, self._fresh, status, ballots, self.conflict)
        ]

    def _playing(self) -> list[Seat]:
        playing = () if self.referee.over else self.referee.dealer.state.seats
        return [seat for number, seat in self.seats.items() if number in playing]

    def _speaking(self) -> list[Seat]:
        return [] if self.unheard else self._playing()

    def _note_progress(self) -> None:
        self._catch_up.update(self.peers)
        if self._catch_up.lost and not self.unheard:
            self._catch_up.lost = False
            self._unsaved.append(_FOUND)

    def _cast(self, seat: Seat, leavers: tuple[int, ...]) -> None:
        self._unsaved.append(b"b" + self.poll.cast(seat, leavers))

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
        news = fair.alongside(
            lambda: self._take(message), next_shuffle(self.referee, message, self.seats)
        )
        if self.referee.heads[-1] != head:
            self._on_step()
        return news

    def _take(self, message: Message, *, vouched: bool = False) -> bool:
        """Give a message to the referee and the conflict finder. Say whether either kept it."""
        conflict = None if self.conflict else self._finder.find(message)
        self.conflict = self.conflict or conflict
        if accepted := self.referee.receive(message, vouched=vouched):
            self._finder.add(message)
        return accepted or conflict is not None
