import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from p2pcats import Bot
from p2pcats.bots.adapters.arrays import ACTIONS
from p2pcats.bots.adapters.gymnasium import env
from p2pcats.bots.arena import load_bot
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.games.happy import Discard


class Counting(Bot):
    def on_start(self, view):
        self.events, self.ended = 0, False

    def on_event(self, event):
        self.events += 1

    def on_end(self, view):
        self.ended = True

    def choose(self, view):
        assert self.events == len(view.history)
        return self.rng.choice(view.legal_moves)


def finish(table):
    """Play the first legal action to the end, and return all that the last step gave."""
    while True:
        _, reward, over, cut, info = table.step(table.action_masks().argmax())
        if over:
            return reward, cut, info["scores"].tolist(), table.view()
        assert (reward, cut, info) == (0, False, {})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_it_passes_gymnasiums_checker_with_no_warning(game):
    check_env(env(game, ["greedy", Counting(), "random"]))


@pytest.mark.parametrize("game", GAMES)
def test_an_episode_rewards_the_agents_share_and_shows_opponents_the_end(game):
    opponent, rewards = Counting(), set()
    table = env(game, [opponent])
    for seed in range(8):
        table.reset(seed=seed)
        reward, _, scores, view = finish(table)
        assert (reward, scores) == ((0 in view.winners) / len(view.winners), list(view.scores))
        assert opponent.ended
        rewards.add(reward)
    assert {0, 1} <= rewards


def test_a_pickle_carries_on_as_the_original_does_with_every_kind_of_opponent(author):
    plugin = author.write("""
        def choose(self, view):
            import random
            return random.choice([self.rng.choice(view.legal_moves), view.legal_moves[0]])
    """)
    opponents = [plugin, load_bot(plugin), Counting(), "search:samples=0"]
    table = pickle.loads(pickle.dumps(env("trophy", opponents, rules={"rounds": 1})))
    before = random.getstate()
    table.reset(seed=1)
    copy = pickle.loads(pickle.dumps(table))
    assert finish(copy) == finish(table)
    assert random.getstate() == before


def test_an_illegal_action_ends_the_episode_and_says_why():
    table = env("happy")
    for action in (ACTIONS["happy"][Discard(1)], 10**6):
        table.reset(seed=1)
        _, reward, over, _, info = table.step(action)
        assert (reward, over, bool(info["illegal"])) == (-1, True, True)
        with pytest.raises(gymnasium.error.ResetNeeded):
            table.step(0)


def test_an_episode_always_has_a_move_for_the_agent():
    table = env("trophy", ["random"] * 3, rules={"rounds": 1, "turn_limit": 1})
    assert all(table.reset(seed=seed)[0]["action_mask"].any() for seed in range(5))


def test_vector_environments_reset_themselves():
    tables = gymnasium.make_vec("p2pcats/trophy-v0", 2, opponents=["greedy"], rules={"rounds": 1})
    seen, ended = tables.reset(seed=0)[0], np.zeros(2)
    for _ in range(20):
        seen, rewards, over, *_ = tables.step(seen["action_mask"].argmax(1))
        ended += over
        assert rewards.min() >= 0
    assert ended.min() > 1


def test_opponents_that_cannot_play_are_refused_at_once(author):
    with pytest.raises(Problem, match="2 to 4 players, not 5"):
        env("happy", ["random"] * 4)
    with pytest.raises(Problem, match="does not play happy"):
        env("happy", [author.write("games = 'trophy'\ndef choose(self, view): ...")])
    with pytest.raises(TypeError, match="must be a list"):
        env("happy", "greedy")
