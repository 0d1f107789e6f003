"""An installable plugin: `pip install ./plugins/sampler`, then `p2pcats bots`."""

import random

from p2pcats import Bot, hookimpl
from p2pcats.games import Match, Move
from p2pcats.games.happy import HappyView


class Sampler(Bot):
    """Tries each move in games sampled from its view, and plays them out at random."""

    games = ("happy",)

    def __init__(self, samples: int = 20) -> None:
        if samples < 1:
            raise ValueError("samples must be at least 1")
        self.samples = samples

    def choose(self, view: HappyView) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        worlds = [(view.sample(self.rng), self.rng.random()) for _ in range(self.samples)]
        # Every move meets the same guesses and the same luck, so that fewer samples will do.
        return max(
            view.legal_moves,
            key=lambda move: sum(lead(world, move, random.Random(seed)) for world, seed in worlds),
        )


def lead(world: Match, move: Move, rng: random.Random) -> int:
    """How far ahead of the best rival this move ends, if everyone then plays at random."""
    match, me = world.copy(rng), world.turn
    match.push(move)
    while not match.over:
        match.push(rng.choice(match.legal_moves))
    scores = [score or 0 for score in match.scores]
    return scores.pop(me) - max(scores)


@hookimpl
def p2pcats_bots() -> dict[str, type[Bot]]:
    return {"sampler": Sampler}
