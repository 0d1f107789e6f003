"""Adds results up into an arena's figures."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from p2pcats.bots.arena.entrants import Entrant
from p2pcats.bots.arena.estimate import Estimate
from p2pcats.bots.arena.game_loop import GameResult, Timing
from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.saved import SavedFault, SavedGame


@dataclass
class BotStanding:
    """One bot's results. Rates and means are for each seat that it filled."""

    entrant: Entrant
    name: str
    wins: Estimate = field(default_factory=lambda: Estimate((0.0, 1.0)))
    #: Leaves out the games that it forfeited, whose scores are partly greedy's.
    score: Estimate = field(default_factory=Estimate)
    timing: Timing = field(default_factory=Timing)
    played: int = 0
    faults: int = 0
    forfeits: int = 0
    #: With its game's number.
    first_fault: tuple[int, SavedFault] | None = None


class Standings:
    """Give it the results in order, and then call `end_deal`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = 0
        self.standings = list(map(BotStanding, plan.entrants, plan.names))
        # The first bot's figures less the second's, deal by deal.
        self.win_lead = Estimate((-1.0, 1.0))
        self.score_lead = Estimate()
        self._numbers = {name: bot for bot, name in enumerate(plan.names)}
        # By bot, its figures in this deal.
        self._wins: dict[int, list[float]] = defaultdict(list)
        self._scores: dict[int, list[int]] = defaultdict(list)

    def add(self, result: GameResult) -> None:
        saved = result.saved
        self.games += 1
        lineup = self.lineup(saved)
        for bot, win, score, place in zip(
            lineup, saved.wins, saved.scores, saved.places, strict=True
        ):
            self.standings[bot].played += 1
            self._wins[bot].append(win)
            if place is None:
                self.standings[bot].forfeits += 1
            else:
                self._scores[bot].append(score)
        for bot, timing in zip(lineup, result.timings, strict=False):
            self.standings[bot].timing.add(timing.moves, timing.seconds, timing.slowest)
        for fault in saved.faults:
            standing = self.standings[lineup[fault.seat]]
            standing.faults += 1
            standing.first_fault = standing.first_fault or (saved.number, fault)
        if self.games % self.plan.games_per_deal == 0:
            self.end_deal()

    def lineup(self, saved: SavedGame) -> list[int]:
        return [self._numbers[name] for name in saved.players]

    def end_deal(self) -> None:
        for bot, wins in self._wins.items():
            self.standings[bot].wins.add(sum(wins), len(wins))
        for bot, scores in self._scores.items():
            self.standings[bot].score.add(sum(scores), len(scores))
        if len(self.plan.bots) == 2 and 0 in self._scores and 1 in self._scores:
            weight = len(self._wins[0])
            for lead, values in ((self.win_lead, self._wins), (self.score_lead, self._scores)):
                first, second = (sum(values[bot]) / len(values[bot]) for bot in (0, 1))
                lead.add((first - second) * weight, weight)
        self._wins.clear()
        self._scores.clear()

    def ranked(self) -> list[BotStanding]:
        """A league's best first; otherwise in the order given."""
        if not self.plan.is_league:
            return self.standings
        return sorted(self.standings, key=lambda each: (-(each.wins.mean or 0), each.forfeits))

    def as_json(self) -> dict[str, Any]:
        """Everything but `timing` is fixed by the seed."""
        comparison = figures(self.win_lead, self.score_lead)
        return self.run_as_json() | {
            "bots": [
                {"name": each.entrant.about.name, "spec": each.entrant.spec, "played": each.played}
                | figures(each.wins, each.score)
                | {"faults": each.faults}
                | ({"forfeits": each.forfeits} if self.plan.is_league else {})
                for each in self.standings
            ],
            "comparison": None if self.win_lead.mean is None else comparison,
            "timing": timings(self.standings),
        }

    def run_as_json(self) -> dict[str, Any]:
        plan = self.plan
        return {"game": plan.game, "games": self.games, "seats": plan.seats, "seed": plan.seed}


def figures(wins: Estimate, score: Estimate) -> dict[str, Any]:
    return {
        "win_rate": wins.mean,
        "win_rate_ci": wins.interval,
        "mean_score": score.mean,
        "mean_score_ci": score.interval,
    }


def timings(standings: list[BotStanding]) -> list[dict[str, float | None]]:
    return [{"mean": each.timing.mean, "slowest": each.timing.slowest} for each in standings]
