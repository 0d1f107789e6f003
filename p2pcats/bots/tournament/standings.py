"""A tournament's figures: the arena's, with ratings and the head-to-head results."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from p2pcats.bots.arena.game_loop import GameResult
from p2pcats.bots.arena.standings import BotStanding, Standings, figures, timings
from p2pcats.bots.tournament.entries import Rejected
from p2pcats.bots.tournament.plan import TournamentPlan
from p2pcats.bots.tournament.ratings import EntryRating, HeadToHead


@dataclass(frozen=True)
class Ranked:
    #: From 1.
    rank: int
    #: The best and the worst rank that the games leave open.
    rank_range: tuple[int, int]
    #: Its place in the plan.
    bot: int
    standing: BotStanding
    rating: EntryRating


class TournamentStandings(Standings):
    def __init__(self, plan: TournamentPlan, rejected: Sequence[Rejected]) -> None:
        super().__init__(plan)
        self.rejected = rejected
        self.head_to_head = HeadToHead(len(plan.bots), plan.seats)
        self._ranking: list[Ranked] = []

    def add(self, result: GameResult) -> None:
        super().add(result)
        self.head_to_head.add(self.lineup(result.saved), result.saved.places)
        self._ranking = []

    def ranking(self) -> list[Ranked]:
        """Best first."""
        self._ranking = self._ranking or self._rank()
        return self._ranking

    def as_json(self) -> dict[str, Any]:
        """Everything but `timing` is fixed by the seed."""
        ranking, results = self.ranking(), self.head_to_head
        return self.run_as_json() | {
            "entries": [self._entry_as_json(each) for each in ranking],
            "rejected": [asdict(each) for each in self.rejected],
            "head_to_head": [[results.share(a.bot, b.bot) for b in ranking] for a in ranking],
            "meetings": [[results.meetings(a.bot, b.bot) for b in ranking] for a in ranking],
            "timing": timings([each.standing for each in ranking]),
        }

    def _entry_as_json(self, each: Ranked) -> dict[str, Any]:
        standing = each.standing
        return {
            "name": standing.name,
            "spec": standing.entrant.spec,
            "rank": each.rank,
            "rank_range": each.rank_range,
            "rating": each.rating.value,
            "rating_ci": each.rating.interval,
            "too_close": [
                o.standing.name for o in self.ranking() if o.bot in each.rating.too_close
            ],
            "played": standing.played,
            **figures(standing.wins, standing.score),
            "forfeits": standing.forfeits,
        }

    def _rank(self) -> list[Ranked]:
        standings, bots = self.standings, range(len(self.standings))
        # A broken entry's rating is very low and very vague, and would move and blur the average.
        working = [bot for bot in bots if 2 * standings[bot].forfeits < standings[bot].played]
        ratings = self.head_to_head.ratings(working if working[1:] else bots)
        # Those that never finished a game come last, whatever the doubt about their ratings.
        broken = {bot for bot in bots if 0 < standings[bot].forfeits == standings[bot].played}
        best_first = sorted(bots, key=lambda bot: (bot in broken, -round(ratings[bot].value, 6)))
        ranking = []
        for above, bot in enumerate(best_first):
            close = ratings[bot].too_close
            close = close & broken if bot in broken else close - broken
            rating = replace(ratings[bot], too_close=close)
            may_pass = len(close.intersection(best_first[:above]))
            ranks = above + 1 - may_pass, above + 1 + len(close) - may_pass
            ranking.append(Ranked(above + 1, ranks, bot, standings[bot], rating))
        return ranking
