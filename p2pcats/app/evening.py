"""This laptop's time at one table, from sitting down to leaving. It holds the phase.

    waiting → starting → playing → result
       ↑─────────┴───────────────────┘

Every packet, tick and request ends in `update`, which is the only place where the phase moves on.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any, Protocol

from p2pcats.app.announcer import Announcer
from p2pcats.app.chat import TableChat
from p2pcats.app.context import TableContext
from p2pcats.app.game import endings
from p2pcats.app.game.bots import BotPool
from p2pcats.app.game.live import Closing, GameOwner, LiveGame
from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.lobby.host_room import HostRoom
from p2pcats.app.lobby.plan import RoomPlan, most_seats
from p2pcats.app.lobby.standings import Tonight
from p2pcats.app.lobby.transitions import host_after, journal_header, plan_after
from p2pcats.app.packets import (
    Attendance,
    Chat,
    Departure,
    Greeting,
    Heartbeat,
    Packet,
    Results,
    RoomChat,
    Scoped,
    Start,
)
from p2pcats.app.presence import GONE_AFTER
from p2pcats.app.snapshots import GameReport, Phase
from p2pcats.app.storage.journal import Journal, JournalHeader
from p2pcats.errors import Problem
from p2pcats.fair import digest
from p2pcats.games.rules import Rules
from p2pcats.table.repair import Sync
from p2pcats.table.terms import Terms
from p2pcats.text import listed, listed_seats

#: How many finished games are kept running for a laptop that has yet to get their end.
MAX_EARLIER = 2
#: A script gives up after this many starts in a row have failed.
MAX_FAILED_STARTS = 5
#: A spectator gives up once no player has been heard for this long.
DESERTED_AFTER = 120.0

logger = logging.getLogger(__name__)


class EveningOwner(GameOwner, Protocol):
    def add_line(self, speaker: str | None, text: str) -> None: ...


class Evening:
    def __init__(
        self, context: TableContext, owner: EveningOwner, name: str, bot_pool: type[BotPool]
    ) -> None:
        self.context = context
        self.phase: Phase = "waiting"
        #: There is no room while a game is on, nor for a script after its game.
        self.room: HostRoom | GuestRoom | None = None
        #: The latest game, unless it did not start.
        self.game: LiveGame | None = None
        self.tonight = Tonight()
        self.chat = TableChat(context.presence, context.clock, owner.add_line)
        #: Set once this laptop has to leave the table.
        self.problem: Problem | None = None
        #: The house rules for later games, if the first was a short one for a newcomer.
        self.later_rules: Rules | None = None
        #: Whether this laptop wants more games, and whether it is closing.
        self.stays = not context.options.script
        self.leaving = False
        self.name = name
        self._owner = owner
        self._presence = context.presence
        self._bot_pool = bot_pool
        self._paused: HostRoom | GuestRoom | None = None  # the room that the game started from
        self._earlier: deque[LiveGame] = deque()
        self._closing: set[asyncio.Task[None]] = set()
        self._removed: deque[bytes] = deque(maxlen=64)
        self._turned_up_late: set[bytes] = set()
        self._failed_starts = 0
        self._has_played = False
        self._room_problem: Problem | None = None
        self._announcer = Announcer(self)
        self.chat.plan = lambda: self.room.plan if self.room else None

    # Ways in.

    def host(self, plan: RoomPlan) -> HostRoom:
        self.room = HostRoom(self.context, plan, self._removed)
        self.room.keeps_seats = bool(self.tonight.standings)
        return self.room

    def resume(self, journal: Journal) -> None:
        header = journal.setup
        self.context.players.restore(Terms(header.terms), header.places)
        self.tonight = Tonight(header.results)
        self._start_game(header, journal)

    # What comes in.

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        if key in self._turned_up_late:
            return "That game has just ended. Join the table again for the next one."
        if isinstance(self.room, HostRoom):
            return self.room.knocked(key, greeting)
        if self.game and self.room is None and not self.leaving:
            return self.game.peers.spectators.knocked(key, greeting)
        return None

    def hear(self, sender: bytes, packet: Packet, size: int) -> bool:
        """Say whether `update` has anything new to look at."""
        presence, game = self._presence, self.game
        if sender not in presence:
            return False
        before = presence.attendance(sender)
        news = presence.hear(sender, packet)
        match packet:
            case Sync() | Heartbeat():
                if game:
                    game.hear(sender, packet, size)
                return False
            case Scoped(table, inner):
                for each in self._games():
                    if each.terms.id == table:
                        each.hear(sender, inner, size)
                return False
            case Chat() | RoomChat():
                self.chat.hear(sender, packet)
            case Results():
                self._announcer.hear_results(sender, packet)
            case Attendance():
                self._hear_attendance(sender, packet, before)
            case Start() if game and self.room is None:
                self._follow_to_next_game(sender, packet, game)
            case _ if self.room:
                self.room.hear(sender, packet)
        return news

    def _hear_attendance(
        self, sender: bytes, attendance: Attendance, before: Attendance | None
    ) -> None:
        room, game = self.room, self.game
        if before is None or before.leaving:
            self._announcer.greet(sender)
        if game and room is None and sender in game.peers.others:
            game.peers.spectators.hear_answers(attendance.welcomed, attendance.refused)
        if room is None:
            return
        room.hear(sender, attendance)
        # A start can fail before this laptop has even been offered it.
        name = room.plan.names_at(sender) if room.plan else ""
        for departure in attendance.departures if name else ():
            if departure.kind == "cancelled" and departure.table not in self.context.past_tables:
                self.context.past_tables.append(departure.table)
                if before is not None:
                    self.context.note(endings.told_by(name, departure))

    def _follow_to_next_game(self, sender: bytes, start: Start, game: LiveGame) -> None:
        """A spectator may sleep through the end of a game, and wake to another."""
        attendance, table = self._presence.attendance(sender), digest("terms", start.terms)
        theirs = sender in game.peers.others and attendance and attendance.table == table
        if not theirs or game.here or table in self.context.past_tables or game.waited < GONE_AFTER:
            return
        if self.context.options.script:
            self.problem = Problem("The players have gone on to another game.")
        else:
            self._close_game(game, "for now")
            self.game = None
            self._reopen_room(game, ready=True, host=sender)

    def tick(self, whole_second: bool) -> None:
        self._presence.tick()
        self.update(resend=whole_second)
        if whole_second:
            signing = self.in_game and self.phase == "starting"
            if signing and isinstance(self._paused, HostRoom):
                self._paused.tell_guests(resend=True)  # a guest signs only what it was shown
            for game in self._games():
                game.tick()
            self._announcer.share_results()

    def back_to_room(self) -> None:
        if isinstance(self.room, GuestRoom):
            self.room.ready = True
        self.problem = self.problem or self._room_problem

    # Moving on.

    @property
    def in_game(self) -> bool:
        return self.room is None and self.phase in ("starting", "playing")

    def update(self, *, resend: bool = False) -> None:
        self._announcer.announce(resend=resend)  # first, or we would pass for the first release
        if not (self.leaving or self.problem):
            if self.game and self.in_game:
                self._update_game(self.game)
            self._update_room(resend)
            self._retire_games()
            self._announcer.announce(resend=False)

    def _update_room(self, resend: bool) -> None:
        room = self.room
        if isinstance(room, HostRoom) and room.rival:
            logger.info("the room moves to %s", room.rival[:4].hex())
            room = self.room = GuestRoom(self.context, room.rival, room.plan.opener, room.plan)
        if room is None:
            return
        room.update(resend)
        if isinstance(room, GuestRoom) and room.takes_over and room.plan:
            logger.info("taking over the room")
            self.context.note(f"{room.opener} has gone, so this laptop runs the table now.")
            room = self.host(
                replace(room.plan, opener=self.name, handovers=room.plan.handovers + 1)
            )
            room.update(resend=True)
        if isinstance(room, GuestRoom) and room.problem:
            self._fail_room(room.problem, at_once=room.ready)
        elif room.terms:
            self._sit_down(room, room.terms)
        elif self.phase != "result" or (room.plan and room.plan.starting and self._is_ready()):
            asked = isinstance(room, GuestRoom) and room.changes
            starting = asked or (room.plan and room.plan.starting)
            self._enter("starting" if starting else "waiting")

    def _is_ready(self) -> bool:
        return not isinstance(self.room, GuestRoom) or self.room.ready

    def _fail_room(self, problem: Problem, *, at_once: bool) -> None:
        """A result that is being read stays on the screen until its reader has done."""
        self.room, self._room_problem = None, problem
        if at_once:
            self.problem = problem

    def _sit_down(self, room: HostRoom | GuestRoom, terms: Terms) -> None:
        record = None if self._has_played else self.context.options.record
        header = journal_header(self.context, room, terms, record, self.tonight.packed())
        self._paused = room
        self._start_game(header, None)

    def _start_game(self, header: JournalHeader, journal: Journal | None) -> None:
        if self.game:
            self.game.peers.current = False
            self._earlier.append(self.game)
        game = self.game = LiveGame(self.context, self._owner, header, journal, self._bot_pool)
        self.room, self._turned_up_late = None, set()
        self.chat.terms, self.chat.audience = game.terms, game.peers.audience
        self.context.past_tables.append(game.terms.id)
        self._enter("starting")

    def _update_game(self, game: LiveGame) -> None:
        if game.report:
            outcome = game.report.outcome
            if outcome.verdict == "fair":
                winners = [outcome.players.index(name) for name in outcome.winners]
                dropped = [outcome.players.index(name) for name in outcome.dropped]
                self.tonight.add(game.terms, winners, dropped, fair=True)
            self._show_result(game, game.report)
        elif game.stopped and not game.failure:
            pass  # its report is on the way
        elif game.failure and game.step is None and self._paused is None:
            self.problem = game.failure  # a game that cannot be resumed is kept for another try
        elif ending := endings.failed_start(self.context, game):
            self._cancel(game, ending)
        elif game.failure:
            self.problem = game.failure
        else:
            if game.begun:
                self._failed_starts = 0
                self._enter("playing")
            endings.note_leavers(game)
            if ending := endings.forfeit(game):
                self._forfeit(game, ending)
            elif (
                not game.here
                and min(map(self._presence.silence, game.peers.others)) > DESERTED_AFTER
            ):
                self.problem = Problem("Nothing has been heard from any player for two minutes.")

    def _cancel(self, game: LiveGame, ending: endings.Ending) -> None:
        logger.info("game %s did not start", game.terms.id[:4].hex())
        context = self.context
        if game.here:
            context.departures.append(ending.departure)
        self._close_game(game, "cancelled")
        self.game = None
        self._failed_starts += 1
        hopeless = game.failure or self._failed_starts >= MAX_FAILED_STARTS or not self._paused
        if context.options.script and hopeless:
            self.problem = Problem(ending.sentence)
            return
        context.note(ending.sentence)
        if older := [link for link in game.peers.others if self._presence.is_first_release(link)]:
            names = listed([game.terms.names[game.peers.links.index(link)] for link in older])
            context.note(f"The first release cannot go back, so {names} must leave and join again.")
        self._reopen_room(game, ready=True)

    def _forfeit(self, game: LiveGame, ending: endings.Ending) -> None:
        self._close_game(game, "for good", ending.sentence)
        if game.here:
            self.context.departures.append(ending.departure)
        self.tonight.add(game.terms, ending.winners, game.left, fair=False)

    def _show_result(self, game: LiveGame, report: GameReport) -> None:
        self._owner.add_report(report)
        self._has_played = True
        self._enter("result")
        self._turned_up_late = set(game.peers.spectators.at_our_door())
        if not self.stays:
            return
        for player in self.context.players.people:
            player.bot_plays &= player.token is not None
        self._reopen_room(game, ready=False)

    def _reopen_room(self, game: LiveGame, *, ready: bool, host: bytes | None = None) -> None:
        context, paused = self.context, self._paused
        host = host or host_after(context, game.terms, game.header)
        plan = plan_after(game.terms, game.header, paused.plan if paused else None)
        if game.report:
            rules, self.later_rules = self.later_rules or plan.rules, None
            plan = replace(plan, rules=rules, starter=None, seats=most_seats(plan.game, rules))
        if host == self._presence.key:
            room = self.host(replace(plan, opener=self.name))
            again = isinstance(paused, HostRoom) and paused.start_when_full
            room.start_when_full = again and context.options.script
        else:
            self.room = GuestRoom(context, host, plan.opener, plan)
            self.room.ready = ready
        if not game.report:
            self._enter("waiting")

    def _retire_games(self) -> None:
        """Delete a finished game's secrets as soon as nobody can need them."""
        while len(self._earlier) > MAX_EARLIER:
            self._close_game(self._earlier.popleft(), "for now")
        for game in self._games():
            if game.report and game.is_finished_everywhere():
                self._in_background(game.delete_journal())

    def _enter(self, phase: Phase) -> None:
        if phase != self.phase:
            logger.info("phase: %s", phase)
            self.phase = phase

    def _games(self) -> list[LiveGame]:
        return [*self._earlier, *filter(None, [self.game])]

    # Leaving.

    @property
    def needed(self) -> bool:
        return any(game.needed for game in self._games())

    def leave_for_good(self) -> bool:
        """Give up the game in progress, if there is one. Say whether others are to be told."""
        game = self.game
        if not (game and game.here and self.room is None and not game.report):
            return False
        if game.step and game.step.outcome:
            return False
        self.context.departures.append(Departure(game.terms.id, "left", game.here, ""))
        names = listed_seats(game.terms.names, game.here)
        self._close_game(game, "for good", f"{names} left for good.")
        return bool(game.peers.others)

    def leave_room(self) -> None:
        """From now on, this laptop only gives others the end of a game, as a script does."""
        if self.room:
            self.room.close()
        self.room, self.stays = None, False
        self.update()

    def say_goodbye(self) -> None:
        self.leaving = True
        self.leave_room()

    async def close(self) -> None:
        self.say_goodbye()
        for game in self._games():
            # Others cannot wait for a game that has not begun, so they are told to call it off.
            unsigned = not game.begun and self._paused is not None
            if unsigned and game.here and not game.stopped:
                reason = f"{game.terms.names[game.here[0]]} left just then."
                self.context.departures.append(Departure(game.terms.id, "cancelled", (), reason))
                self.update()
            self._close_game(game, "cancelled" if unsigned else "for now")
        await asyncio.gather(*self._closing)

    def _close_game(self, game: LiveGame, how: Closing, forfeit: str | None = None) -> None:
        async def close(closing: Coroutine[Any, Any, GameReport | None]) -> None:
            if report := await closing:
                if report.outcome.verdict == "unfinished":
                    report = replace(report, forfeit=forfeit)
                if forfeit:
                    game.report = report
                self._owner.add_report(report)
                self._owner.changed()

        self._in_background(close(game.close(how)))

    def _in_background(self, job: Coroutine[Any, Any, None]) -> None:
        task = self._owner.spawn(job)
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)
