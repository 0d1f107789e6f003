"""The rules, the views and the seeded dealer. No I/O and no cryptography."""

import importlib
import pkgutil

from p2pcats.errors import Problem
from p2pcats.games.dealer import Match
from p2pcats.games.game import Game as Game  # for the rest of the package, not for bots
from p2pcats.games.state import Dropped, Event, IllegalMove, Move
from p2pcats.games.view import View
from p2pcats.text import clean, listed

__all__ = ["GAMES", "Dropped", "Event", "IllegalMove", "Match", "Move", "View"]


def _discovered() -> list[Game]:
    """Each package in this one is a game, and has a `GAME`. Nothing else registers it."""
    packages = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    games = [importlib.import_module(f"{__name__}.{name}").GAME for name in packages]
    return sorted(games, key=lambda game: game.title)


GAMES: dict[str, Game] = {game.name: game for game in _discovered()}


def game_named(name: str) -> Game:
    """The game that a person or a file names, in any letter case."""
    if game := GAMES.get(name.strip().lower()):
        return game
    raise Problem(f"there is no game '{clean(name)}'; the games are {listed([*GAMES])}")
