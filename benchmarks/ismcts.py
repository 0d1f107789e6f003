"""OpenSpiel's ISMCTS bot, given a time for each move in place of a count of simulations."""

import sys
import time
from typing import Any

import numpy as np
from open_spiel.python.algorithms import ismcts, mcts

from p2pcats import Bot
from p2pcats.bots.adapters.arrays import MOVES
from p2pcats.bots.adapters.openspiel import state_from
from p2pcats.games import Move, View

#: Near the usual 1/sqrt(2) for returns between 0 and 1.
EXPLORATION = 0.7
#: Cat Ass Trophy has about as many moves as there is time for simulations, so visits say nothing.
FINAL_POLICY = {
    "trophy": ismcts.ISMCTSFinalPolicyType.MAX_VALUE,
    "happy": ismcts.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
}


class TimeUp(Exception):
    pass


class Rollouts(mcts.RandomRolloutEvaluator):
    """The stock random rollout, played on the match itself so that the adapter costs it no time."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self.deadline = deadline
        self.count = 0

    def evaluate(self, state: Any) -> Any:
        match, rng = state.table.match, state.table.rng
        while not match.over:
            match.push(rng.choice(match.legal_moves))
        self.count += 1
        return np.array(state.returns())


class Timed(ismcts.ISMCTSBot):
    def sample_root_state(self, state: Any) -> Any:
        if self._root_node.total_visits > 0 and time.process_time() >= self._evaluator.deadline:
            raise TimeUp
        return super().sample_root_state(state)

    def run_search(self, state: Any) -> Any:
        try:
            return super().run_search(state)
        except TimeUp:
            return self.get_final_policy(state, self._root_node)


class Ismcts(Bot):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        #: The rollouts made for each move that had an alternative.
        self.rollouts: list[int] = []

    def choose(self, view: View[Any]) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        rollouts = Rollouts(time.process_time() + self.seconds)
        state = state_from(view, self.rng)
        bot = Timed(
            state.get_game(),
            rollouts,
            uct_c=EXPLORATION,
            max_simulations=sys.maxsize,
            random_state=np.random.RandomState(self.rng.getrandbits(32)),
            final_policy_type=FINAL_POLICY[view.game],
        )
        action = bot.step(state)
        self.rollouts.append(rollouts.count)
        return MOVES[view.game][action]
