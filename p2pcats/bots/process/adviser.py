"""Finds moves for people in a process of its own, where the search cannot hold up a key press."""

import logging
import threading
from pathlib import Path
from typing import Any

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.search import suggest
from p2pcats.bots.process.client import LOAD_TIME, BotProcess, Lost
from p2pcats.bots.process.driver import Answer
from p2pcats.bots.process.server import BotServer
from p2pcats.errors import Problem
from p2pcats.games import Move, View

logger = logging.getLogger(__name__)


class Adviser:
    """Its process starts when it is first asked. Any thread may ask, or `close` it."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._process: BotProcess | None = None
        self._closed = False
        self._asking = threading.Lock()
        self._spawning = threading.Lock()

    def suggest(self, view: View[Any], seconds: float) -> Move:
        """`search`'s best move or, if its process fails, `greedy`'s."""
        with self._asking:
            try:
                index = self._running().ask(Answer, LOAD_TIME, _search, view, seconds).index
            except (Lost, Problem) as failure:
                logger.warning("no suggestion from search: %s", failure)
                return greedy_move(view)
        assert index is not None
        return view.legal_moves[index]

    def close(self) -> None:
        with self._spawning:
            self._closed = True
            if self._process:
                self._process.close()

    def _running(self) -> BotProcess:
        with self._spawning:
            if self._closed:
                raise Problem("the game is over")
            if self._process is None or self._process.closed:
                self._process = BotProcess(self._log)
            return self._process


def _search(server: BotServer, view: View[Any], seconds: float) -> Answer:
    suggest(view, 0)  # loads the network, which would otherwise use up the first hint's time
    return Answer(view.legal_moves.index(suggest(view, seconds)))
