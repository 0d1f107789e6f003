"""The games as single-agent Gymnasium environments, with bots in the other seats.

Importing this registers each as "p2pcats/NAME-v0". The agent has seat 0, and who starts is drawn by
lot. The only reward comes at the end, and is the agent's share of the win.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

try:
    import gymnasium
    import numpy as np
except ModuleNotFoundError as error:
    error.add_note("Install p2pcats with its [gymnasium] extra.")
    raise

from numpy.typing import NDArray

from p2pcats.bots.adapters.arrays import action_mask
from p2pcats.bots.adapters.game_setup import RENDER_MODES, GameSetup, observation
from p2pcats.bots.arena.scripting import ScriptedGame, Spec, resolve_bots
from p2pcats.bots.bot import Bot
from p2pcats.games import GAMES, IllegalMove, View

__all__ = ["env"]

_Observation = dict[str, Any]
_ILLEGAL_REWARD = -1.0


def env(
    game: str,
    opponents: Sequence[Bot | Spec] = ("random",),
    *,
    rules: dict[str, Any] | None = None,
    render_mode: str | None = None,
) -> "SingleAgentEnv":
    """An environment with no wrappers. An illegal action ends the episode with a reward of -1.

    `opponents` are specs or instances, clockwise from the agent. `rules` is the game's section of a
    house rules file.
    """
    made = SingleAgentEnv(game, opponents, rules, render_mode)
    arguments = {"game": game, "opponents": opponents, "rules": rules, "render_mode": render_mode}
    made.spec = replace(gymnasium.spec(_id(made.view().game)), kwargs=arguments)
    return made


class SingleAgentEnv(gymnasium.Env[_Observation, int]):
    # A game has no frames, but Gymnasium asks every environment that renders for a rate.
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponents: Sequence[Bot | Spec] = ("random",),
        rules: dict[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._opponents = resolve_bots(game, opponents, others=1)
        self._setup = GameSetup(game, len(opponents) + 1, rules, render_mode)
        self.render_mode = render_mode
        self.action_space = self._setup.action_space()
        self.observation_space = self._setup.observation_space()
        self._match = self._setup.match(random.Random(0))
        self._game: ScriptedGame | None = None  # None between episodes

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._game = None
        # A short game can end before the agent's first move, and an episode cannot.
        while self._game is None or self._match.over:
            root = self.np_random.bytes(16).hex()
            self._match = self._setup.match(random.Random(f"{root} deal"))
            self._game = ScriptedGame(self._match, [None, *self._opponents], root)
            self._game.advance()
        return self._shown(), {}

    def step(self, action: int) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        game, match = self._game, self._match
        if game is None:
            raise gymnasium.error.ResetNeeded("there is no episode in progress; call reset()")
        self._game = None  # and so it stays, if an opponent raises
        try:
            match.play(self._setup.move(action))
        except IllegalMove as illegal:
            return self._shown(), _ILLEGAL_REWARD, True, False, {"illegal": str(illegal)}
        game.advance()
        if not match.over:
            self._game = game
            return self._shown(), 0.0, False, False, {}
        share = (0 in match.winners) / len(match.winners)
        return self._shown(), share, True, False, {"scores": np.array(match.scores)}

    def view(self) -> View:
        """What a `Bot` would be shown in the agent's seat."""
        return self._match.view(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that libraries for masked learning look for."""
        return action_mask(self.view()).astype(np.bool_)

    def render(self) -> Any:
        names = ["agent", *(f"player_{seat}" for seat in range(1, self._setup.players))]
        return self._setup.render(self.view(), names)

    def _shown(self) -> _Observation:
        if self.render_mode == "human":
            self.render()
        return observation(self.view())


def _id(game: str) -> str:
    return f"p2pcats/{game}-v0"


for _name in GAMES:
    gymnasium.register(_id(_name), f"{__name__}:SingleAgentEnv", kwargs={"game": _name})
