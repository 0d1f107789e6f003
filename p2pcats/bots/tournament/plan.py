"""What a tournament plays: a league in which no deal is used twice."""

import hashlib
from dataclasses import dataclass
from math import ceil
from typing import ClassVar

from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.arena.schedule import Lineup
from p2pcats.bots.tournament.entries import Entry

_GAMES_EACH = 200


@dataclass(frozen=True)
class TournamentPlan(Plan):
    command: ClassVar[str] = "tournament"

    bots: tuple[Entry, ...]

    @property
    def is_league(self) -> bool:
        return True

    @property
    def games_per_deal(self) -> int:
        return 1

    @property
    def usual_games(self) -> int:
        """At least 200 for each entry. With two seats, every pair also meets equally often."""
        entries = len(self.bots)
        whole = entries * (entries - 1 if self.seats == 2 else 1)
        return ceil(entries * _GAMES_EACH / self.seats / whole) * whole

    def _fixture(self, number: int, lineup: Lineup) -> Fixture:
        deal, luck = (derived_seed(self.seed, purpose, number) for purpose in ("deal", "luck"))
        return Fixture(number, lineup, deal, luck)


def derived_seed(*parts: object) -> str:
    """A seed from which its parts cannot be worked out, so neither can any other seed."""
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:32]
