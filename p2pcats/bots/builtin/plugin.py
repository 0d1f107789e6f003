"""The bots that come with p2pcats, registered as any plugin's are."""

from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.bots.builtin.greedy import Greedy
from p2pcats.bots.builtin.search import Search
from p2pcats.bots.plugins.hooks import hookimpl
from p2pcats.games import Move, View


class RandomBot(Bot):
    """Picks any legal move."""

    def choose(self, view: View[Any]) -> Move:
        return self.rng.choice(view.legal_moves)


@hookimpl
def p2pcats_bots() -> dict[str, type[Bot]]:
    return {"random": RandomBot, "greedy": Greedy, "search": Search}
