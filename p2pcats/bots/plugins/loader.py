"""Imports one plugin. This runs the plugin's code, so it belongs in a process that can be lost."""

import hashlib
import importlib
import inspect
import re
import sys
from collections.abc import Collection, Mapping
from functools import cache, reduce
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

import pluggy
from msgspec import Struct

from p2pcats.bots.bot import Bot
from p2pcats.bots.faults import BadBot, Fault, fault_from
from p2pcats.bots.plugins import hooks, spec
from p2pcats.bots.plugins.generators import GlobalGenerators
from p2pcats.bots.plugins.scope import is_installed, scope_of, stand_in_for_main
from p2pcats.bots.plugins.source import BUILT_IN, Source
from p2pcats.games import GAMES
from p2pcats.text import MAX_NAME, clean, listed

NAME = re.compile(rf"\w[\w-]{{0,{MAX_NAME - 1}}}")


class About(Struct, frozen=True):
    """What a bot says of itself."""

    name: str
    summary: str
    #: The player counts it claims, by game.
    plays: dict[str, list[int]]
    #: Defaults by option, as text. None for an option that must be given.
    options: dict[str, str | None]

    def check(self, game: str, players: int) -> None:
        if game not in self.plays:
            raise BadBot(f"{self.name} does not play {game}, only {listed([*self.plays])}")
        if players not in self.plays[game]:
            counts = " or ".join(map(str, self.plays[game]))
            raise BadBot(f"{self.name} plays {game} with {counts} players, not {players}")


class PluginContents(Struct, frozen=True, tag=True):
    """The bots in a plugin, or why it has none."""

    bots: tuple[About, ...] = ()
    fault: Fault | None = None


def survey(source: Source) -> PluginContents:
    try:
        with scope_of(source):
            return PluginContents(tuple(_about(name, bot) for name, bot in load(source).items()))
    except (BadBot, pluggy.PluginValidationError) as error:
        return PluginContents(fault=Fault(clean(str(error))))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return PluginContents(fault=fault_from(error))


@cache
def load(source: Source) -> dict[str, type[Bot]]:
    """Return a plugin's bots by name."""
    if source == BUILT_IN:
        return _registered(source)
    # Whatever it draws as it is imported is then the same in every process.
    with scope_of(source), GlobalGenerators("import"):
        return _registered(source)


def _registered(source: Source) -> dict[str, type[Bot]]:
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(_import(source), source.name)
    try:
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        unknown = str(error).partition(" in plugin")[0]
        raise BadBot(f"it has an {unknown}; the hook is called p2pcats_bots") from None
    bots: dict[str, type[Bot]] = {}
    for registered in manager.hook.p2pcats_bots():
        if not isinstance(registered, Mapping):
            raise BadBot('p2pcats_bots must return a dict, such as {"mine": Mine}')
        bots |= registered
    if not bots:
        raise BadBot("it registers no bot; it needs a p2pcats_bots function marked @hookimpl")
    for name, bot in bots.items():
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise BadBot(f"a bot's name is up to {MAX_NAME} letters, digits, - and _, not {name!r}")
        if not isinstance(bot, type) or not issubclass(bot, Bot):
            raise BadBot(f"{name} must be a subclass of p2pcats.Bot: the class, not an instance")
        if bot.choose is Bot.choose:
            raise BadBot(f"{name} has no method choose(self, view)")
    return bots


def _import(source: Source) -> object:
    if source.target:
        path, _, attributes = source.target.partition(":")
        return reduce(getattr, filter(None, attributes.split(".")), importlib.import_module(path))
    name = Path(source.origin).stem
    if not name.isidentifier() or is_installed(name):  # a file may be called random.py
        name = "p2pcats_bot_" + re.sub(r"\W", "_", name)
    module = module_from_spec(ModuleSpec(name, None, origin=source.origin))
    module.__file__ = source.origin
    # Pickles that bots wrote under the first release call their module by this digest.
    digest = hashlib.sha256(ascii(source.origin).encode() + source.code).hexdigest()
    sys.modules[name] = sys.modules[f"p2pcats_plugin_{digest[:12]}"] = module
    stand_in_for_main(module)
    exec(compile(source.code, source.origin, "exec"), vars(module))
    return module


def _about(name: str, bot: type[Bot]) -> About:
    games = _claimed(bot.games, GAMES)
    if unknown := [game for game in games if game not in GAMES]:
        raise BadBot(f"{name} claims the game {unknown[0]!r}; the games are {listed([*GAMES])}")
    plays = {
        game: counts
        for game in games
        if (counts := [n for n in GAMES[game].players if n in _claimed(bot.players, [n])])
    }
    if not plays:
        raise BadBot(f"{name}'s games and players leave it nothing to play")
    options = {
        key: None if each.default is each.empty else clean(str(each.default), 40)
        for key, each in spec.parameters(bot).items()
    }
    return About(
        name, clean(inspect.cleandoc(bot.__doc__ or "").partition("\n")[0]), plays, options
    )


def _claimed(claim: Any, everything: Collection[Any]) -> list[Any]:
    # `("trophy")` and `2` are easy to write for `("trophy",)` and `(2,)`.
    if isinstance(claim, str | int):
        return [claim]
    return list(everything if claim is None else claim)
