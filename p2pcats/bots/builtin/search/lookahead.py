"""Information-set search: race the best-looking moves through games sampled from the view.

Every seat in a sample is judged on its own view of that sample, so no simulated player, me
included, acts on cards that it could not have seen.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from p2pcats.bots.builtin.rating import Budget, Rating
from p2pcats.bots.builtin.search.happy import HappyJudge
from p2pcats.bots.builtin.search.judge import Judge, Option
from p2pcats.bots.builtin.search.trophy import TrophyJudge
from p2pcats.games import IllegalMove, Match, Move, View

JUDGES: dict[str, type[Judge[Any]]] = {"happy": HappyJudge, "trophy": TrophyJudge}

_RUNNERS = 5
#: A move that looks this many points worse than the best is not worth a sample.
_HOPELESS = 1.5
#: How far the samples can outweigh the first impression, and how many it takes to get halfway.
_TRUST = 0.7
_HALFWAY = 8
#: A move leaves the race when it trails by this many standard errors.
_SURE = 2.0


@dataclass
class _Candidate:
    option: Option
    #: My chance to win, at first sight and then in each sample.
    impression: float
    results: list[float] = field(default_factory=list)

    def chance(self) -> float:
        if not (count := len(self.results)):
            return self.impression
        trust = _TRUST * count / (count + _HALFWAY)
        return self.impression + trust * (sum(self.results) / count - self.impression)

    def trails(self, leader: "_Candidate") -> bool:
        gaps = [a - b for a, b in zip(leader.results, self.results, strict=True)]
        mean = sum(gaps) / len(gaps)
        error = sqrt(sum([(gap - mean) ** 2 for gap in gaps])) / len(gaps)
        return leader.chance() - self.chance() >= _SURE * _TRUST * error


class _OutOfTime(Exception):
    pass


def search(view: View[Any], rng: random.Random, samples: int, late: Callable[[], bool]) -> Move:
    """The best move after at most `samples` sampled games, or as soon as it is `late()`."""
    if not view.legal_moves:
        raise IllegalMove("it is not your turn")
    judge = JUDGES[view.game](view)
    if move := judge.obvious():
        return move
    options = judge.options(thorough=True)
    runners = [_Candidate(option, judge.chance(option)) for option in options]
    runners.sort(key=_Candidate.chance, reverse=True)
    least = runners[0].option.gain - _HOPELESS
    runners = [runner for runner in runners if runner.option.gain >= least][:_RUNNERS]
    for count in range(1, samples + 1):
        if len(runners) == 1 or all(runner.option.final for runner in runners):
            break
        # Every move meets the same hidden cards and the same luck, so few samples tell them apart.
        sample, luck = view.sample(rng), rng.random()
        try:
            results = [_result(judge, sample, runner, luck, late) for runner in runners]
        except _OutOfTime:
            break
        for runner, result in zip(runners, results, strict=True):
            runner.results.append(result)
        runners.sort(key=_Candidate.chance, reverse=True)
        if count % _HALFWAY == 0:
            runners[1:] = [runner for runner in runners[1:] if not runner.trails(runners[0])]
    return runners[0].option.move


def _result(
    root: Judge[Any], sample: Match, runner: _Candidate, luck: float, late: Callable[[], bool]
) -> float:
    """My chance to win if I make the runner's move, judged when I next have to think."""
    if runner.option.final:
        # Sampled hands are worse than those that players have kept, so scoring them would flatter.
        return runner.impression
    match = sample.copy(random.Random(luck))
    match.push(runner.option.move)
    while not late():
        judge = type(root)(match.view(root.seat if match.over else match.turn))
        if judge.scorings != root.scorings:
            return type(root)(match.view(root.seat)).chance(None)
        if judge.seat != root.seat:
            match.push(judge.expected())
        elif move := judge.best() if judge.midway else judge.obvious():
            match.push(move)
        else:
            return max(map(judge.chance, judge.options()[:_RUNNERS]))
    raise _OutOfTime


def rate_moves(view: View[Any], rng: random.Random, budget: Budget) -> list[Rating]:
    best = search(view, rng, budget.samples, lambda: budget.seconds_left() <= 0)
    judge = JUDGES[view.game](view)
    gains = {} if judge.obvious() else {o.move: o.gain for o in judge.options(thorough=True)}
    ratings = [Rating(move, gains.get(move, 0), move == best) for move in view.legal_moves]
    return sorted(ratings, key=lambda rating: (rating.share, rating.worth), reverse=True)
