"""What is remembered for the people at this laptop, and what holds until they have chosen.

Settings that cannot be read or written cost nothing but themselves: the defaults apply, the file
is left alone, and `trouble` says why.
"""

import contextlib
import getpass
import logging
from typing import Any

from msgspec.structs import replace

from p2pcats.app.storage.folder import DataFolder, Settings
from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.errors import Problem
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.text import MAX_NAME, clean

LEVELS = [cat.level for cat in OPPONENTS]
MAX_HOUSE_GUESTS = 8

logger = logging.getLogger(__name__)


class Profile:
    def __init__(self, home: DataFolder) -> None:
        self.trouble: str | None = None
        self._home = home
        self._settings = Settings()
        try:
            self._settings = home.settings()
        except Problem as problem:
            self._failed(problem)

    @property
    def name(self) -> str | None:
        return clean(self._settings.name or "", MAX_NAME) or None

    @property
    def usual_name(self) -> str:
        """What to call someone who has not said."""
        with contextlib.suppress(KeyError, OSError):
            return self.name or clean(getpass.getuser().title(), MAX_NAME) or "Cat"
        return "Cat"

    @property
    def level(self) -> int:
        """A newcomer meets the weakest. Whoever played before there were levels knew the best."""
        if (level := self._settings.level) and level in LEVELS:
            return level
        return LEVELS[-1] if self._settings.taught else LEVELS[0]

    def opponent(self, *, script: bool) -> str:
        """The bot to seat when none is named. A script's never depends on the settings."""
        return "search" if script else OPPONENTS[self.level - 1].spec

    @property
    def look(self) -> str:
        return self._settings.look

    @property
    def house_guests(self) -> tuple[str, ...]:
        """Who has shared this laptop, the latest first."""
        return tuple(filter(None, (clean(name, MAX_NAME) for name in self._settings.guests)))

    def is_taught(self, game: Game) -> bool:
        return game.name in self._settings.taught

    def rules(self, game: Game) -> Rules:
        with contextlib.suppress(Problem):
            return game.rules.read(self._settings.rules.get(game.name, {}))
        return game.rules.read({})

    def set_name(self, name: str) -> None:
        self._change(name=name)

    def set_level(self, level: int) -> None:
        if level not in LEVELS:
            raise Problem(f"The levels are {LEVELS[0]} to {LEVELS[-1]}.")
        self._change(level=level)

    def set_look(self, look: str) -> None:
        self._change(look=look)

    def set_taught(self, game: Game) -> None:
        if not self.is_taught(game):
            self._change(taught=[*self._settings.taught, game.name], level=self.level)

    def set_rules(self, game: Game, rules: Rules) -> None:
        self._change(rules=self._settings.rules | {game.name: rules.written()})

    def add_house_guest(self, name: str) -> None:
        others = [guest for guest in self.house_guests if guest.casefold() != name.casefold()]
        self._change(guests=[name, *others][:MAX_HOUSE_GUESTS])

    def _change(self, **fields: Any) -> None:
        self._settings = replace(self._settings, **fields)
        try:
            # Read again, since another window may have changed something else.
            self._home.save_settings(replace(self._home.settings(), **fields))
        except Problem as problem:
            self._failed(problem)

    def _failed(self, problem: Problem) -> None:
        logger.warning("settings: %s", problem)
        self.trouble = f"{problem} Until then, no setting is remembered."
