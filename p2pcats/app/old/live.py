"""One game at this laptop: the loop that joins a table to its people, bots and links.

A screen awaits `run` in a task, redraws at `on_change`, takes moments at its own pace, and ends
with `close`. Everything here is called on the event loop.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Collection, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from p2pcats.app.old.bots import BotPool
from p2pcats.app.old.seating import table_words
from p2pcats.app.old.snapshots import LogLine, Moment, Outcome, Progress, news
from p2pcats.app.old.worker import NodeWorker, StepResult
from p2pcats.app.options import Options
from p2pcats.app.storage.journal import Journal, JournalHeader
from p2pcats.app.storage.records import keep_record
from p2pcats.bots.builtin.search import suggest
from p2pcats.fair import SigningKey
from p2pcats.games import Event, IllegalMove, Move, View
from p2pcats.table.referee import may_drop
from p2pcats.table.terms import Terms
from p2pcats.text import clean

if TYPE_CHECKING:
    from p2pcats.app.old.transport import Transport

MAX_REMARKS = 200
HINT_TIME = 0.4
#: How long a finished game stays up for a player who has not confirmed the end.
LINGER = 45.0
_PATIENCE = 2.0

T = TypeVar("T")


class LiveGame:
    def __init__(
        self,
        options: Options,
        setup: JournalHeader,
        journal: Journal | None,
        line: "Transport | None",
    ) -> None:
        self.options = options
        self.setup = setup
        self.terms = terms = Terms(setup.terms)
        self.game, self.names, self.rules = terms.game, terms.names, terms.rules
        self.words = table_words(terms.players) if line else ""
        #: This laptop's seats, and those of them that people play. A spectator has none.
        self.here = tuple(place.seat for place in setup.places)
        bots = {p.seat: bot for p in setup.places if (bot := p.bot or options.stand_in)}
        self.people = tuple(seat for seat in self.here if seat not in bots)
        self.progress = Progress(seats=tuple(range(len(self.names))))
        #: When the log last moved, by `time.monotonic`.
        self.moved_at = time.monotonic()
        #: The latest chat and notes, and how many there have been in all.
        self.remarks: deque[LogLine] = deque(maxlen=MAX_REMARKS)
        self.remarked = 0
        #: Where the record is, once it has been written.
        self.record: Path | None = None
        self.on_change: Callable[[], None] = lambda: None

        self._journal = journal
        self._engine = NodeWorker(terms, setup, journal, self.people)
        self._thread = ThreadPoolExecutor(1)
        self._crew = BotPool(options, self.game.name, len(self.names), bots)
        self._wake = asyncio.Event()
        self._ended: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._views: dict[int, View[Any]] = {}
        self._taken: set[int] = set()  # seats whose choice at this head is made or under way
        self._told: tuple[Event, ...] | None = None
        self._present: object = None
        self._begun = self._closed = False
        self.company = None
        if line:
            from p2pcats.app.old.peers import Peers

            policy = options.spectators
            if policy == "ask" and (setup.code or not self.people):
                policy = "allow"
            self.company = Peers(
                line, terms, setup, self._engine, policy, self._remark, self._wake.set
            )

    # What a screen reads.

    @property
    def choosing(self) -> tuple[int, ...]:
        """The people here who must choose now. Their moves are in the last moment's views."""
        return tuple(s for s in self.progress.choosing if s in self.people and s not in self._taken)

    @property
    def backlog(self) -> int:
        """How many moments are waiting to be shown."""
        return len(self._engine.moments)

    def next_moment(self) -> Moment | None:
        """The oldest moment not yet taken. The first has no events: it is how we found things."""
        if not self._engine.moments:
            return None
        views = self._engine.moments.popleft()
        history = views[None].history
        fresh = self._told is not None or not self.here
        events = news(self._told or (), history) if fresh else ()
        self._told = history
        return Moment(views, events)

    def remarks_after(self, seen: int) -> list[LogLine]:
        """Those that came after `remarked` was `seen`."""
        return list(self.remarks)[max(0, len(self.remarks) - (self.remarked - seen)) :]

    @property
    def away(self) -> tuple[int, ...]:
        """The seats in play that nobody has heard from for a few seconds."""
        away = self.company.away() if self.company else ()
        return tuple(seat for seat in self.progress.seats if seat in away)

    @property
    def late(self) -> tuple[int, ...]:
        """The other laptops' seats that have held up the game for a little while."""
        slow = time.monotonic() - self.moved_at > _PATIENCE
        return tuple(seat for seat in self.progress.awaited if slow and seat not in self.here)

    @property
    def droppable(self) -> tuple[int, ...]:
        """Whom we would have to go on without for the game to move, if that is allowed."""
        late, away = set(self.progress.awaited) - set(self.here), set(self.away)
        leavers = tuple(sorted(away if late & away else late | away))
        return leavers if late and self.may_drop(leavers) else ()

    def may_drop(self, leavers: tuple[int, ...]) -> bool:
        """Whether this laptop can vote now to go on without these seats, given in order."""
        progress = self.progress
        voters = set(self.here) & set(progress.seats)
        begun = progress.tally.proofs and not progress.outcome
        return bool(
            begun and voters and voters.isdisjoint(leavers) and may_drop(progress.seats, leavers)
        )

    @property
    def spectators(self) -> int:
        return len(self.company.watching()) if self.company else 0

    @property
    def knocking(self) -> dict[bytes, str]:
        """The names of those who ask to watch, by the key that `let_in` takes."""
        return self.company.knocking() if self.company else {}

    @property
    def rematch_offered(self) -> bool:
        return bool(self.company and self.company.offers)

    # What a person does.

    def play(self, seat: int, move: Move) -> None:
        if seat not in self.choosing:
            raise IllegalMove("it is not your turn")
        if objection := self._views[seat].objection(move):
            raise IllegalMove(objection)
        self._choose(self.progress.head, seat, move)

    async def hint(self, view: View[Any]) -> Move:
        return await asyncio.to_thread(suggest, view, HINT_TIME)

    def say(self, text: str, seat: int | None = None) -> None:
        """Chat as `seat`, or as the first person here. Spectators only listen."""
        places = [p for p in self.setup.places if seat in (None, p.seat) and not p.bot]
        if places and (text := clean(text)):
            if self.company:
                self.company.say(places[0].seat, SigningKey(places[0].identity), text)
            else:
                self._remark(LogLine(places[0].seat, text))

    def vote(self, leavers: Collection[int]) -> None:
        """Vote, with the bots here, to go on without `leavers`. With none, withdraw the vote."""
        self._engine.vote(self.progress.head, leavers)
        self._wake.set()

    def let_in(self, key: bytes, welcome: bool) -> None:
        if self.company:
            self.company.answer(key, welcome)

    # Its life.

    async def run(self) -> Outcome:
        """Play until there is a result or a culprit. Chat and repair go on until `close`."""
        self._spawn(self._work())
        return await asyncio.shield(self._ended)

    @property
    def needed(self) -> bool:
        """Whether the game is over here, but someone may still need our last messages."""
        outcome = self.progress.outcome
        if not (outcome and self.company and self.here):
            return False
        seats = tuple(s for s in self.progress.seats if self.names[s] != outcome.culprit)
        return self.company.needed(seats)

    async def linger(self, seconds: float = LINGER) -> None:
        deadline = time.monotonic() + seconds
        while self.needed and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    async def close(self, *, hang_up: bool = True) -> Outcome:
        """Leave, and say how things stand. An unfinished game can be resumed."""
        if self._closed:
            return Outcome.of(self._engine.node.referee)
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._crew.close()
        failed = self._ended.done() and self._ended.exception()
        try:
            if self._begun and not failed:
                await self._in_thread(self._wind_up)
        finally:
            await self._in_thread(self._journal.close if self._journal else lambda: None)
            self._thread.shutdown()
            if self.company and hang_up:
                await self.company.line.endpoint.close()
        return Outcome.of(self._engine.node.referee)

    async def _work(self) -> None:
        await asyncio.gather(self._crew.start(), self._in_thread(self._engine.begin))
        self._begun = True
        self.moved_at = time.monotonic()
        if self.company:
            self.company.line.endpoint.on_tick = self._tick
            self._tick(whole_second=True)
        while True:
            self._wake.clear()
            shift = await self._in_thread(self._engine.shift)
            self._publish(shift)
            if not shift.busy:
                await self._wake.wait()

    def _publish(self, shift: StepResult) -> None:
        before, now = self.progress, shift.progress
        self.progress, self._views = now, shift.views
        if self.company:
            for key, sync in shift.outgoing:
                self.company.line.send(key, sync)
            self.company.note(now.outcome is not None, shift.done)
        if now.head != before.head:
            self.moved_at = time.monotonic()
            self._taken.clear()
        for seat in set(before.seats) - set(now.seats):
            if seat in self.people:
                self._remark(LogLine(None, f"The others went on without {self.names[seat]}."))
        for seat, view in shift.views.items():
            if seat in self._taken:
                continue
            if seat not in self.people:
                self._taken.add(seat)
                self._spawn(self._ask_bot(now.head, seat, view))
            elif len(view.legal_moves) == 1 and view.to_move == (seat,):
                self._choose(now.head, seat, view.legal_moves[0])
        if now.outcome and not before.outcome:
            self._spawn(self._end(now.outcome))
        if now != before or self.backlog:
            self.on_change()

    def _choose(self, head: bytes, seat: int, move: Move) -> None:
        if head == self.progress.head:
            self._taken.add(seat)
            self._engine.choose(head, seat, move)
            self._wake.set()

    async def _ask_bot(self, head: bytes, seat: int, view: View[Any]) -> None:
        move, fault = await self._crew.choose(seat, view)
        if fault:
            text = f"{self.names[seat]}'s bot {fault}, so greedy moved for it. See {self._crew.log}"
            self._remark(LogLine(None, text))
        self._choose(head, seat, move)

    def _tick(self, whole_second: bool) -> None:
        if self._closed or not self.company:
            return
        if whole_second:
            self.company.tick()
            self._engine.tick()
            self._wake.set()
        limit = self.options.drop_after
        if limit and time.monotonic() - self.moved_at > limit:
            self.vote(self.droppable)
        present = self.late, self.away, self.spectators, self.knocking, self.rematch_offered
        if present != self._present:
            self._present = present
            self.on_change()

    async def _end(self, outcome: Outcome) -> None:
        node = self._engine.node
        self.record = await self._in_thread(
            lambda: keep_record(self.options.home, self.setup, node)
        )
        if outcome.verdict == "fair":
            views = await self._in_thread(
                lambda: {seat: node.seats[seat].view(node.referee) for seat in self._crew.players}
            )
            await asyncio.gather(*(self._crew.finish(seat, view) for seat, view in views.items()))
        self._crew.close()
        self._ended.set_result(outcome)
        self.on_change()
        # Until then, a crash here could leave somebody without the last signature.
        await self.linger()
        await self._in_thread(self._wind_up)

    def _wind_up(self) -> None:
        node = self._engine.node
        node.flush()
        if self.record is None:
            self.record = keep_record(self.options.home, self.setup, node)
        if self._journal and node.referee.over:
            self._journal.destroy()

    def _remark(self, remark: LogLine) -> None:
        self.remarks.append(remark)
        self.remarked += 1
        self.on_change()

    def _in_thread(self, job: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job)

    def _spawn(self, job: Coroutine[Any, Any, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if error and not self._ended.done():
                self._ended.set_exception(error)

        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(finished)
