"""What a run plays: who sits where in each game, and with which cards."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from math import ceil
from typing import ClassVar

from msgspec import Struct

from p2pcats.bots.arena import schedule
from p2pcats.bots.arena.entrants import Entrant, unique_names
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Match
from p2pcats.games.rules import Rules
from p2pcats.text import clean

MAX_BOTS = 200


class Fixture(Struct, frozen=True):
    """One game that is to be played."""

    #: From 1.
    number: int
    #: By seat, the bot's place in the plan's `entrants`.
    lineup: schedule.Lineup
    #: The seeds for the cards and dice, and for the bots' own choices.
    deal: str
    luck: str


@dataclass(frozen=True)
class Plan:
    """The arena's plan, in which every bot plays each deal from every seat."""

    command: ClassVar[str] = "arena"

    game: str
    bots: tuple[Entrant, ...]
    seats: int
    seed: int
    rules: Rules
    move_time: float
    #: If there are any, each of `bots` meets these instead of the others.
    against: tuple[Entrant, ...] = ()

    def check(self) -> None:
        GAMES[self.game].check(self.seats, self.rules)
        for entrant in self.entrants:
            entrant.about.check(self.game, self.seats)
        if len(self.against) >= self.seats:
            raise Problem(f"{self.seats} seats have no room for {len(self.against)} opponents")
        if self.is_league and len(self.bots) > MAX_BOTS:
            raise Problem(f"a league has at most {MAX_BOTS} bots, not {len(self.bots)}")

    @cached_property
    def entrants(self) -> tuple[Entrant, ...]:
        return self.bots + self.against

    @cached_property
    def names(self) -> list[str]:
        return unique_names(self.entrants)

    @cached_property
    def specs(self) -> list[str]:
        """Safe to show and to encode, which a path need not be."""
        return [clean(entrant.spec, 1000) for entrant in self.entrants]

    @property
    def is_league(self) -> bool:
        """Whether the bots take turns at the table and are ranked. A fault then forfeits a game."""
        return not self.against and len(self.bots) > self.seats

    @property
    def games_per_deal(self) -> int:
        return len(self.bots) if self.is_league else len(self._tables) * self.seats

    @property
    def usual_games(self) -> int:
        return max(round(1000 / self.games_per_deal), 1) * self.games_per_deal

    @property
    def fewest_games(self) -> int:
        """How many it takes for every bot to have played."""
        if self.is_league:
            return ceil(len(self.bots) / self.seats)
        return self.games_per_deal - self.seats + 1

    def fixtures(self) -> Iterator[Fixture]:
        """The games in order, without end. They do not depend on how many will be played."""
        if not self.is_league:
            return map(self.fixture, count(1))
        rng = random.Random(f"{self.seed} lineups")
        return map(self._fixture, count(1), schedule.lineups(len(self.bots), self.seats, rng))

    def fixture(self, number: int) -> Fixture:
        if self.is_league:
            return next(islice(self.fixtures(), number - 1, None))
        deal, within = divmod(number - 1, self.games_per_deal)
        table, turn = divmod(within, self.seats)
        # Rotation keeps neighbours, who feed each other cards, so each deal also reorders them.
        bots = schedule.shuffled(self._tables[table], random.Random(f"{self.seed} order {deal}"))
        return self._fixture(number, (*bots[turn:], *bots[:turn]))

    def match(self, fixture: Fixture) -> Match:
        return GAMES[self.game].match(self.seats, random.Random(fixture.deal), self.rules)

    def _fixture(self, number: int, lineup: schedule.Lineup) -> Fixture:
        deal = (number - 1) // self.games_per_deal
        # Tables share their luck too, so that two versions of a bot differ less.
        luck = f"{self.seed} bots {deal} {(number - 1) % self.seats}"
        return Fixture(number, lineup, f"{self.seed} deal {deal}", luck)

    @cached_property
    def _tables(self) -> list[tuple[int, ...]]:
        """Outside a league, the groups that play every deal."""
        bots = range(len(self.bots))
        opponents = range(len(self.bots), len(self.entrants))
        groups: list[Sequence[int]] = [[bot, *opponents] for bot in bots] if opponents else [bots]
        return [(*group, *[group[-1]] * (self.seats - len(group))) for group in groups]
