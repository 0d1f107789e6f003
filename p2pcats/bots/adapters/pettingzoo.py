"""The games as PettingZoo AEC environments, with action masks.

Seats pick in turn where the rules have them pick at once, and see no other pick. The only reward
comes at the end, and splits 1 among the winners.
"""

import random
from typing import Any, ClassVar

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    error.add_note("Install p2pcats with its [pettingzoo] extra.")
    raise

from p2pcats.bots.adapters.arrays import action_mask, observe
from p2pcats.errors import Problem
from p2pcats.games import GAMES, IllegalMove, View
from p2pcats.games.rules import Rules
from p2pcats.text import listed

__all__ = ["env"]


def env(
    game: str,
    players: int = 2,
    *,
    rules: dict[str, Any] | None = None,
    render_mode: str | None = None,
) -> Any:
    """An environment whose agents are "player_0" and up. An illegal action raises `IllegalMove`.

    `rules` is the game's section of a house rules file.
    """
    if game not in GAMES:
        raise Problem(f"there is no game '{game}'; the games are {listed([*GAMES])}")
    if render_mode not in (None, *_Env.metadata["render_modes"]):
        raise Problem(f"render_mode is 'ansi' or 'human', not '{render_mode}'")
    return OrderEnforcingWrapper(
        _Env(game, players, GAMES[game].rules.read(rules or {}), render_mode)
    )


class _Env(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "p2pcats_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, game: str, players: int, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._game = GAMES[game]
        self._rules = rules
        self._rng = random.Random()
        self._match = self._game.match(players, self._rng, rules)
        shape, actions = observe(self._match.view(0)).shape, len(self._game.moves)
        self.action_spaces: dict[str, Any] = {}
        self.observation_spaces: dict[str, Any] = {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(actions)
            self.observation_spaces[agent] = spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = self.possible_agents[:]
        self._match = self._game.match(len(self.agents), self._rng, self._rules)
        self.agent_selection = self.agents[self._match.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def view(self, agent: str) -> View[Any]:
        """What a `Bot` would be shown in this agent's seat."""
        return self._match.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        mask = action_mask(view)
        if agent != self.agent_selection:
            mask[:] = 0
        return {"observation": observe(view), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self._game.moves):
            raise IllegalMove(f"{action} is not an action of this game")
        match = self._match
        match.play(self._game.moves[action])
        self.agent_selection = self.agents[match.turn]
        if match.over:
            self.terminations = dict.fromkeys(self.agents, True)
            for seat in match.winners:
                self.rewards[self.agents[seat]] = 1 / len(match.winners)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = "\n".join(self._game.describe(self.view(self.agent_selection), self.possible_agents))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
