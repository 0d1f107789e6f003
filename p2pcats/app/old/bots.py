"""The bots at this laptop, each in its own process and each waited for on its own thread."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from p2pcats.app.options import Options
from p2pcats.app.storage.files import explained
from p2pcats.bots.plugins import spec
from p2pcats.bots.process.table_bot import Choice, TableBot
from p2pcats.games import View

T = TypeVar("T")


def absolute_spec(bot: str) -> str:
    """The same bot from any folder, so that a game can be resumed from any."""
    target, _ = spec.split(bot)
    if spec.is_path(target):
        return str(Path(target).expanduser().absolute()) + bot.strip().removeprefix(target)
    return bot


class BotPool:
    def __init__(self, options: Options, game: str, players: int, bots: Mapping[int, str]) -> None:
        self.log = options.home.logs / "bots.log"
        self.players = {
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
        # There is one terminal to debug in, so those bots take turns.
        self._threads = ThreadPoolExecutor(1 if options.debug else len(bots) or 1)
        self._busy = {seat: asyncio.Lock() for seat in bots}

    async def start(self) -> None:
        with explained("make", self.log.parent):
            self.log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        await asyncio.gather(*(self._ask(seat, bot.start) for seat, bot in self.players.items()))

    async def choose(self, seat: int, view: View[Any]) -> Choice:
        return await self._ask(seat, lambda: self.players[seat].choose(view))

    async def finish(self, seat: int, view: View[Any]) -> None:
        await self._ask(seat, lambda: self.players[seat].finish(view))

    def close(self) -> None:
        for player in self.players.values():
            player.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _ask(self, seat: int, errand: Callable[[], T]) -> T:
        async with self._busy[seat]:
            return await asyncio.get_running_loop().run_in_executor(self._threads, errand)


async def check_bots(options: Options, game: str, players: int, bots: list[str]) -> list[str]:
    """Return these bots' names, or raise a `Problem` before anyone is kept waiting for one."""
    with contextlib.closing(BotPool(options, game, players, dict(enumerate(bots)))) as crew:
        await crew.start()
        return [player.name for player in crew.players.values()]
