"""Whom a laptop can vote to go on without, and when it offers that vote."""

from collections.abc import Collection
from dataclasses import dataclass

from p2pcats.app.game.worker import StepResult
from p2pcats.table.poll import half_signed
from p2pcats.table.referee import may_drop

#: A seat is late once it has held up a step this long, and stalls after that long.
LATE_AFTER = 2.0
STALLED_AFTER = 30.0


@dataclass(frozen=True)
class Votes:
    step: StepResult
    here: Collection[int]
    #: The seats in play whose laptops are silent, and those that have left for good.
    away: tuple[int, ...]
    left: tuple[int, ...]
    #: How long this laptop has been awake at this step.
    waited: float

    @property
    def holding_up(self) -> set[int]:
        return {*self.step.progress.awaited, *self.step.unheard}.difference(self.here)

    @property
    def late(self) -> tuple[int, ...]:
        return tuple(sorted(self.holding_up)) if self.waited > LATE_AFTER else ()

    @property
    def absent(self) -> tuple[int, ...]:
        return tuple(sorted({*self.away, *self.left}))

    def allows(self, leavers: tuple[int, ...]) -> bool:
        seats = self.step.progress.seats
        ours = any(seat in self.here for seat in leavers)
        return self.step.can_vote and not ours and may_drop(seats, leavers)

    @property
    def needed(self) -> tuple[int, ...]:
        """Whom we would have to go on without for the game to move, if that is allowed."""
        late, absent, begun = self.holding_up, set(self.absent), half_signed(self.step.signed_drops)
        blocking = tuple(sorted(absent if late & absent else late | absent)) if late else ()
        first = begun if absent.issuperset(begun) else ()
        return next(filter(self.allows, (first, blocking, begun, self.left)), ())

    @property
    def ballot(self) -> tuple[tuple[int, ...], ...]:
        """Each set of seats that we could vote on, the likeliest first."""
        progress = self.step.progress
        singles = [(seat,) for seat in progress.seats]
        proposals = (self.absent, self.left, *progress.votes.values(), self.needed, *singles)
        return tuple(filter(self.allows, dict.fromkeys(proposals)))

    @property
    def due(self) -> bool:
        stalled = bool(self.needed) and self.waited > STALLED_AFTER
        proposals = (*self.step.progress.votes.values(), self.absent, self.left)
        return stalled or any(map(self.allows, proposals))
