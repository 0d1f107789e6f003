"""A bot at a table. Whatever the bot does, the table gets a legal move in a limited time."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.opponents import opponent_for
from p2pcats.bots.debugging import prints_to_stderr
from p2pcats.bots.faults import BadBot, Fault
from p2pcats.bots.plugins.finder import catalogue, find, probe_in
from p2pcats.bots.plugins.loader import PluginContents, survey
from p2pcats.bots.plugins.source import Source
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer, BotConfig, BotDriver, seated
from p2pcats.bots.process.server import BotServer
from p2pcats.errors import Problem
from p2pcats.games import Move, View
from p2pcats.text import clean

#: After this many hangs in a game, the table stops waiting for the bot.
MAX_HANGS = 3


class Choice(NamedTuple):
    move: Move
    #: Why `move` is greedy's, in words that follow the bot's name: "took more than 5 s".
    fault: str | None = None


def bot_names(game: str, plugins: Path) -> list[str]:
    """The bots that can play `game` with no options given."""
    bots, _ = catalogue(plugins)
    return [bot.name for bot, _ in bots if game in bot.plays and None not in bot.options.values()]


class TableBot:
    """One bot for one game. Every method but `close` blocks, and is for one thread at a time."""

    name: str
    _config: BotConfig

    def __init__(
        self,
        spec: str,
        *,
        game: str,
        players: int,
        plugins: Path,
        log: Path,
        move_time: float,
        debug: bool = False,
    ) -> None:
        self._spec = spec
        self._game = game
        self._players = players
        self._plugins = plugins
        self._log = log
        self._move_time = move_time
        self._debug = debug
        self._driver: BotDriver | None = None  # only with `debug`
        self._worker: BotProcess | None = None
        self._hangs = 0
        self._retired: str | None = None  # why the bot is no longer asked
        self._spawning = threading.Lock()

    def start(self) -> None:
        """Load the bot, or raise a `Problem` that says why it cannot play."""
        try:
            self._config, about = find(self._spec, self._plugins, self._look)
            cat = opponent_for(about.name, dict(self._config.options))
            self.name = cat.name if cat else about.name
            about.check(self._game, self._players)
            if self._debug:
                with prints_to_stderr():
                    self._driver = seated(self._config, secrets.token_hex(), self._move_time, True)
            else:
                self._seat(self._worker or self._spawn())
        except BaseException:
            self.close()
            raise

    def choose(self, view: View[Any]) -> Choice:
        legal = view.legal_moves
        answer = self._call(BotDriver.choose, BotServer.choose, view)
        if answer.index is not None and 0 <= answer.index < len(legal):
            return Choice(legal[answer.index])
        return Choice(greedy_move(view), clean(answer.fault.summary if answer.fault else "no move"))

    def finish(self, view: View[Any]) -> None:
        """Show the bot how the game ended."""
        self._call(BotDriver.finish, BotServer.finish, view)

    def close(self) -> None:
        with self._spawning:
            self._retired = "has left the table"
            if self._worker:
                self._worker.close()

    def _call(
        self,
        here: Callable[[BotDriver, View[Any]], Answer],
        request: Callable[..., Answer],
        view: Any,
    ) -> Answer:
        if self._retired:
            return Answer(fault=Fault(self._retired))
        if self._driver:
            try:
                with prints_to_stderr():
                    return here(self._driver, view)
            except KeyboardInterrupt:
                self._retired = "was stopped in the debugger"
                return Answer(fault=Fault(self._retired))
        answer = self._ask(request, view)
        if answer.fault and not answer.fault.detail:  # the process logs its own tracebacks
            self._note(answer.fault.summary)
        return answer

    def _ask(self, request: Callable[..., Answer], view: View[Any]) -> Answer:
        try:
            process = self._worker or self._seat(self._spawn())
            return process.ask(Answer, self._move_time, request, view, self._move_time)
        except Lost as lost:
            if self._retired:
                return Answer(fault=Fault(self._retired))
            self._worker = None
            self._hangs += lost.hung
            if self._hangs == MAX_HANGS:
                self._retired = f"hung {MAX_HANGS} times, and is no longer asked"
            return Answer(fault=Fault(lost.fault.summary))
        except Problem as problem:
            self.close()
            self._retired = f"could not be restarted: {problem}"
            return Answer(fault=Fault(self._retired))

    def _look(self, source: Source) -> PluginContents:
        if self._debug:
            with prints_to_stderr():
                return survey(source)
        return probe_in(self._spawn(), source, client.LOAD_TIME)

    def _spawn(self) -> BotProcess:
        with self._spawning:
            if self._retired:
                raise BadBot(f"{clean(self._spec)} {self._retired}")
            if self._worker:
                self._worker.close()
            self._worker = BotProcess(self._log)
            return self._worker

    def _seat(self, process: BotProcess) -> BotProcess:
        seed = secrets.token_hex()
        try:
            process.ask(
                Answer, client.LOAD_TIME, BotServer.seat, self._config, seed, self._move_time
            )
        except Lost as lost:
            raise BadBot(f"{self.name} could not start: {lost}") from None
        return process

    def _note(self, summary: str) -> None:
        with suppress(OSError), self._log.open("a", encoding="utf-8") as log:
            print(self.name, summary, file=log)
