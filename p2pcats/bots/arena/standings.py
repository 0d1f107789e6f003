"""Adds outcomes up into an arena's results."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from p2pcats.bots.arena.estimate import Estimate
from p2pcats.bots.arena.plan import Entrant, Plan
from p2pcats.bots.arena.play import GameResult, Showing
from p2pcats.bots.faults import Fault


@dataclass
class Standing:
    """One bot's results. Rates and means are for each seat that it filled."""

    entrant: Entrant
    wins: Estimate = field(default_factory=lambda: Estimate((0.0, 1.0)))
    score: Estimate = field(default_factory=Estimate)
    played: int = 0
    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    faults: int = 0
    #: With its game's number, counting from 1.
    first_fault: tuple[int, Fault] | None = None

    @property
    def pace(self) -> float | None:
        return self.seconds / self.moves if self.moves else None


class Standings:
    """Give it the outcomes in order, and then call `end_deal`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = 0
        self.standings = [Standing(entrant) for entrant in plan.entrants]
        # The first bot's figures less the second's, deal by deal.
        self.win_lead = Estimate((-1.0, 1.0))
        self.score_lead = Estimate()
        self._deal: dict[int, list[Showing]] = defaultdict(list)

    def add(self, outcome: GameResult) -> None:
        self.games += 1
        for showing in outcome.seats:
            self._deal[showing.bot].append(showing)
            standing = self.standings[showing.bot]
            standing.played += 1
            standing.moves += showing.moves
            standing.seconds += showing.seconds
            standing.slowest = max(standing.slowest, showing.slowest)
            standing.faults += showing.faults
            if showing.first_fault and not standing.first_fault:
                standing.first_fault = self.games, showing.first_fault
        if self.games % self.plan.games_per_deal == 0:
            self.end_deal()

    def end_deal(self) -> None:
        means = {}
        for bot, showings in self._deal.items():
            count = len(showings)
            wins, score = sum(s.share for s in showings), sum(s.score for s in showings)
            self.standings[bot].wins.add(wins, count)
            self.standings[bot].score.add(score, count)
            means[bot] = wins / count, score / count
        if len(self.plan.bots) == 2 and 0 in means and 1 in means:
            weight = len(self._deal[0])
            self.win_lead.add((means[0][0] - means[1][0]) * weight, weight)
            self.score_lead.add((means[0][1] - means[1][1]) * weight, weight)
        self._deal.clear()

    def as_json(self) -> dict[str, Any]:
        """Everything but `timing` is fixed by the seed."""
        comparison = _figures(self.win_lead, self.score_lead)
        return {
            "game": self.plan.game,
            "games": self.games,
            "seats": self.plan.seats,
            "seed": self.plan.seed,
            "bots": [
                {"name": each.entrant.about.name, "spec": each.entrant.spec, "played": each.played}
                | _figures(each.wins, each.score)
                | {"faults": each.faults}
                for each in self.standings
            ],
            "comparison": None if self.win_lead.mean is None else comparison,
            "timing": [{"mean": each.pace, "slowest": each.slowest} for each in self.standings],
        }


def _figures(wins: Estimate, score: Estimate) -> dict[str, Any]:
    return {
        "win_rate": wins.mean,
        "win_rate_ci": wins.interval,
        "mean_score": score.mean,
        "mean_score_ci": score.interval,
    }
