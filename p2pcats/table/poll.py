"""The poll that comes before a drop. Ballots are no part of the log, and prove nothing.

A vote means now. A seat signs a drop only while its own vote stands, and a vote lapses when it is
withdrawn, when a step completes, when a leaver speaks and when the process restarts. Otherwise
another stayer could keep the vote, and use it to cancel a result that it has since seen.

A seat signs one drop in an epoch, so rival drops could block each other for ever. They cannot here,
because stayers sign in seat order. So the drop that has reached the highest seat lacks only seats
that have signed nothing, and their votes can always complete it.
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


def half_signed(signed: dict[int, tuple[int, ...]]) -> tuple[int, ...]:
    """Given `Poll.signed`, the leavers of the drop that the other stayers can complete.

    Those who signed can no longer play on, so the game needs this drop, or a drop of them.
    """
    return signed[max(signed)] if signed else ()


class Poll:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._latest: dict[int, tuple[Ballot, Signed]] = {}
        # By seat, what this process last voted for, and how the game stood. Only this makes a seat
        # sign: a ballot, even its own, may have been kept by somebody else and sent back.
        self._cast: dict[int, tuple[tuple[int, ...], object]] = {}

    def votes(self) -> dict[int, tuple[int, ...]]:
        """By seat, whom it wants to go on without. A signed drop is a vote that cannot lapse."""
        ballots = {ballot.seat: ballot.leavers for ballot, _ in self._current() if ballot.leavers}
        return ballots | self.signed()

    def ballots(self) -> dict[bytes, bytes]:
        """The ballots that count now, by their marks."""
        return {digest("ballot", s.payload)[:MARK]: s.raw for _, s in self._current()}

    def standing_vote(self, seat: int) -> tuple[int, ...]:
        """Whom one of our own seats has voted to go on without, unless that has lapsed."""
        leavers, situation = self._cast.get(seat, ((), None))
        return leavers if situation == self._situation(leavers) else ()

    def has_lapsed(self, seat: int) -> bool:
        """Whether others still count a vote that one of our own seats no longer stands by."""
        return any(
            ballot.seat == seat and ballot.leavers != self.standing_vote(seat)
            for ballot, _ in self._current()
        )

    def cast(self, seat: Seat, leavers: tuple[int, ...]) -> bytes:
        serial = max([b.serial + 1 for b, _ in self._current() if b.seat == seat.number], default=0)
        ballot = Ballot(self._referee.heads[-1], seat.number, serial, leavers)
        raw = Signed.by(seat.identity, "ballot", ballot).raw
        self._cast[seat.number] = leavers, self._situation(leavers)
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

    def decided(self, seat: int) -> tuple[int, ...]:
        """The leavers whose drop one of our own seats should sign now, if any."""
        leavers = self.standing_vote(seat)
        if not leavers or seat in self._referee.drops:
            return ()
        signed, votes = self.signed(), self.votes()
        stayers = [other for other in self._referee.dealer.state.seats if other not in leavers]
        agreed = all((signed if other < seat else votes).get(other) == leavers for other in stayers)
        return leavers if agreed else ()

    def signed(self) -> dict[int, tuple[int, ...]]:
        """By seat, the leavers in its drop, if that could take effect on this log."""
        referee = self._referee
        return {seat: d.leavers for seat, (_, d) in referee.drops.items() if referee.fits(d)}

    def _situation(self, leavers: tuple[int, ...]) -> object:
        return self._referee.heads[-1], self._referee.pending.keys() & leavers

    def _current(self) -> list[tuple[Ballot, Signed]]:
        return [pair for pair in self._latest.values() if pair[0].head == self._referee.heads[-1]]
