"""Inviting phones with a QR code, and looking after the seats of those that came."""

import asyncio
import itertools
from functools import cache, partial

from p2pcats.app import Person, Session
from p2pcats.errors import Problem
from p2pcats.text import counted
from p2pcats.ui.phone import ADVICE_AFTER, TRUST, Invitation, Phones
from p2pcats.ui.phone.qr import cell_rows
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import Confirm, draw_choice
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.screen import Screen, title_bar
from p2pcats.ui.tui.widgets.spans import Text, flowed, padded

_QR_COLUMNS, _QR_ROWS = 37, 19
_PAPER = "#000000 bg:#ffffff"
# By (top is dark, bottom is dark). A reversed space, unlike "█", leaves no gap between lines.
_CELLS = {
    (False, False): (_PAPER, " "),
    (False, True): (_PAPER, "▄"),
    (True, False): (f"{_PAPER} reverse", "▄"),
    (True, True): (f"{_PAPER} reverse", " "),
}


@cache
def _qr_lines(link: str) -> list[Text]:
    return [[_CELLS[cell] for cell in row] for row in cell_rows(link)]


class InvitationScreen(Screen[None]):
    """In a waiting room it invites anyone. During a game it only gives seats back."""

    def __init__(self, phones: Phones, session: Session) -> None:
        super().__init__()
        self._phones = phones
        self._session = session
        self._expected = session.snapshot.phones_expected
        #: Whose own invitation is on show, and who is under the cursor.
        self._invitee: bytes | None = None
        away = [person for person in phones.people if person.away]
        self._at = next((person.id for person in (*away, *phones.people)), None)
        self._addresses: list[str] = []
        self._address = 0
        self._advising = False

    async def live(self) -> None:
        with self._session.listening(self._changed):
            try:
                await self._phones.invite()
            except Problem as problem:
                self.refusal = str(problem)
                return
            # The laptop may join another network while people wonder why nothing happens.
            for second in itertools.count():
                shown = self._phones.addresses(), second >= ADVICE_AFTER
                if shown != (self._addresses, self._advising):
                    self._addresses, self._advising = shown
                    self.terminal.redraw()
                await asyncio.sleep(1)

    def _changed(self) -> None:
        all_came = self._expected and not self._session.snapshot.phones_expected
        if all_came or (self._invitee and not self._phones.invitations.get(self._invitee)):
            self.finish(None)
        self.terminal.redraw()

    @property
    def _playing(self) -> bool:
        return self._session.snapshot.phase == "playing"

    def _invitation(self) -> Invitation | None:
        shown = self._addresses and (self._invitee or not self._playing)
        return self._phones.invitations.get(self._invitee) if shown else None

    def _chosen(self) -> Person | None:
        people = self._phones.people
        return next((each for each in people if each.id == self._at), people[0] if people else None)

    # Keys.

    def keys(self) -> list[KeyBinding]:
        person = self._chosen()
        if person is None:
            return []
        keys = up_down("choose", partial(self._step, person)) if self._phones.people[1:] else []
        keys.append(KeyBinding("r", "invite again", partial(self._invite_again, person)))
        if self._playing:
            keys.append(KeyBinding("b", "give the seat to a bot", partial(self._to_bot, person)))
        return keys

    def standing_keys(self) -> list[KeyBinding]:
        keys = [KeyBinding("escape enter q i", "back", partial(self.finish, None))]
        if self._invitation():
            keys.append(KeyBinding("n", "new code", self._renew))
            if self._addresses[1:]:
                keys.append(KeyBinding("a", "another address", self._next_address))
        return keys

    def _step(self, person: Person, by: int) -> None:
        people = self._phones.people
        self._select(people[(people.index(person) + by) % len(people)])

    def _select(self, person: Person) -> None:
        self._at = person.id

    def _next_address(self) -> None:
        self._address += 1

    def _renew(self) -> None:
        self._phones.invitations.renew(self._invitee)

    async def _may_take_seat(self, person: Person) -> bool:
        warning = "Their phone is connected now, and will lose the seat."
        return not self._phones.is_connected(person) or await self.terminal.show(
            Confirm(f"Take {person.name}'s seat?", warning, mood=Mood.PUZZLED)
        )

    async def _invite_again(self, person: Person) -> None:
        if await self._may_take_seat(person):
            self._invitee = None
            self._invitee = (await self._phones.invite_again(person)).person

    async def _to_bot(self, person: Person) -> None:
        if await self._may_take_seat(person):
            self._phones.give_to_bot(person)
            self.finish(None)

    # Drawing.

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, "Phones")
        page = canvas.part(0, 1).middle(min(canvas.width, 100), _QR_ROWS + 2)
        picture, side = page.part(1, 0, _QR_COLUMNS, _QR_ROWS), page.part(_QR_COLUMNS + 3, 0)
        words: list[Text] = [""]
        if invitation := self._invitation():
            address = self._addresses[self._address % len(self._addresses)]
            self._draw_code(picture, invitation.link(address))
            words += self._instructions(invitation, address)
            page.lines(1, _QR_ROWS, flowed([[(theme.QUIET, TRUST)]], page.width - 2))
        elif self._playing:
            help_ = "A phone that was locked or lost the Wi-Fi comes back by itself."
            flat = "If one is flat or lost, invite its owner again, or give the seat to a bot."
            cats.says(picture.part(0, 1), Mood.CALM, [help_, "", flat])
        lines = flowed(words, side.width - 1)
        side.lines(0, 0, lines)
        self._draw_people(side.part(0, len(lines), side.width - 1, _QR_ROWS - len(lines)))

    def _draw_code(self, canvas: Canvas, link: str) -> None:
        if not self.terminal.look.ascii_only:
            canvas.lines(0, 0, _qr_lines(link))
        else:
            sorry = "This terminal cannot draw a QR code, so type the address and the code."
            cats.says(canvas.part(0, 1), Mood.PUZZLED, [sorry])

    def _instructions(self, invitation: Invitation, address: str) -> list[Text]:
        owner = next((each.name for each in self._phones.people if each.id == self._invitee), None)
        code = [("", "and type the code "), (theme.ACCENT, invitation.code)]
        if self._phones.invitations.codes_locked:
            code = [(theme.BAD, "Too many wrong codes. Press n.")]
        return [
            [
                (
                    theme.BOLD,
                    f"Only {owner} should scan this." if owner else "Scan this with a phone.",
                )
            ],
            "",
            [("", "Or browse to "), (theme.ACCENT, address)],
            code,
            "",
        ]

    def _draw_people(self, canvas: Canvas) -> None:
        people, chosen = self._phones.people, self._chosen()
        for y, person in enumerate(people):
            row = canvas.part(0, y, rows=1)
            note = "a bot plays" if person.bot_plays else "away" if person.away else "✓ here"
            draw_choice(row, f"{padded(person.name, 21)} {note}", chosen=person == chosen)
            row.on_click(partial(self._select, person))
        canvas.lines(0, len(people) + bool(people), flowed(self._status(), canvas.width))

    def _status(self) -> list[Text]:
        if problem := self.refusal or self._phones.trouble:
            return [[(theme.BAD, problem)]]
        local = any(address.startswith("127.") for address in self._addresses)
        if (self._advising or local) and (advice := self._phones.advice()):
            return [[(theme.BOLD, "No phone has got through yet.")], *(f"• {a}" for a in advice)]
        expected = self._session.snapshot.phones_expected
        return [f"Waiting for {counted(expected, 'phone')}…"] if expected else []
