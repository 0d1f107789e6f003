"""Who sits where in each game of a tournament."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from pathlib import Path

from p2pcats.bots.debugging import prints_to_stderr
from p2pcats.bots.faults import BadBot
from p2pcats.bots.plugins.finder import find, probe
from p2pcats.bots.plugins.loader import About, survey
from p2pcats.bots.plugins.source import BUILT_IN
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer, BotConfig, seated
from p2pcats.bots.process.server import BotServer
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Match
from p2pcats.games.rules import Rules

MAX_TABLES = 10_000


@dataclass(frozen=True)
class Entrant:
    spec: str
    config: BotConfig
    about: About


def enter(spec: str, plugins: Path, log: Path, move_time: float, debug: bool = False) -> Entrant:
    """Find a bot and make one, so that a mistake is reported before any game is played."""
    if debug:
        with prints_to_stderr():
            config, about = find(spec, plugins, survey)
            seated(config, "", move_time, debug)
        return Entrant(spec, config, about)
    config, about = find(spec, plugins, lambda source: probe(source, client.LOAD_TIME, log))
    if config.source is BUILT_IN and not config.options:
        return Entrant(spec, config, about)
    with BotProcess(log) as process:
        try:
            process.ask(Answer, client.LOAD_TIME, BotServer.seat, config, "", move_time)
        except Lost as lost:
            raise BadBot(f"{about.name} could not start: {lost}") from None
    return Entrant(spec, config, about)


@dataclass(frozen=True)
class Plan:
    """Each deal is played at every table, once for each rotation of the seats.

    Games count from 0 here. Bots are named by their place in `entrants`.
    """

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
        if not self.against and comb(len(self.bots), self.seats) > MAX_TABLES:
            raise Problem(f"that league has over {MAX_TABLES:,} tables; use fewer bots or --seats")

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return self.bots + self.against

    @property
    def is_league(self) -> bool:
        return not self.against and len(self.bots) > self.seats

    @cached_property
    def tables(self) -> list[tuple[int, ...]]:
        bots = range(len(self.bots))
        if self.against:
            opponents = range(len(self.bots), len(self.entrants))
            return [self._filled([bot, *opponents]) for bot in bots]
        return list(combinations(bots, self.seats)) or [self._filled(bots)]

    @property
    def games_per_deal(self) -> int:
        return len(self.tables) * self.seats

    @property
    def fewest_games(self) -> int:
        """How many it takes for every bot to have played."""
        newest = len(self.bots) - 1
        return next(n for n, table in enumerate(self.tables) if newest in table) * self.seats + 1

    def lineup(self, number: int) -> list[int]:
        """By seat, the bot that plays there."""
        deal, within = divmod(number, self.games_per_deal)
        table, turn = divmod(within, self.seats)
        # Rotation keeps neighbours, who feed each other cards, so each deal also reorders them.
        order = random.Random(f"{self.seed} order {deal}")
        bots = sorted(self.tables[table], key=lambda _: order.random())
        return bots[turn:] + bots[:turn]

    def match(self, number: int) -> Match:
        rng = random.Random(f"{self.seed} deal {number // self.games_per_deal}")
        return GAMES[self.game].match(self.seats, rng, self.rules)

    def luck(self, number: int) -> str:
        """The seed for the bots' own choices. Tables share it, so two versions differ less."""
        return f"{self.seed} bots {number // self.games_per_deal} {number % self.seats}"

    def _filled(self, bots: Sequence[int]) -> tuple[int, ...]:
        return (*bots, *[bots[-1]] * (self.seats - len(bots)))
