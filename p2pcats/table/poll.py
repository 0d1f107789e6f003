"""The poll that comes before a drop. Ballots are no part of the log, and prove nothing.

A seat signs one drop in an epoch, so rival drops could block each other for ever. They cannot
here, because stayers sign in seat order: the first when every stayer's ballot agrees, and each
later one when all before it have signed a drop that it voted for. A drop that waits for a seat
which signed another thus waits on a drop that has reached a higher seat, and that cannot go on
without end.

A vote counts only for a drop that began at the head where it was cast. Otherwise the lowest stayer
could keep an old one, and use it to cancel a later roll.
"""

from p2pcats.fair import digest
from p2pcats.table.messages import MARK, Signed
from p2pcats.table.referee import Referee, may_drop
from p2pcats.table.seat import Seat
from p2pcats.table.wire import Count, Fields, Hash, Malformed, unpack

MAX_BALLOT = 256


class Ballot(Fields, frozen=True):
    """While the log stands at `head`, I would go on without `leavers`. None withdraws that."""

    head: Hash
    seat: Count
    serial: Count
    leavers: tuple[Count, ...]


class Poll:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._latest: dict[int, tuple[Ballot, Signed]] = {}
        # (epoch, seat, leavers, head)
        self._cast: set[tuple[int, int, tuple[int, ...], bytes]] = set()

    def votes(self) -> dict[int, tuple[int, ...]]:
        """By seat, whom it wants to go on without. Votes lapse when the game moves."""
        return {ballot.seat: ballot.leavers for ballot, _ in self._current() if ballot.leavers}

    def ballots(self) -> dict[bytes, bytes]:
        """The ballots that count now, by their marks."""
        return {digest("ballot", s.payload)[:MARK]: s.raw for _, s in self._current()}

    def cast(self, seat: Seat, leavers: tuple[int, ...]) -> bytes:
        serial = max([b.serial + 1 for b, _ in self._current() if b.seat == seat.number], default=0)
        ballot = Ballot(self._referee.heads[-1], seat.number, serial, leavers)
        raw = Signed.by(seat.identity, "ballot", ballot).raw
        self.receive(raw)
        return raw

    def receive(self, raw: bytes) -> None:
        referee, signed = self._referee, Signed(raw[: MAX_BALLOT + 1])
        try:
            ballot: Ballot = unpack(signed.payload, Ballot)
        except Malformed:
            return
        seats = referee.dealer.state.seats
        if ballot.head != referee.heads[-1] or ballot.seat not in seats or not referee.steps:
            return
        if ballot.leavers and (
            ballot.seat in ballot.leavers or not may_drop(seats, ballot.leavers)
        ):
            return
        if any(b.seat == ballot.seat and b.serial >= ballot.serial for b, _ in self._current()):
            return
        if signed.is_from(referee.terms.players[ballot.seat].key, "ballot"):
            self._latest[ballot.seat] = ballot, signed
            self._cast.add((referee.dealer.epoch, ballot.seat, ballot.leavers, ballot.head))

    def decided(self, seat: int) -> tuple[int, ...]:
        """The leavers whose drop this seat should sign now, if any."""
        referee = self._referee
        if seat in referee.drops:
            return ()
        signed = {other: drop.leavers for other, (_, drop) in referee.drops.items()}
        votes = self.votes()
        for epoch, voter, leavers, head in sorted(self._cast):
            if (epoch, voter) == (referee.dealer.epoch, seat) and leavers:
                stayers = [other for other in referee.dealer.state.seats if other not in leavers]
                earlier = stayers[: stayers.index(seat)]
                said = [signed.get(s) for s in earlier] or [votes.get(s) for s in stayers]
                if all(each == leavers for each in said) and (
                    not earlier or referee.drops[earlier[0]][1].head == head
                ):
                    return leavers
        return ()

    def _current(self) -> list[tuple[Ballot, Signed]]:
        return [pair for pair in self._latest.values() if pair[0].head == self._referee.heads[-1]]
