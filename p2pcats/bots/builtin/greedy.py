"""The fixed baseline, which also moves for any bot that fails to. Ties go to the first move."""

from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.bots.builtin.registry import strategy_for
from p2pcats.games import Move, View


class Greedy(Bot):
    """Takes whatever is best right now."""

    def choose(self, view: View[Any]) -> Move:
        return greedy_move(view)


def greedy_move(view: View[Any]) -> Move:
    return strategy_for(view.game).greedy(view)
