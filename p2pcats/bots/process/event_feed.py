"""Makes a bot's `on_start` and `on_event` calls, from nothing but the views that it is shown."""

from collections.abc import Callable
from typing import Any

from p2pcats.bots.bot import Bot
from p2pcats.games import Event, View
from p2pcats.games.history import History


class EventFeed:
    def __init__(self, make: Callable[[], Bot]) -> None:
        self._make = make
        self.bot: Bot | None = None
        self._told: History[Event] | None = None  # None until `on_start`
        self._seat: int | None = None

    def restart(self) -> Bot:
        """Make a new bot, which has been told nothing."""
        self.bot = self._told = None
        self.bot = self._make()
        return self.bot

    def caught_up(self, view: View[Any]) -> Bot:
        """Return the bot, once it has been told all of this view's history."""
        bot, history = self.bot, view.events
        if bot is None or not self._follows_on(view):
            bot = self.restart()
        if self._told is None:
            self._told, self._seat = History(), view.seat
            bot.on_start(view)
        count = len(self._told)
        try:
            for event in history[count:]:
                count += 1
                bot.on_event(event)
        finally:
            self._told = history.copy() if count == len(history) else history.prefix(count)
        return bot

    def _follows_on(self, view: View[Any]) -> bool:
        """Dropping a player can take back events, and a script can show views of any game."""
        if self._told is None:
            return True
        return view.seat == self._seat and view.events.shared_length(self._told) == len(self._told)
