"""Importing this registers each game with OpenSpiel, as `p2pcats_` and its name.

    game = pyspiel.load_game("p2pcats_happy(players=3)")

Seats pick in turn where the rules have them pick at once, and see no other pick. The returns
split 1 among the winners. Four opening chance nodes choose the seed of all later shuffles and
rolls, so a clone shares its original's future: search through `resample_from_infostate`.
"""

import copy
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

try:
    import pyspiel
except ModuleNotFoundError as error:
    error.add_note("Install p2pcats with its [openspiel] extra.")
    raise

from p2pcats.bots.adapters.arrays import ACTIONS, MOVES, observe
from p2pcats.games import GAMES, Game, Match, View

__all__ = ["state_from"]

_SEED_BYTES = 4
_BYTE = [(value, 1 / 256) for value in range(256)]
# Happy Cats has no longest game, but its games take a few hundred moves.
_LONGEST = 10_000


def state_from(view: View[Any], rng: random.Random) -> pyspiel.State:
    """A state that agrees with `view`, the rest guessed with `rng`. Its `history()` is empty."""
    state = _load(view.game, view.players).new_initial_state()
    own = random.Random(rng.random())
    state.table = _SpielTable(view.sample(own), own)
    return state


@dataclass
class _SpielTable:
    match: Match
    rng: random.Random
    # The first `told` events as text. Searches ask for it at every node, so it is kept.
    story: str = ""
    told: int = 0

    def __deepcopy__(self, _: object) -> "_SpielTable":
        """OpenSpiel clones a Python state by deep-copying its attributes."""
        rng = copy.copy(self.rng)
        return _SpielTable(self.match.copy(rng), rng, self.story, self.told)

    def history(self, view: View[Any]) -> str:
        self.story += "".join([f"{event}\n" for event in view.events[self.told :]])
        self.told = len(view.events)
        return self.story


class _SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: "_SpielGame") -> None:
        super().__init__(game)
        self.name = game.name
        self.seed = b""
        self.table: _SpielTable | None = None  # until the seed is whole

    def current_player(self) -> Any:
        if self.table is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.table.match.over else self.table.match.turn

    def is_terminal(self) -> bool:
        return self.table is not None and self.table.match.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return _BYTE[:]

    def _legal_actions(self, player: int) -> list[int]:
        assert self.table
        return sorted(map(ACTIONS[self.name].__getitem__, self.table.match.legal_moves))

    def _apply_action(self, action: int) -> None:
        if self.table:
            self.table.match.push(MOVES[self.name][action])
            return
        self.seed += bytes([action])
        if len(self.seed) == _SEED_BYTES:
            rng = random.Random(self.seed)
            self.table = _SpielTable(GAMES[self.name].match(self.num_players(), rng), rng)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"seed {action}"
        return str(MOVES[self.name][action])

    def returns(self) -> list[float]:
        winners = self.table.match.winners if self.table else ()
        return [1 / len(winners) if seat in winners else 0.0 for seat in range(self.num_players())]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_SpielState":
        """Guess afresh all that `player` cannot see, and all later chance."""
        state: _SpielState = self.get_game().new_initial_state()
        if self.table:
            view, rng = self.table.match.view(player), random.Random(sampler())
            state.table = _SpielTable(
                view.sample(rng), rng, self.table.history(view), len(view.events)
            )
        return state

    def __str__(self) -> str:
        if self.table is None:
            return f"seed {self.seed.hex()}"
        views = [self.table.match.view(seat) for seat in range(self.num_players())]
        return "\n".join([*map(_secrets, views), self.table.history(views[0])])


class _Observer:
    def __init__(self, game: Game, recall: bool) -> None:
        self._game = game
        self._recall = recall
        blank = observe(game.match(game.players[0], random.Random(0)).view(0))
        self.tensor = None if recall else blank
        self.dict = {} if recall else {"observation": blank}

    def set_from(self, state: _SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = observe(state.table.match.view(player)) if state.table else 0

    def string_from(self, state: _SpielState, player: int) -> str:
        if state.table is None:
            return f"seat {player}"
        view = state.table.match.view(player)
        if self._recall:
            return f"{_secrets(view)}\n{state.table.history(view)}"
        names = [f"Seat {seat}" for seat in range(view.players)]
        return "\n".join([_secrets(view), *self._game.describe(view, names)])


def _secrets(view: View[Any]) -> str:
    known = [getattr(view, name) for name in (*view._secrets, "picked")]
    return f"seat {view.seat}: {[each for each in known if each]}"


class _SpielGame(pyspiel.Game):  # type: ignore[misc]
    name: ClassVar[str]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        game = GAMES[self.name]
        players = (params or {}).get("players", game.players[0])
        game.check(players, game.rules.read({}))
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.moves),
            max_chance_outcomes=len(_BYTE),
            num_players=players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=_LONGEST,
        )
        super().__init__(_kind(game), info, params or {})

    def new_initial_state(self) -> _SpielState:
        return _SpielState(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> _Observer:
        mine = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or (kind and not (kind.public_info and kind.private_info == mine)):
            raise ValueError("the only observations are one player's, with no parameters")
        return _Observer(GAMES[self.name], bool(kind and kind.perfect_recall))


def _kind(game: Game) -> Any:
    return pyspiel.GameType(
        short_name=f"p2pcats_{game.name}",
        long_name=game.title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.CONSTANT_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=game.players[-1],
        min_num_players=game.players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"players": game.players[0]},
    )


@cache
def _load(name: str, players: int) -> Any:
    return pyspiel.load_game(f"p2pcats_{name}", {"players": players})


def _register(game: Game) -> None:
    name = f"_{game.name.title()}"
    # Pickle finds a class by its name in this module.
    globals()[name] = type(name, (_SpielGame,), {"name": game.name, "__module__": __name__})
    pyspiel.register_game(_kind(game), globals()[name])


for _game in GAMES.values():
    _register(_game)
