"""The bots that come with p2pcats, registered as any plugin's are."""

from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.bots.greedy import Greedy
from p2pcats.bots.hooks import hookimpl
from p2pcats.bots.search import Search
from p2pcats.games import Move, View


class Random(Bot):
    """Picks any legal move."""

    def choose(self, view: View[Any]) -> Move:
        return self.rng.choice(view.legal_moves)


@hookimpl
def p2pcats_bots() -> dict[str, type[Bot]]:
    return {"random": Random, "greedy": Greedy, "search": Search}
