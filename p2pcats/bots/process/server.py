"""The inside of a bot's process: runs the requests that its parent sends, one at a time.

Requests arrive pickled. Replies go back as lines of JSON, so the parent unpickles nothing.
"""

import faulthandler
import os
import sys
from typing import Any, NoReturn

import msgspec
from msgspec import Struct

from p2pcats.bots.plugins import loader
from p2pcats.bots.plugins.generators import seed_globals
from p2pcats.bots.plugins.scope import stay_in_scope
from p2pcats.bots.plugins.source import Source
from p2pcats.bots.process.driver import Answer, BotConfig, BotDriver, seated
from p2pcats.bots.process.pickling import RequestDecoder
from p2pcats.errors import Problem
from p2pcats.games import View


class Refusal(Struct, frozen=True, tag=True):
    """A `Problem` on its way to the parent."""

    text: str


class BotServer:
    """A request is a function of the server and some arguments. What it returns is the reply."""

    _driver: BotDriver

    def __init__(self) -> None:
        # The pipes move to other numbers, so that a bot reads nothing and prints to the log.
        self._requests = open(os.dup(0), "rb")  # noqa: SIM115
        self._replies = open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if sys.platform != "win32":
            # A fork that kept the pipe open would hide this process's death from the parent.
            os.register_at_fork(after_in_child=self._replies.close)
        sys.breakpointhook = _no_debugger
        faulthandler.enable()

    def serve(self) -> None:
        for request, arguments in iter(RequestDecoder(self._requests).read, None):
            try:
                reply = request(self, *arguments)
            except Problem as problem:
                reply = Refusal(str(problem))
            faulthandler.cancel_dump_traceback_later()
            self.send(reply)

    def send(self, reply: Struct) -> None:
        self._replies.write(msgspec.json.encode(reply) + b"\n")
        self._replies.flush()

    def watch(self, seconds: float | None) -> None:
        """If this request is still running after `seconds`, log where, for the bot's author."""
        if seconds:
            faulthandler.dump_traceback_later(seconds, file=2)

    def survey(self, source: Source) -> loader.PluginContents:
        return loader.survey(source)

    def seat(self, config: BotConfig, seed: str, move_time: float) -> Answer:
        stay_in_scope(config.source)
        seed_globals(f"{seed} global")
        self._driver = seated(config, seed, move_time)
        return Answer()

    def choose(self, view: View[Any], move_time: float | None = None) -> Answer:
        self.watch(move_time)
        return self._driver.choose(view)

    def finish(self, view: View[Any], move_time: float | None = None) -> Answer:
        self.watch(move_time)
        return self._driver.finish(view)


def _no_debugger(*_: object, **__: object) -> NoReturn:
    raise RuntimeError("breakpoint() needs --debug")
