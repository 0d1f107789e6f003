"""What the PettingZoo and Gymnasium environments share: arguments, spaces and rendering."""

import random
from collections.abc import Sequence
from typing import Any

from gymnasium import spaces

from p2pcats.bots.adapters.arrays import action_mask, observe
from p2pcats.errors import Problem
from p2pcats.games import IllegalMove, Match, Move, View, game_named

RENDER_MODES = ["ansi", "human"]


class GameSetup:
    def __init__(
        self, game: str, players: int, rules: dict[str, Any] | None, render_mode: str | None
    ) -> None:
        self.game = game_named(game)
        self.players = players
        self.rules = self.game.rules.read(rules or {})
        self.game.check(players, self.rules)
        if render_mode not in (None, *RENDER_MODES):
            raise Problem(f"render_mode is 'ansi' or 'human', not '{render_mode}'")
        self.render_mode = render_mode

    def match(self, rng: random.Random) -> Match:
        return self.game.match(self.players, rng, self.rules)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.game.moves))

    def observation_space(self) -> spaces.Space[Any]:
        example = observation(self.match(random.Random(0)).view(0))
        return spaces.Dict(
            [(key, spaces.Box(0, 1, each.shape, each.dtype)) for key, each in example.items()]
        )

    def move(self, action: int | None) -> Move:
        if action is None or not 0 <= action < len(self.game.moves):
            raise IllegalMove(f"{action} is not an action of this game")
        return self.game.moves[action]

    def render(self, view: View, names: Sequence[str]) -> str | None:
        text = "\n".join(self.game.describe(view, names))
        if self.render_mode != "human":
            return text
        print(text)
        return None


def observation(view: View) -> dict[str, Any]:
    return {"observation": observe(view), "action_mask": action_mask(view)}
