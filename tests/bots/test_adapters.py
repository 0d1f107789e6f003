import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts
from pettingzoo.test import api_test, seed_test

from p2pcats.bots.adapters.arrays import ACTIONS, MOVES, observe
from p2pcats.bots.adapters.openspiel import state_from
from p2pcats.bots.adapters.pettingzoo import env
from p2pcats.errors import Problem
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Discard
from tests.tables import TABLES


def midgame(game, players=2, moves=7, seed=0):
    rng = random.Random(seed)
    match = GAMES[game].match(players, rng)
    for _ in range(moves):
        match.push(rng.choice(match.legal_moves))
    return match


# PettingZoo exempts its own masked games from these two remarks by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy", "ignore:Observation space for")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_environments_pass_pettingzoos_own_tests(game, players):
    api_test(env(game, players), num_cycles=30)
    seed_test(lambda: env(game, players), num_cycles=30)


@pytest.mark.parametrize("game", GAMES)
def test_an_episode_masks_to_the_legal_moves_and_rewards_the_winners(game):
    table, rng, rewards = env(game, 3, render_mode="ansi"), random.Random(1), {}
    table.reset(seed=1)
    assert "player_1" in table.render()
    for agent in table.agent_iter():
        seen, rewards[agent], over, *_ = table.last()
        view = table.unwrapped.view(agent)
        legal = np.flatnonzero(seen["action_mask"])
        assert {MOVES[game][action] for action in legal} == set(view.legal_moves)
        table.step(None if over else rng.choice(legal))
    winners = {f"player_{seat}": 1 / len(view.winners) for seat in view.winners}
    assert {agent: reward for agent, reward in rewards.items() if reward} == winners


def test_bad_arguments_and_actions_are_refused():
    table = env("happy")
    table.reset(seed=0)
    for action in (-1, 10**6, ACTIONS["happy"][Discard(1)]):
        with pytest.raises(IllegalMove):
            table.step(action)
    with pytest.raises(Problem, match="trophy and happy"):
        env("chess")
    with pytest.raises(Problem, match="2 to 4 players"):
        env("happy", 5)
    with pytest.raises(Problem, match="did you mean rounds"):
        env("trophy", rules={"round": 1})


@pytest.mark.parametrize("game", GAMES)
def test_a_pickled_environment_carries_on_as_the_original_does(game):
    table = pickle.loads(pickle.dumps(env(game)))
    table.reset(seed=1)
    copy = pickle.loads(pickle.dumps(table))
    for _ in range(15):
        action = np.flatnonzero(table.last()[0]["action_mask"])[-1]
        table.step(action)
        copy.step(action)
    assert copy.unwrapped.view("player_0") == table.unwrapped.view("player_0")


def test_an_environment_takes_house_rules():
    table = env("trophy", rules={"turn_limit": 7})
    table.reset(seed=0)
    assert table.unwrapped.view("player_0").turns_left == 7


@pytest.mark.parametrize("game", GAMES)
def test_an_observation_holds_my_secrets_and_nobody_elses(game):
    match = midgame(game)
    mine, other = match.view(match.turn), 1 - match.turn
    guess = mine.sample(random.Random(1))
    assert np.array_equal(observe(guess.view(mine.seat)), observe(mine))
    assert not np.array_equal(observe(guess.view(other)), observe(match.view(other)))


@pytest.mark.parametrize(("game", "players"), [("trophy", 2), ("trophy", 3), ("happy", 4)])
def test_games_pass_openspiels_random_simulation(game, players):
    loaded = pyspiel.load_game(f"p2pcats_{game}(players={players})")
    pyspiel.random_sim_test(loaded, num_sims=1, serialize=True, verbose=False)
    assert pickle.loads(pickle.dumps(loaded)).num_players() == players


@pytest.mark.parametrize("game", GAMES)
def test_resampling_changes_only_what_the_player_cannot_see(game):
    rng = random.Random(2)
    for moves in range(12):
        match = midgame(game, moves=moves)
        me, state = match.turn, state_from(match.view(match.turn), rng)
        again = state.resample_from_infostate(me, rng.random)
        assert again.current_player() == me
        assert again.legal_actions() == sorted(ACTIONS[game][move] for move in match.legal_moves)
        assert again.information_state_string(me) == state.information_state_string(me)
        assert again.information_state_string(1 - me) != state.information_state_string(1 - me)


@pytest.mark.parametrize("game", GAMES)
def test_openspiels_ismcts_plays_from_a_view(game):
    match = midgame(game, moves=0)
    state = state_from(match.view(match.turn), random.Random(3))
    bot = ismcts.ISMCTSBot(state.get_game(), mcts.RandomRolloutEvaluator(), 1, max_simulations=10)
    assert MOVES[game][bot.step(state)] in match.legal_moves
