"""What there is to go to: the tables nearby, and the games left unfinished."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from p2pcats.app.lobby.browser import ADVICE_AFTER, TableBrowser
from p2pcats.app.options import Options
from p2pcats.app.snapshots import Snapshot, Unfinished
from p2pcats.app.storage.journal import unfinished
from p2pcats.net.discovery import Discovery


class Listing:
    """It listens from when it is made until it is closed."""

    def __init__(
        self, options: Options, discovery: type[Discovery], on_change: Callable[[], None]
    ) -> None:
        self._options = options
        self._on_change = on_change
        self._unfinished: tuple[Unfinished, ...] = ()
        self._advice: tuple[str, ...] = ()
        self.read_unfinished()
        self._browser = TableBrowser(options.interface, on_change, discovery).__enter__()
        self._timer = asyncio.get_running_loop().call_later(ADVICE_AFTER, self._advise)

    def read_unfinished(self) -> None:
        self._unfinished = tuple(unfinished(self._options.home))

    def snapshot(self, base: Snapshot) -> Snapshot:
        tables = tuple(self._browser.tables)
        return replace(base, tables=tables, advice=self._advice, unfinished=self._unfinished)

    def close(self) -> None:
        self._timer.cancel()
        self._browser.__exit__()

    def _advise(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(ADVICE_AFTER, self._advise)
        self._advice = tuple(self._browser.trouble())
        self._on_change()
