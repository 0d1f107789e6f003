"""Bots and games for scripts and tests: in this process, with no time limit, and nothing caught."""

import os
import random
import secrets
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, SupportsIndex, TypeAlias

from p2pcats import paths
from p2pcats.bots.bot import MOVE_TIME, Bot
from p2pcats.bots.plugins.finder import find
from p2pcats.bots.plugins.generators import GlobalGenerators
from p2pcats.bots.plugins.loader import About, survey
from p2pcats.bots.plugins.scope import scope_of
from p2pcats.bots.plugins.source import BUILT_IN
from p2pcats.bots.process.driver import BotConfig, make_bot
from p2pcats.bots.process.event_feed import EventFeed
from p2pcats.games import Event, Match, Move, View, game_named

Spec: TypeAlias = str | os.PathLike[str]


def load_bot(spec: Spec, seed: int | None = None) -> Bot:
    """The bot that a `BOT` on the command line means, ready to `choose` from any view."""
    config, _ = _find(spec)
    return _ready(config, random.Random(seed))


def play(
    game: str,
    bots: Sequence[Bot | Spec],
    seed: int | None = None,
    *,
    rules: dict[str, Any] | None = None,
) -> Match:
    """Play one game with these bots in seat order, and return the finished match.

    A seed fixes the deal, each bot's `rng`, and the global generators while the game lasts.
    """
    resolved = resolve_bots(game, bots)
    root = secrets.token_hex() if seed is None else str(seed)
    match = game_named(game).match(len(bots), random.Random(f"{root} deal"), rules)
    ScriptedGame(match, resolved, None if seed is None else root).advance()
    return match


def resolve_bots(game: str, bots: Sequence[Bot | Spec], others: int = 0) -> list[Bot | BotConfig]:
    """Find the bot for each spec, and check that it can play at a table with `others` more."""
    if isinstance(bots, str):
        raise TypeError(f"bots must be a list, such as [{bots!r}, 'greedy']")
    title, players = game_named(game), len(bots) + others
    title.check(players, title.rules.read({}))
    resolved: list[Bot | BotConfig] = []
    for bot in bots:
        if isinstance(bot, str | os.PathLike):
            config, about = _find(bot)
            about.check(title.name, players)
            resolved.append(config)
        elif isinstance(bot, Bot):
            resolved.append(bot)
        else:
            raise TypeError(f"a bot is a name, a path or an instance of Bot, not {bot!r}")
    return resolved


class ScriptedGame:
    """The bots at one match, by seat. The caller moves for a seat that has None. It pickles."""

    def __init__(
        self, match: Match, bots: Sequence[Bot | BotConfig | None], seed: str | None
    ) -> None:
        self._match = match
        # Exchanging the generators is slow beside a quick move, and built-in bots do not use them.
        given = [bot for bot in bots if bot is not None]
        built_in = all(isinstance(bot, BotConfig) and bot.source == BUILT_IN for bot in given)
        unneeded = seed is None or built_in
        self._generators = nullcontext() if unneeded else GlobalGenerators(f"{seed} global")
        self._feeds: dict[int, EventFeed] = {}
        with self._generators:
            for seat, bot in enumerate(bots):
                own_seed = None if seed is None else f"{seed} bot {seat}"
                if isinstance(bot, BotConfig):
                    bot = _ready(bot, random.Random(own_seed))
                elif bot is not None and own_seed:
                    bot.rng.seed(own_seed)
                if bot is not None:
                    self._feeds[seat] = EventFeed(partial(_itself, bot))

    def advance(self) -> None:
        """Play on to the caller's turn or to the end, which each bot is then shown."""
        match = self._match
        with self._generators:
            while not match.over and match.turn in self._feeds:
                view = match.view(match.turn)
                match.play(self._feeds[match.turn].caught_up(view).choose(view))
            for seat, feed in self._feeds.items() if match.over else ():
                view = match.view(seat)
                feed.caught_up(view).on_end(view)


def _find(spec: Spec) -> tuple[BotConfig, About]:
    return find(os.fspath(spec), paths.data_folder() / paths.PLUGINS, survey)


def _ready(config: BotConfig, rng: random.Random) -> Bot:
    return (
        make_bot(config, rng, MOVE_TIME) if config.source == BUILT_IN else _LoadedBot(config, rng)
    )


def _itself(bot: Bot) -> Bot:
    return bot


class _LoadedBot(Bot):
    """Stands for a plugin's bot, and passes attributes through to it.

    Each call runs with the plugin's own modules and folder. Before it, the bot is told whatever
    it has not heard of the view's history, and a view from another game gets a new instance.
    """

    _feed: EventFeed
    _config: BotConfig

    def __init__(self, config: BotConfig, rng: random.Random) -> None:
        feed = EventFeed(lambda: make_bot(config, rng, MOVE_TIME))
        vars(self).update(_config=config, _feed=feed)
        feed.restart()

    def __getattribute__(self, name: str) -> Any:
        own = name in ("_config", "_feed", "__dict__", "__reduce_ex__") or name in _CALLS
        return object.__getattribute__(self, name) if own else getattr(self._feed.bot, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._feed.bot, name, value)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        """Its class cannot be imported by name, so a copy is a new instance with the same `rng`."""
        return _LoadedBot, (self._config, self.rng)

    def choose(self, view: View[Any]) -> Move:
        with scope_of(self._config.source):
            return self._feed.caught_up(view).choose(view)

    def on_start(self, view: View[Any]) -> None:
        with scope_of(self._config.source):
            self._feed.caught_up(view)

    def on_event(self, event: Event) -> None:
        """The bot hears it with the next view."""

    def on_end(self, view: View[Any]) -> None:
        with scope_of(self._config.source):
            self._feed.caught_up(view).on_end(view)


_CALLS = ("choose", "on_start", "on_event", "on_end")
