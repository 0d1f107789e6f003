"""Bots and games for scripts and tests: in this process, with no time limit, and nothing caught."""

import os
import random
import secrets
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, TypeAlias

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
    if isinstance(bots, str):
        raise TypeError(f"bots must be a list, such as [{bots!r}, 'greedy']")
    root = secrets.token_hex() if seed is None else seed
    match = game_named(game).match(len(bots), random.Random(f"{root} deal"), rules)
    feeds: list[EventFeed] = []
    with nullcontext() if seed is None else GlobalGenerators(f"{root} global"):
        for seat, bot in enumerate(bots):
            if isinstance(bot, str | os.PathLike):
                config, about = _find(bot)
                about.check(match.view(None).game, len(bots))
                bot = _ready(config, random.Random(f"{root} bot {seat}"))
            elif not isinstance(bot, Bot):
                raise TypeError(f"a bot is a name, a path or an instance of Bot, not {bot!r}")
            elif seed is not None:
                bot.rng.seed(f"{root} bot {seat}")
            feeds.append(_feed_of(bot))
        while not match.over:
            view = match.view(match.turn)
            match.play(feeds[match.turn].caught_up(view).choose(view))
        for seat, feed in enumerate(feeds):
            view = match.view(seat)
            feed.caught_up(view).on_end(view)
    return match


def _find(spec: Spec) -> tuple[BotConfig, About]:
    return find(os.fspath(spec), paths.data_folder() / paths.PLUGINS, survey)


def _ready(config: BotConfig, rng: random.Random) -> Bot:
    return (
        make_bot(config, rng, MOVE_TIME) if config.source is BUILT_IN else _LoadedBot(config, rng)
    )


def _feed_of(bot: Bot) -> EventFeed:
    return EventFeed(lambda: bot)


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
        own = name in ("_config", "_feed", "__dict__") or name in _CALLS
        return object.__getattribute__(self, name) if own else getattr(self._feed.bot, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._feed.bot, name, value)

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
