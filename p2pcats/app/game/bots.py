"""The bots at this laptop, each in its own process and each waited for on its own thread."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from p2pcats.app.options import Options
from p2pcats.app.storage.files import explained
from p2pcats.bots.plugins import spec
from p2pcats.bots.process.adviser import Adviser
from p2pcats.bots.process.table_bot import Choice, TableBot
from p2pcats.games import Move, View

SUGGESTION_TIME = 0.4

T = TypeVar("T")


def absolute_spec(bot: str) -> str:
    """The same bot from any folder, so that a game can be resumed from any."""
    target, _ = spec.split(bot)
    if spec.is_path(target):
        with explained("find", Path(target)):
            return str(Path(target).expanduser().absolute()) + bot.strip().removeprefix(target)
    return bot


class BotPool:
    def __init__(self, options: Options, game: str, players: int, bots: Mapping[int, str]) -> None:
        self.log = options.home.logs / "bots.log"
        self._bots = {
            seat: TableBot(
                bot,
                game=game,
                players=players,
                plugins=options.home.plugins,
                log=self.log,
                move_time=options.move_time,
                debug=options.debug,
            )
            for seat, bot in bots.items()
        }
        self._adviser = Adviser(self.log)
        # There is one terminal to debug in, so those bots take turns.
        self._threads = ThreadPoolExecutor(1 if options.debug else len(bots) or 1)
        self._busy = {seat: asyncio.Lock() for seat in bots}

    async def start(self) -> list[str]:
        """Return the bots' names, or raise a `Problem` that says why one cannot play."""
        if self._bots:
            with explained("make", self.log.parent):
                self.log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        await asyncio.gather(*(self._ask(seat, bot.start) for seat, bot in self._bots.items()))
        return [bot.name for bot in self._bots.values()]

    async def choose(self, seat: int, view: View[Any]) -> Choice:
        return await self._ask(seat, lambda: self._bots[seat].choose(view))

    async def finish(self, seat: int, view: View[Any]) -> None:
        await self._ask(seat, lambda: self._bots[seat].finish(view))

    async def suggest(self, view: View[Any]) -> Move:
        """A move for a person: a hint, or what a bot plays in their place."""
        return await asyncio.to_thread(self._adviser.suggest, view, SUGGESTION_TIME)

    def close(self) -> None:
        self._adviser.close()
        for bot in self._bots.values():
            bot.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _ask(self, seat: int, call: Callable[[], T]) -> T:
        async with self._busy[seat]:
            return await asyncio.get_running_loop().run_in_executor(self._threads, call)
