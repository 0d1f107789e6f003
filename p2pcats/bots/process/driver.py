"""Calls one bot, in this process, and turns whatever it does wrong into a `Fault`."""

import random
import reprlib
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import Struct

from p2pcats.bots.bot import Bot
from p2pcats.bots.faults import BadBot, Fault, fault_from
from p2pcats.bots.plugins import spec
from p2pcats.bots.plugins.loader import load
from p2pcats.bots.plugins.scope import scope_of
from p2pcats.bots.plugins.source import Source
from p2pcats.bots.process.event_feed import EventFeed
from p2pcats.games import Move, View
from p2pcats.text import clean


class BotConfig(Struct, frozen=True):
    """All that a process needs to make a bot."""

    source: Source
    name: str
    options: tuple[tuple[str, str], ...] = ()


class Answer(Struct, frozen=True, tag=True):
    #: Into the view's legal moves, if a move was asked for and there is no fault.
    index: int | None = None
    fault: Fault | None = None


class BotDriver:
    """Calls one seat's bot for one game. With `debug`, Ctrl-C and leaving pdb are not faults."""

    def __init__(self, config: BotConfig, seed: str, move_time: float, debug: bool = False) -> None:
        self._config = config
        self._debug = debug
        self._scope = scope_of(config.source)
        self._feed = EventFeed(lambda: make_bot(config, random.Random(seed), move_time))

    def start(self) -> Answer:
        """Make the bot."""
        return self._guarded(self._start)

    def choose(self, view: View[Any]) -> Answer:
        return self._guarded(self._choose, view)

    def finish(self, view: View[Any]) -> Answer:
        return self._guarded(self._finish, view)

    def _guarded(self, call: Callable[..., Answer], *views: View[Any]) -> Answer:
        try:
            with self._scope:
                return call(*views)
        except BaseException as error:
            if self._debug and type(error).__name__ in ("KeyboardInterrupt", "BdbQuit"):
                raise KeyboardInterrupt from None
            fault = fault_from(error)
        print(f"{self._config.name} {fault.summary}\n{fault.detail}", file=sys.__stderr__)
        return Answer(fault=fault)

    def _start(self) -> Answer:
        self._feed.restart()
        return Answer()

    def _choose(self, view: View[Any]) -> Answer:
        legal = view.legal_moves
        move = self._feed.caught_up(view).choose(view)
        if isinstance(move, Move):
            try:
                return Answer(legal.index(move))
            except ValueError:
                pass
        shown = repr(move) if isinstance(move, Move) else reprlib.repr(move)
        return Answer(fault=Fault(f"returned {clean(shown, 80)}, which is not a legal move"))

    def _finish(self, view: View[Any]) -> Answer:
        self._feed.caught_up(view).on_end(view)
        return Answer()


def make_bot(config: BotConfig, rng: random.Random, move_time: float) -> Bot:
    kind, options = prepared(config)
    with scope_of(config.source):
        bot = kind.__new__(kind)
        # These are set first so that `__init__` can use them, and need not call `super`.
        # A frozen dataclass refuses plain assignment.
        object.__setattr__(bot, "rng", rng)
        object.__setattr__(bot, "move_time", move_time)
        kind.__init__(bot, **options)
    return bot


@cache
def prepared(config: BotConfig) -> tuple[type[Bot], dict[str, Any]]:
    """A bot's class, and its options as keyword arguments."""
    try:
        kind = load(config.source)[config.name]
    except Exception as error:
        raise BadBot(f"{config.name} failed to load: {fault_from(error).summary}") from None
    with scope_of(config.source):
        return kind, spec.arguments(config.name, kind, dict(config.options))


def seated(config: BotConfig, seed: str, move_time: float, debug: bool = False) -> BotDriver:
    """A driver whose bot is made, or a `BadBot` that says why it cannot be."""
    prepared(config)
    driver = BotDriver(config, seed, move_time, debug)
    if fault := driver.start().fault:
        raise BadBot(f"{config.name} could not start: {fault.summary}")
    return driver
