"""The waiting room: who sits where and by what rules, and the opener's say over it."""

import asyncio
from collections.abc import Awaitable, Iterator
from functools import partial
from typing import TypeVar

from p2pcats.app.old.host_room import HostRoom
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.room import Room
from p2pcats.app.old.snapshots import Member, Roster
from p2pcats.bots.process.table_bot import bot_names
from p2pcats.text import MAX_NAME, counted
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import Confirm, InputDialog, Menu, draw_choice
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text, flowed, padded

T = TypeVar("T")

_STRENGTHS = {"random": "easy", "greedy": "not bad", "search": "hard to beat"}


class WaitingRoomScreen(Screen[LiveGame | None]):
    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self._host = room if isinstance(room, HostRoom) else None
        self._at: bytes | None = None
        self._busy = ""

    async def live(self) -> None:
        self._room.on_change = self.terminal.redraw
        self.finish(await self._room.sitting())

    def _chosen(self, roster: Roster) -> Member | None:
        return next((m for m in roster.members if self._at in (m.id, None)), None)

    # Keys.

    def keys(self) -> list[KeyBinding]:
        host, roster = self._host, self._room.roster
        if not (host and roster):
            return []
        keys = up_down("choose", partial(self._step, roster))
        if member := self._chosen(roster):
            starts = member.id == roster.starter
            starter = partial(host.choose_starter, None if starts else member.id)
            keys += [
                KeyBinding("u s-up", "move up", partial(self._move, host, roster, member, -1)),
                KeyBinding("d s-down", "move down", partial(self._move, host, roster, member, 1)),
                KeyBinding("f", "draw lots" if starts else "goes first", starter),
                KeyBinding("x delete", "remove", partial(self._remove, host, member)),
            ]
        return keys

    def standing_keys(self) -> list[KeyBinding]:
        host, roster = self._host, self._room.roster
        keys = []
        if host and roster and not self._busy:
            keys.append(KeyBinding("enter", "start", partial(self._start, host)))
            if len(roster.members) < roster.seats:
                keys += [
                    KeyBinding("b", "add a bot", partial(self._add_bot, host, roster)),
                    KeyBinding("a", "add a person on this laptop", partial(self._add_person, host)),
                ]
        return [*keys, KeyBinding("q escape", "leave", self._leave)]

    def _step(self, roster: Roster, by: int) -> None:
        chosen, members = self._chosen(roster), roster.members
        self._select(members[(members.index(chosen) + by) % len(members) if chosen else 0])

    def _select(self, member: Member) -> None:
        self._at = member.id

    def _move(self, host: HostRoom, roster: Roster, member: Member, by: int) -> None:
        self._select(member)
        host.move(member.id, roster.members.index(member) + by)

    async def _remove(self, host: HostRoom, member: Member) -> None:
        warning = "Everyone at that laptop will have to leave, and cannot come back to this table."
        if member.here or await self.terminal.show(Confirm(f"Remove {member.name}?", warning)):
            host.remove(member.id)
            self._at = None

    async def _start(self, host: HostRoom) -> None:
        await self._patiently("Starting…", host.start())

    async def _add_bot(self, host: HostRoom, roster: Roster) -> None:
        search = asyncio.to_thread(bot_names, roster.game.name, host.options.home.plugins)
        names = await self._patiently("Looking for bots…", search)
        bots = {f"{padded(name, 20)} {_STRENGTHS.get(name, '')}": name for name in names}
        if bot := await self.terminal.show(Menu("Add a bot", "Which one?", bots)):
            await self._patiently(f"Waking {bot}…", host.add_bots([bot]))

    async def _patiently(self, doing: str, job: Awaitable[T]) -> T:
        self._busy = doing
        try:
            return await job
        finally:
            self._busy = ""
            self.terminal.redraw()

    async def _add_person(self, host: HostRoom) -> None:
        how = "You will pass the laptop between turns, and each hand stays hidden."
        ask = InputDialog("Add a person", "What is their name?", "", how, limit=MAX_NAME)
        if name := await self.terminal.show(ask):
            host.add_person(name)

    async def _leave(self) -> None:
        roster = self._room.roster
        guests = self._host and roster and not all(member.here for member in roster.members)
        warning = "The others who are waiting here will be sent away."
        if not guests or await self.terminal.show(Confirm("Close the table?", warning)):
            self.finish(None)

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        room, roster = self._room, self._room.roster
        title = f"{roster.game.title} · waiting room" if roster else "Waiting room"
        title_bar(canvas, title, roster.words if roster and room.line else "")
        page = canvas.part(0, 1).middle(100, canvas.height)
        page = page.part(1, 1, page.width - 2)
        trouble = self.refusal or room.warning
        news = (
            [(theme.BAD, trouble)] if trouble else [(theme.BOLD, self._busy or self._state(roster))]
        )
        mood = Mood.PUZZLED if trouble else Mood.CALM
        y = cats.says(page.part(1, 0), mood, [news, *self._invitation()]) + 1
        if roster:
            self._draw_seats(page.part(0, y), roster)
            page.lines(0, y + roster.seats + 2, flowed(list(self._terms(roster)), page.width))

    def _state(self, roster: Roster | None) -> str:
        if roster is None:
            return "Waiting for the table to answer…"
        missing = roster.game.players[0] - len(roster.members)
        if not self._host:
            return "Waiting for the game to start."
        if missing > 0:
            return f"We need {counted(missing, 'more player')}. A bot will do!"
        return "Press Enter when everyone is here."

    def _invitation(self) -> Iterator[Text]:
        room = self._room
        if self._host and room.line:
            yield "Others pick this table in their lobby, or type:"
            yield [(theme.ACCENT, "p2pcats join" + (f" --code {room.code}" if room.code else ""))]

    def _draw_seats(self, canvas: Canvas, roster: Roster) -> None:
        canvas.put(0, 0, "Seats, in the order of play", theme.ACCENT)
        for seat in range(len(roster.members), roster.seats):
            canvas.put(2, seat + 1, f"{seat + 1}  (empty)", theme.QUIET)
        for seat, member in enumerate(roster.members):
            kind = "bot" if member.bot else "this laptop" if member.here else "another laptop"
            first = "goes first" * (member.id == roster.starter)
            text = [
                (theme.BOLD, f"{seat + 1}  {padded(member.name, 30)}"),
                ("", f" {kind:17}{first}"),
            ]
            row = canvas.part(0, seat + 1, rows=1)
            row.on_click(partial(self._select, member))
            draw_choice(row, text, chosen=bool(self._host) and member == self._chosen(roster))

    def _terms(self, roster: Roster) -> Iterator[Text]:
        if roster.starter is None:
            yield "We will draw lots for who goes first."
        yield f"House rules: {'; '.join(roster.house_rules) or 'none'}."
        if self._room.line:
            if self._host and (addresses := self._room.addresses[:3]):
                yield f"Table not showing? Join by address: {' or '.join(addresses)}"
            yield ""
            yield [
                (theme.QUIET, "Read the table words aloud: every screen should show the same four.")
            ]
