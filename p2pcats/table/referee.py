"""The referee reads the log. The same one serves play, spectators, resuming and `verify`.

What must stay true:

- It holds public facts only, and the same messages lead it to the same verdict anywhere.
- A seat is blamed only for what it signed: a message that extends this very log and is invalid,
  two messages for one place, or moves that its shown cards prove false. All else is ignored.
- Once it has a result or a culprit, nothing changes them.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from p2pcats.fair import BadProof, digest
from p2pcats.games.needs import Need
from p2pcats.games.state import Concealed
from p2pcats.table.dealer import CryptoDealer, Foul
from p2pcats.table.messages import Body, Drop, Message, Result
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed


@dataclass(frozen=True, slots=True)
class Step:
    """A completed step. A drop stands in the place of the step that it cancelled."""

    epoch: int
    need: Need | None
    asked: type[Body]
    messages: tuple[Message, ...]  # in seat order
    events: int  # how long the game's history was before it
    shown: int  # how many cards had been shown before it
    leavers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Blame:
    seat: int
    step: int
    reason: str
    #: The message that proves it, unless the log does so alone.
    evidence: Message | None


def may_drop(seats: Collection[int], leavers: tuple[int, ...]) -> bool:
    """Those who stay must be at least two, and a strict majority."""
    listed_once = leavers == tuple(seat for seat in seats if seat in leavers)
    return listed_once and 0 < 2 * len(leavers) < len(seats)


class Referee:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._begin()

    def _begin(self) -> None:
        self.dealer = CryptoDealer(self.terms)
        self.steps: list[Step] = []
        #: heads[n] is the hash of the first n steps.
        self.heads = [self.terms.id]
        #: The number of this epoch's first step.
        self.epoch_start = 0
        self.pending: dict[int, Message] = {}
        self.drops: dict[int, tuple[Message, Drop]] = {}
        self.blame: Blame | None = None
        self.finished = False
        self._learnt: dict[int, Any] = {}
        self._places: dict[object, bytes] = {}
        self._last_spoke: dict[int, int] = {}  # by seat, the step
        self._script = self.dealer.from_the_start()
        self.request = next(self._script)

    @property
    def over(self) -> bool:
        return self.finished or self.blame is not None

    @property
    def digest(self) -> bytes:
        """The hash of the game. It leaves out the closing step, which can take two forms."""
        return self.heads[-2] if self.finished else self.heads[-1]

    def awaited(self) -> tuple[int, ...]:
        """The seats whose message this step still lacks."""
        return () if self.over else tuple(s for s in self.request.speakers if s not in self.pending)

    def context(self, seat: int, ahead: int = 0) -> bytes:
        """What binds a seat's proofs and commitments to this step, or to one that is `ahead`."""
        return digest("context", self.terms.id, self.dealer.epoch, ahead + len(self.steps), seat)

    def since(self, step: int) -> Iterator[Message]:
        """All that is held from `step` on, in an order that another referee can follow."""
        for number in range(step, len(self.steps)):
            yield from self.steps[number].messages
        yield from self.pending.values()
        yield from self._aside()

    def loose(self) -> list[Message]:
        """What even a longer log may lack: the drops signed so far, and the evidence.

        Of two messages for one place, the longer log may hold either, so both are evidence.
        """
        return [*(self.pending.values() if self.blame else ()), *self._aside()]

    def _aside(self) -> list[Message]:
        evidence = [self.blame.evidence] if self.blame and self.blame.evidence else []
        return [message for message, _ in self.drops.values()] + evidence

    def receive(self, message: Message, *, vouched: bool = False) -> bool:
        """Take a message, and say whether it told us anything.

        `vouched` means that the caller has already checked its signature.
        """
        if self.over or not self._belongs(message) or self._places.get(message.place) == message.id:
            return False
        if not vouched and not message.is_from(self.terms.players[message.seat].key):
            return False
        try:
            self._accept(message)
        except (Foul, BadProof, Malformed) as foul:
            self.blame = Blame(message.seat, message.step, _charge(message, foul), message)
        except Concealed as concealed:
            self.blame = Blame(concealed.seat, len(self.steps) - 1, str(concealed), None)
            # The log ends with this step, and a record may hold nothing after its end.
            self.drops = {}
        return True

    def _belongs(self, message: Message) -> bool:
        """Whether it follows on from some point of this log, and comes from a seat in play."""
        if message.table != self.terms.id or message.seat not in self.dealer.state.seats:
            return False
        if message.step > len(self.steps) or message.parent != self.heads[message.step]:
            return False
        if message.step == len(self.steps):
            return message.epoch == self.dealer.epoch
        step = self.steps[message.step]
        cancelled = step.leavers and message.kind != Drop.kind
        return message.epoch == step.epoch and not cancelled

    def _accept(self, message: Message) -> None:
        seat = message.seat
        if message.place in self._places:
            raise Foul("it differs from another that the same key signed for the same step")
        if message.kind == Drop.kind:
            self.drops[seat] = message, self._check_drop(message)
        elif message.step < len(self.steps) or seat not in self.request.speakers:
            raise Foul("it was made out of turn")
        elif seat in self.drops and message.step > self.drops[seat][1].steps:
            raise Foul("the same key had signed a drop, and so promised to add nothing")
        elif message.kind != self.request.body.kind:
            raise Foul(f"the step called for a '{self.request.body.kind}' message")
        else:
            body = message.body(self.request.body)
            self._learnt[seat] = self.request.check(seat, self.context(seat), body)
            self.pending[seat] = message
            self._last_spoke[seat] = message.step
        self._places[message.place] = message.id
        if not self.awaited():
            self._complete_step()
        if not self.finished:
            self._drop_if_agreed()

    def _complete_step(self) -> None:
        learnt = dict(sorted(self._learnt.items()))
        self._append(self.pending)
        if self.request.body is Result:
            self._finish()
        else:
            self.request = self._script.send(learnt)

    def _append(self, said: dict[int, Message], leavers: tuple[int, ...] = ()) -> None:
        dealer, state = self.dealer, self.dealer.state
        ordered = tuple(said[seat] for seat in sorted(said))
        before = len(state.history), len(dealer.shown)
        self.steps.append(
            Step(dealer.epoch, state.need, self.request.body, ordered, *before, leavers)
        )
        self.heads.append(digest("step", self.heads[-1], *(message.id for message in ordered)))
        self.pending, self._learnt = {}, {}

    def _finish(self) -> None:
        self.finished = True
        self.drops = {}

    # Dropping players.

    def fits(self, drop: Drop) -> bool:
        """Whether the drop was signed at some point of this log."""
        return self.heads[drop.steps : drop.steps + 1] == [drop.head]

    def _check_drop(self, message: Message) -> Drop:
        drop = message.body(Drop)
        if message.step != self.epoch_start or drop.steps < max(self.epoch_start, 1):
            raise Foul("it does not belong to this epoch")
        if message.seat in drop.leavers or not may_drop(self.dealer.state.seats, drop.leavers):
            raise Foul("those who stay must include the signer, and be a majority")
        if drop.steps < self._last_spoke.get(message.seat, 0):
            # Otherwise a majority could erase whole rounds, even from their victim's record.
            raise Foul("it leaves out steps that the same key had built on")
        return drop

    def _drop_if_agreed(self) -> None:
        for leavers in {drop.leavers for _, drop in self.drops.values()}:
            agreed = {s: pair for s, pair in self.drops.items() if pair[1].leavers == leavers}
            if len(agreed) + len(leavers) == len(self.dealer.state.seats) and all(
                self.fits(drop) for _, drop in agreed.values()
            ):
                self._drop(leavers, agreed)
                return

    def _drop(self, leavers: tuple[int, ...], agreed: dict[int, tuple[Message, Drop]]) -> None:
        longest = max(drop.steps for _, drop in agreed.values())
        if longest < len(self.steps):
            # No stayer had these steps on signing, so they do not count. This is rare enough
            # that reading the log again is simpler than being able to undo a step.
            kept = self.steps[:longest]
            self._begin()
            for step in kept:
                for message in step.messages:
                    self.receive(message, vouched=True)
            self._places.update({message.place: message.id for message, _ in agreed.values()})
        self._append({seat: message for seat, (message, _) in agreed.items()}, leavers)
        if self.request.body is Result:
            # A leaver may hold every signature on this result, so there must be no other.
            self._finish()
            return
        self.drops = {}
        self.epoch_start = len(self.steps)
        commitments = {seat: drop.commitment for seat, (_, drop) in agreed.items()}
        self._script = self.dealer.without(leavers, commitments)
        self.request = next(self._script)


def _charge(message: Message, foul: Exception) -> str:
    known = {body.kind for body in Body.__subclasses__()}
    what = f"a '{message.kind}' message" if message.kind in known else "a message"
    return f"signed {what} that was refused: {foul}"
