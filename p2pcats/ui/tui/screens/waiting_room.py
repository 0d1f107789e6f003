"""The waiting room's keys: what the opener and each guest can do between games."""

from collections.abc import Awaitable
from functools import partial
from typing import TypeVar

from p2pcats.app import Client, Member, RoomSnapshot, Session, requests
from p2pcats.text import MAX_NAME
from p2pcats.ui.phone import Phones
from p2pcats.ui.tui.screens import menus, pages
from p2pcats.ui.tui.screens.at_table import AtTable
from p2pcats.ui.tui.screens.house_rules import RulesEditor
from p2pcats.ui.tui.screens.room_layout import RoomLayout
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import Confirm, InputDialog, Menu, Pager
from p2pcats.ui.tui.widgets.game_log import log_span
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.spans import Text, shortened

T = TypeVar("T")


class WaitingRoomScreen(AtTable):
    def __init__(self, client: Client, session: Session, phones: Phones) -> None:
        super().__init__(client, session, phones)
        #: The id of the member under the cursor. There is no cursor until an arrow is pressed.
        self._at: bytes | None = None
        self._busy = ""
        self._changes: tuple[str, ...] = ()

    async def live(self) -> None:
        if self.session.snapshot.phones_expected:
            self.do(self.show_phones)
        await super().live()

    def changed(self) -> None:
        snapshot = self.session.snapshot
        if snapshot.game or snapshot.phase == "looking":
            self.move_on()
        changes = snapshot.room.changes if snapshot.room else ()
        if changes and changes != self._changes:
            self.terminal.bell()
        self._changes = changes
        self.terminal.redraw()

    def _key(self, names: str, label: str, request: requests.Request) -> KeyBinding:
        return KeyBinding(names, label, partial(self.session.send, request))

    def _chosen(self, room: RoomSnapshot) -> Member | None:
        return next((member for member in room.members if member.id == self._at), None)

    # Keys.

    def keys(self) -> list[KeyBinding]:
        room = self.session.snapshot.room
        if room is None:
            return []
        if room.changes:
            return [
                self._key("y", "yes, play", requests.AcceptTerms()),
                self._key("n", "no, keep waiting", requests.AcceptTerms(accept=False)),
            ]
        if room.watching and not room.is_opener:
            return [self._key("enter s", "sit down", requests.SitDown())]
        keys = [self._key("enter", "start", requests.StartGame())] if room.is_opener else []
        if room.is_opener and room.starting:
            keys = [self._key("n", "not yet", requests.AcceptTerms(accept=False))]
        if room.members and (room.is_opener or sum(m.here for m in room.members) > 1):
            keys += up_down("choose a seat", partial(self._step, room))
        if room.watching:
            keys.append(self._key("s", "sit down", requests.SitDown()))
        member = self._chosen(room)
        return [*keys, *(self._member_keys(room, member) if member else ())]

    def _member_keys(self, room: RoomSnapshot, member: Member) -> list[KeyBinding]:
        remove = KeyBinding("x delete", "remove", partial(self._remove, member))
        if not room.is_opener:
            return [remove] if member.here else []
        seat, starts = room.members.index(member), member.id == room.starter
        up, down = (
            partial(self.session.send, requests.MovePlayer(member.id, seat + by)) for by in (-1, 1)
        )
        starter = requests.SetStarter(None if starts else member.id)
        return [
            KeyBinding("u s-up", "up", up),
            KeyBinding("d s-down", "down", down),
            self._key("f", "draw lots" if starts else "goes first", starter),
            remove,
        ]

    def _setting_keys(self, room: RoomSnapshot) -> dict[str, KeyBinding]:
        """By the label of the line that each is shown on."""
        if not room.is_opener:
            return {}
        keys = {
            "Game": KeyBinding("g", "", self._change_game),
            "Hints": self._key("h", "", requests.SetHints(not room.hints)),
        }
        if room.rules.editable():
            keys["House rules"] = KeyBinding("r", "", partial(self._edit_rules, room))
        return keys

    def standing_keys(self) -> list[KeyBinding]:
        room, keys = self.session.snapshot.room, []
        if room:
            if len(room.members) < room.seats and not (self._busy or room.watching):
                keys += [KeyBinding("b", "add a bot", self._add_bot)] * room.is_opener
                keys.append(KeyBinding("a", "add a person", partial(self._add_person, room)))
            keys += [
                KeyBinding("i", "phones", self.show_phones),
                *self._setting_keys(room).values(),
                KeyBinding("?", "rules", partial(self._show_rules, room)),
            ]
        talk = self.talk_key(networked=bool(room and room.networked))
        return [
            *keys,
            talk,
            KeyBinding("l", "", self._show_log),
            KeyBinding("q escape", "leave", self._leave),
        ]

    def _step(self, room: RoomSnapshot, by: int) -> None:
        chosen, members = self._chosen(room), room.members
        self._select(members[(members.index(chosen) + by) % len(members) if chosen else min(by, 0)])

    def _select(self, member: Member) -> None:
        self._at = member.id

    async def _remove(self, member: Member) -> None:
        warning = "Everyone at that laptop will have to leave, and cannot come back to this table."
        if member.here or await self.terminal.show(Confirm(f"Remove {member.name}?", warning)):
            self.session.send(requests.RemovePlayer(member.id))

    async def _change_game(self) -> None:
        if game := await self.terminal.show(Menu("Change the game", "Which?", menus.games())):
            self.session.send(requests.SetGame(game.name))

    async def _edit_rules(self, room: RoomSnapshot) -> None:
        editor = RulesEditor(room.rules, lambda rules: self.session.send(requests.SetRules(rules)))
        await self.show_typing(editor)

    async def _add_bot(self) -> None:
        names = await self._while_busy("Looking for bots…", self.client.bot_names())
        bots = {label: cat.spec for label, cat in menus.opponents().items()}
        bots |= {name: name for name in names if name != "search"}
        menu = Menu("Add a bot", "Which one?", bots, at=self.client.profile.level - 1)
        if bot := await self.terminal.show(menu):
            await self._while_busy("Waking a bot…", self.session.perform(requests.AddBots((bot,))))

    async def _while_busy(self, doing: str, job: Awaitable[T]) -> T:
        self._busy = doing
        try:
            return await job
        finally:
            self._busy = ""
            self.terminal.redraw()

    async def _add_person(self, room: RoomSnapshot) -> None:
        title, seated = "Add a person", {member.name for member in room.members}
        how = "You will pass this laptop between turns, and each hand stays hidden."
        name: str | None = ""
        if guests := [guest for guest in self.client.profile.house_guests if guest not in seated]:
            choices = {**{guest: guest for guest in guests}, "Someone else…": ""}
            name = await self.terminal.show(Menu(title, f"Who is it? {how}", choices))
        if name == "":
            ask = InputDialog(title, "What is their name?", "", how, limit=MAX_NAME)
            name = await self.show_typing(ask)
        if name:
            self.session.send(requests.AddPerson(name))

    async def _show_rules(self, room: RoomSnapshot) -> None:
        players = max(len(room.members), room.game.players[0])
        await self.terminal.show(
            Pager("How to play", partial(pages.rules, room.game, room.rules, players))
        )

    async def _show_log(self) -> None:
        def page() -> list[Text]:
            return [[log_span(line)] for line in self.session.snapshot.log] or ["Nothing yet."]

        await self.terminal.show(Pager("Chat", page, from_the_end=True))

    async def _leave(self) -> None:
        room = self.session.snapshot.room
        if room and (others := [member.name for member in room.members if not member.here]):
            warning = f"It goes on without you, for {', '.join(shortened(n, 12) for n in others)}."
        elif room and (room.standings or any(member.phone for member in room.members)):
            warning = "The table closes, and tonight's standings end with it."
        else:
            warning = ""
        if not warning or await self.terminal.show(Confirm("Leave the table?", warning)):
            self.finish(requests.Leave())

    def draw(self, canvas: Canvas) -> None:
        snapshot = self.session.snapshot
        room = snapshot.room
        layout = RoomLayout(
            snapshot,
            refusal=self.refusal,
            busy=self._busy,
            chosen=self._at,
            select=self._select,
            setting_keys=self._setting_keys(room) if room else {},
        )
        layout.draw(canvas)
