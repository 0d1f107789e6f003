"""One game at this laptop: the loop that joins its node to its people, bots and peers.

Everything here is called on the event loop. What must stay true: once the log has a result, it
reaches `report`, whatever fails afterwards.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, Protocol, TypeVar

from p2pcats.app.context import TableContext
from p2pcats.app.game.bots import BotPool
from p2pcats.app.game.peers import GamePeers
from p2pcats.app.game.votes import STALLED_AFTER, Votes
from p2pcats.app.game.worker import NodeWorker, StepResult
from p2pcats.app.packets import Heartbeat
from p2pcats.app.snapshots import GameReport, Views
from p2pcats.app.storage import friends
from p2pcats.app.storage.journal import Journal, JournalEntry, JournalHeader
from p2pcats.errors import Problem
from p2pcats.games import IllegalMove, Move, View
from p2pcats.table.outcome import Outcome
from p2pcats.table.repair import Sync
from p2pcats.table.terms import Terms

T = TypeVar("T")
Closing = Literal["cancelled", "for good", "for now"]

SAVE_AGAIN_AFTER = 3.0

logger = logging.getLogger(__name__)


class GameOwner(Protocol):
    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def changed(self) -> None: ...

    def add_report(self, report: GameReport) -> None: ...

    def add_moment(self, game: "LiveGame", views: Views) -> None: ...


class LiveGame:
    def __init__(
        self,
        context: TableContext,
        owner: GameOwner,
        header: JournalHeader,
        journal: Journal | None,
        bot_pool: type[BotPool],
    ) -> None:
        options = context.options
        self.header = header
        self.terms = terms = Terms(header.terms)
        #: This laptop's seats. A spectator has none.
        self.here = tuple(place.seat for place in header.places)
        self._bot_seats = {
            place.seat: bot
            for place in header.places
            if (bot := place.bot or (place.token is None and options.stand_in))
        }
        #: Who sits at each of them that no bot process plays.
        self.people = {
            seat: player
            for seat in self.here
            if seat not in self._bot_seats
            and (player := context.players.with_key(terms.players[seat].key))
        }
        self.worker = NodeWorker(options.home, terms, header, journal, list(self.people))
        self.peers = GamePeers(context, terms, header, self.worker)
        #: The worker's latest step, and the views of the latest moment.
        self.step: StepResult | None = None
        self.views: Views = {}
        #: The seats that have left for good.
        self.left: set[int] = set()
        #: A sentence for each known name that came with another key.
        self.impostors: tuple[str, ...] = ()
        self.report: GameReport | None = None
        #: Why this laptop cannot go on, if it cannot.
        self.failure: Problem | None = None
        self.stopped = False

        self._context = context
        self._owner = owner
        self._bots = bot_pool(options, terms.game.name, len(terms.names), self._bot_seats)
        self._thread = ThreadPoolExecutor(1)
        self._wake = asyncio.Event()
        self._moved_at = context.clock.now()
        self._taken: set[int] = set()  # seats whose choice at this head is made
        self._thinking: set[tuple[bytes, int]] = set()
        self._faults: list[tuple[int, str]] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_journal = bool(self.here)
        self._resumed = journal is not None
        self._closed = False
        self._spawn(self._run())

    # What the client reads.

    @property
    def begun(self) -> bool:
        return bool(self.report or (self.step and self.step.begun))

    @property
    def waited(self) -> float:
        """How long this step has lasted, since this laptop last woke."""
        clock = self._context.clock
        return clock.now() - max(self._moved_at, clock.woke_at)

    @property
    def choosing(self) -> list[int]:
        """The people here who must choose now. Their moves are in the last moment's views."""
        due = self.step.choosing if self.step and not self.stopped else ()
        free = (seat for seat in due if seat in self.people and seat not in self._taken)
        return [seat for seat in free if not self.people[seat].bot_plays]

    @property
    def picked(self) -> set[int]:
        """While everyone picks at once, the seats that have, whether or not it has been sent."""
        step = self.step
        together = step and any(len(view.to_move) > 1 for view in step.choosing.values())
        return {*(step.progress.picked if step else ()), *(self._taken if together else ())}

    @property
    def has_seats_in_play(self) -> bool:
        seats = self.step.progress.seats if self.step else self.here
        return any(seat in seats for seat in self.here)

    @property
    def is_settled(self) -> bool:
        """Whether only a move is awaited: there is nothing to repair, and no deadline to keep."""
        step = self.step
        stalls_now = 0 < self.waited - STALLED_AFTER < 1
        if not step or self.stopped or stalls_now or self._context.options.drop_after:
            return False
        return step.under_way and step.peers_agree and self.peers.all_heard()

    def votes(self) -> Votes:
        assert self.step
        seats = self.step.progress.seats
        away = tuple(seat for seat in seats if self.peers.away(seat) and seat not in self.left)
        left = tuple(seat for seat in seats if seat in self.left)
        return Votes(self.step, self.here, away, left, self.waited)

    def seats_of(self, person: bytes | None) -> tuple[int, ...]:
        """A phone's seat or, with None, those of the people at the keyboard."""
        return tuple(
            seat
            for seat, player in self.people.items()
            if (player.token is None if person is None else player.id == person)
        )

    def person_at(self, seat: int) -> bytes:
        return self.people[seat].id

    @property
    def needed(self) -> bool:
        """Whether the game is over here, but someone may still need our last messages."""
        over = self.step and self.step.outcome and not self.stopped
        return bool(over and self.here and self.peers.parting.needed(self._finishers()))

    def lacking(self) -> set[bytes]:
        """The players' links that may be unable to finish without our copy."""
        return self.peers.parting.lacking(self._finishers()) if self.here else set()

    def _finishers(self) -> set[bytes]:
        step = self.step
        culprit = step.outcome.culprit_seat if step and step.outcome else None
        seats = set(step.progress.seats if step else ()) - self.left
        links = self.peers.links
        return {links[seat] for seat in seats} - {None if culprit is None else links[culprit]}

    # What people and peers do.

    def make_move(self, turn: bytes, seat: int, move: Move) -> None:
        if not (self.step and turn == self.step.progress.head and seat in self.choosing):
            raise IllegalMove("the game has moved on")
        if objection := self.step.choosing[seat].objection(move):
            raise IllegalMove(objection)
        self._choose(turn, seat, move)

    async def hint(self, seat: int) -> Move:
        if not self.header.hints:
            raise Problem("Hints are off at this table.")
        assert self.step
        return await self._bots.suggest(self.step.choosing[seat])

    def vote(self, turn: bytes, leavers: tuple[int, ...]) -> None:
        if not self.step or turn != self.step.progress.head:
            raise Problem("The game has moved on, so that vote was not cast.")
        if leavers and not self.votes().allows(leavers):
            raise Problem(
                "That vote is not possible now. Those who stay must be at least two, and more "
                "than half of the table."
            )
        self.worker.vote(turn, leavers)
        self._wake.set()

    def people_changed(self) -> None:
        """Save a new token, or that a bot plays for someone, and let that bot move."""
        people = {seat: (player.token, player.bot_plays) for seat, player in self.people.items()}
        self.worker.remember(JournalEntry(people=people))
        self._wake.set()

    def hear(self, sender: bytes, packet: Sync | Heartbeat, size: int) -> None:
        if not self.stopped and self.peers.hear(sender, packet, size):
            self._wake.set()

    def tick(self) -> None:
        """Once a second."""
        if self.stopped or not self.step:
            return
        self.peers.tick(over=self.step.outcome is not None)
        votes = self.votes()
        self.worker.tick([seat for seat in self.step.progress.seats if seat not in votes.away])
        limit = self._context.options.drop_after
        nobody_to_ask = all(player.bot_plays for player in self.people.values())
        if limit and votes.waited > limit:
            self.worker.vote(self.step.progress.head, votes.needed)
        elif (limit or nobody_to_ask) and votes.allows(votes.left):
            proposed = (v for v in votes.step.progress.votes.values() if {*v} <= {*votes.absent})
            leavers = max([votes.left, *filter(votes.allows, proposed)], key=len)
            self.worker.vote(self.step.progress.head, leavers)
        self._wake.set()

    # Its life.

    async def _run(self) -> None:
        try:
            await self._bots.start()
            await self._in_thread(self.worker.open)
        except Problem as problem:
            await self._stop(problem)
        else:
            await self._work()

    async def _work(self) -> None:
        try:
            while True:
                self._wake.clear()
                step = await self._in_thread(self.worker.step)
                self._publish(step)
                if not step.busy:
                    await self._wake.wait()
        except Problem as problem:
            await self._stop(problem)

    async def _stop(self, problem: Problem) -> None:
        logger.warning("the game cannot go on: %s", problem)
        self.stopped = True
        # The worker is idle, so its node can be read. It may have the result, unsaved.
        if self.worker.node.referee.over and self.step and self.step.begun:
            self._show(self.worker.take_moments())
            if not self.step.outcome:
                await self._end(Outcome.of(self.worker.node.referee), str(problem))
        else:
            self.failure = problem
        self._owner.changed()

    def _publish(self, step: StepResult) -> None:
        before, self.step = self.step, step
        if before is None or step.progress.head != before.progress.head:
            self._moved_at = self._context.clock.now()
            self._taken.clear()
        if before is None:
            self.tick()
        self.peers.publish(step)
        if step.begun and not (before and before.begun):
            logger.info("game %s has begun", self.terms.id[:4].hex())
            if self.peers.others:
                self._spawn(self._recognise_players())
        for seat in self.people:
            if before and seat in before.progress.seats and seat not in step.progress.seats:
                self._context.note(f"The others went on without {self.terms.names[seat]}.")
        if step.two_stories and not (before and before.two_stories):
            self._context.note(step.two_stories)
        for seat, view in step.choosing.items():
            self._move_unless_asked(step.progress.head, seat, view)
        if step.begun and step.outcome and not (self.report or (before and before.outcome)):
            self._spawn(self._end(step.outcome))
        # A resumed game begins where it stands.
        self._show(step.moments if before else step.moments[-1:])
        if step.moments or not before or _visible(step) != _visible(before):
            self._owner.changed()

    def _show(self, moments: list[dict[int | None, View[Any]]]) -> None:
        for views in moments:
            self._owner.add_moment(self, views)
            self.views = views

    def _move_unless_asked(self, head: bytes, seat: int, view: View[Any]) -> None:
        person = self.people.get(seat)
        if seat in self._taken or (head, seat) in self._thinking:
            return
        if person and len(view.legal_moves) == 1 and view.to_move == (seat,):
            self._choose(head, seat, view.legal_moves[0])
        elif not person or person.bot_plays:
            self._thinking.add((head, seat))
            self._spawn(self._ask_bot(head, seat, view))

    async def _ask_bot(self, head: bytes, seat: int, view: View[Any]) -> None:
        person, fault = self.people.get(seat), None
        if person:
            move = await self._bots.suggest(view)
        else:
            move, fault = await self._bots.choose(seat, view)
        self._thinking.discard((head, seat))
        if fault:
            self._faults.append((seat, fault))
            name = self.terms.names[seat]
            self._context.note(
                f"{name}'s bot {fault}, so greedy moved for it. See {self._bots.log}"
            )
        if not person or person.bot_plays:
            self._choose(head, seat, move)
        self._owner.changed()

    def _choose(self, head: bytes, seat: int, move: Move) -> None:
        if self.step and head == self.step.progress.head and seat not in self._taken:
            self._taken.add(seat)
            self.worker.choose(head, seat, move)
            self._wake.set()

    async def _recognise_players(self) -> None:
        home, terms = self._context.options.home, self.terms
        keys = [player.key for player in terms.players]
        bots = [
            s for s in range(len(keys)) if (state := self.peers.state(s)) and state.kind == "bot"
        ]
        seats = await self._in_thread(
            lambda: (
                friends.recognise(home, terms.names, keys, bots)
                if self.here
                else friends.look_up(home, terms.names, keys)
            )
        )
        people = [each for seat, each in enumerate(seats) if seat not in bots]
        self.impostors = tuple(each.sentence for each in seats if each.status == "changed")
        for each in people:
            if each.status == "new":
                self._context.note(each.sentence)
        self._owner.changed()

    async def _end(self, outcome: Outcome, trouble: str | None = None) -> None:
        report = await self._report(outcome)
        if outcome.verdict == "fair":
            views = await self._in_thread(
                lambda: {seat: self.worker.final_view(seat) for seat in self._bot_seats}
            )
            await asyncio.gather(*(self._bots.finish(seat, view) for seat, view in views.items()))
        self._bots.close()
        self.report = replace(report, trouble=trouble or report.trouble)
        self._owner.changed()
        if self.report.trouble:
            self._spawn(self._save_later(self.report))

    async def _save_later(self, report: GameReport) -> None:
        """The end is only in memory, so keep trying to write it for as long as we are here."""
        while True:
            await asyncio.sleep(SAVE_AGAIN_AFTER)
            with suppress(Problem):
                await self._in_thread(self.worker.node.save)
                record = await self._in_thread(self.worker.write_record)
                break
        self.report = replace(report, record=record, trouble=None)
        self._context.note("The record that could not be written has now been saved.")
        self._owner.add_report(self.report)
        if self.stopped:  # the others have yet to hear that we have the end
            self.stopped = False
            self._spawn(self._work())
        self._owner.changed()

    async def _report(self, outcome: Outcome) -> GameReport:
        report = GameReport(self.terms.id, outcome, None, faults=tuple(self._faults))
        try:
            return replace(report, record=await self._in_thread(self.worker.write_record))
        except Problem as problem:
            logger.warning("the record was not written: %s", problem)
            again = " Once that is mended, `p2pcats resume` writes it." * bool(self.here)
            return replace(report, trouble=f"{problem}{again}")

    def is_finished_everywhere(self) -> bool:
        """Whether the journal is still there, although nobody can need it."""
        done = self.report and not (self.report.trouble or self.stopped or self.lacking())
        return bool(done and self._has_journal)

    def delete_journal(self) -> Coroutine[Any, Any, None]:
        async def delete() -> None:
            await self._in_thread(lambda: self.worker.close(keep=False))

        self._has_journal = False
        return delete()

    def close(self, how: Closing) -> Coroutine[Any, Any, GameReport | None]:
        """Send and sign nothing more, from this instant. The rest says how things stand.

        An unfinished game keeps its journal only if it is closed "for now". A finished one does
        if its record is unwritten, or somebody may lack its end.
        """
        unsent = (self.stopped or not (self.step and self.step.outcome)) and bool(self.peers.others)
        first, self._closed, self.stopped = not self._closed, True, True
        for task in self._tasks:
            task.cancel()
        self._bots.close()

        async def finish() -> GameReport | None:
            if not first:
                return None
            await asyncio.gather(*self._tasks, return_exceptions=True)
            report, keep = self.report, how == "for now"
            if report is None and how != "cancelled" and (self.step or self._resumed):
                await self._in_thread(self.worker.open)
                referee = self.worker.node.referee
                report = await self._report(await self._in_thread(lambda: Outcome.of(referee)))
            done = False
            if report and report.outcome.verdict != "unfinished":
                keep = bool(report.trouble or self.lacking() or unsent)
                done = not (report.trouble or unsent)
            kept = await self._in_thread(lambda: self.worker.close(keep=keep, only_for_others=done))
            self._thread.shutdown(wait=False)
            return report and replace(report, resumable=kept)

        return finish()

    def _in_thread(self, job: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job)

    def _spawn(self, job: Coroutine[Any, Any, None]) -> None:
        task = self._owner.spawn(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _visible(step: StepResult) -> object:
    """What a snapshot can depend on. Views are slow to compare, and follow from the head."""
    return replace(step, outgoing=[], moments=[], choosing={}), tuple(step.choosing)
