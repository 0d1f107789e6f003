"""The games as PettingZoo AEC environments, with action masks.

Seats pick in turn where the rules have them pick at once, and see no other pick. The only reward
comes at the end, and splits 1 among the winners.
"""

import random
from typing import Any, ClassVar

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    error.add_note("Install p2pcats with its [pettingzoo] extra.")
    raise

from p2pcats.bots.adapters.game_setup import RENDER_MODES, GameSetup, observation
from p2pcats.games import View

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
    return OrderEnforcingWrapper(_Env(GameSetup(game, players, rules, render_mode)))


class _Env(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "p2pcats_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, setup: GameSetup) -> None:
        super().__init__()
        self.render_mode = setup.render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(setup.players)]
        self._setup = setup
        self._rng = random.Random()
        self._match = setup.match(self._rng)
        self.action_spaces = {agent: setup.action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: setup.observation_space() for agent in self.action_spaces}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = self.possible_agents[:]
        self._match = self._setup.match(self._rng)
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
        seen = observation(self.view(agent))
        if agent != self.agent_selection:
            seen["action_mask"][:] = 0
        return seen

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        match = self._match
        match.play(self._setup.move(action))
        self.agent_selection = self.agents[match.turn]
        if match.over:
            self.terminations = dict.fromkeys(self.agents, True)
            for seat in match.winners:
                self.rewards[self.agents[seat]] = 1 / len(match.winners)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._setup.render(self.view(self.agent_selection), self.possible_agents)

    def close(self) -> None:
        """There is nothing to release."""
