"""The waiting room, drawn: who sits where, tonight's standings, the settings and the chat."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from p2pcats.app import Member, RoomSnapshot, Snapshot, Standing
from p2pcats.text import counted, listed
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import DASHED, DOUBLE, ROUND, Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import draw_choice
from p2pcats.ui.tui.widgets.game_log import log_span
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.panels import draw_latest, titled_box
from p2pcats.ui.tui.widgets.screen import title_bar
from p2pcats.ui.tui.widgets.spans import Text, flowed, padded, shortened, wrapped

_LARGE = 140, 32
_SIDE_COLUMNS = 44
_STANDINGS_COLUMNS = 29
_CHAIR = 22, 9
_LABEL = 15


@dataclass(frozen=True)
class RoomLayout:
    snapshot: Snapshot
    refusal: str
    busy: str
    #: The id of the member under the cursor.
    chosen: bytes | None
    select: Callable[[Member], None]
    #: The key that changes a setting, by its label.
    setting_keys: Mapping[str, KeyBinding]

    def draw(self, canvas: Canvas) -> None:
        room = self.snapshot.room
        title = f"{room.game.title} · waiting room" if room else "Waiting room"
        title_bar(canvas, title, room.words if room else "")
        if room is None:
            self._draw_news(canvas.part(2, 2, canvas.width - 4))
        elif canvas.width >= _LARGE[0] and canvas.height >= _LARGE[1]:
            self._draw_large(canvas.part(1, 1), room)
        else:
            page = canvas.part(0, 1).middle(100, canvas.height)
            self._draw_small(page.part(1, 0, page.width - 2), room)

    def _draw_small(self, page: Canvas, room: RoomSnapshot) -> None:
        y = self._draw_news(page.part(1, 0))
        y += y < 4
        beside = page.width - _STANDINGS_COLUMNS * bool(room.standings)
        self._draw_seats(page.part(0, y, beside - bool(room.standings)), room)
        if room.standings:
            rows = max(room.seats, min(len(room.standings), 6))
            page.put(beside, y, "Tonight", theme.ACCENT)
            _draw_standings(page.part(beside, y + 1, rows=rows), room)
        else:
            rows = room.seats
        y += rows + 2
        y += self._draw_settings(page.part(0, y), room)
        rule = page.part(0, y, rows=1)
        rule.fill(theme.QUIET, "─")
        self._draw_chat(page.part(0, y + 1), room)

    def _draw_large(self, canvas: Canvas, room: RoomSnapshot) -> None:
        side = canvas.part(canvas.width - _SIDE_COLUMNS, 0)
        rows = max(len(room.standings), room.seats) + 2
        _draw_standings(titled_box(side.part(0, 0, rows=rows), "Tonight"), room)
        self._draw_chat(titled_box(side.part(0, rows), "Chat"), room)

        page = canvas.part(1, 1, canvas.width - _SIDE_COLUMNS - 3)
        y = self._draw_news(page) + 1
        page.put(0, y, _seats_heading(room))
        columns = min(_CHAIR[0], page.width // room.seats)
        for seat in range(room.seats):
            self._draw_chair(page.part(seat * columns, y + 1, columns, _CHAIR[1]), room, seat)
        y += _CHAIR[1] + 2
        page.put(2, y - 1, _spectators(room), theme.QUIET)
        y += self._draw_settings(page.part(0, y), room) + 1
        rules = [line for paragraph in room.game.rulebook(room.rules) for line in (paragraph, "")]
        lines = flowed([[(theme.ACCENT, "How to play")], *rules[:-1]], page.width)
        if y + len(lines) > page.height:
            lines = flowed([[(theme.ACCENT, "How to win")], room.game.goal], page.width)
        page.lines(0, y, lines)

    # The cat's words.

    def _draw_news(self, canvas: Canvas) -> int:
        room = self.snapshot.room
        if self.snapshot.game and not room:
            return cats.says(canvas, Mood.GLAD, ["The game has begun. Finish typing, and join in!"])
        if room and room.changes:
            ask = [(theme.BAD, "This changed just before the start. Play anyway?")]
            return cats.says(canvas, Mood.PUZZLED, [ask, *room.changes])
        troubles = [self.refusal] if self.refusal else room.warnings[:2] if room else ()
        words: list[Text] = [[(theme.BOLD, self.busy or self.snapshot.status or _state(room))]]
        words += [[(theme.BAD, trouble)] for trouble in troubles]
        if room and room.is_opener and room.networked and (room.code or not troubles):
            command = "p2pcats join" + (f" --code {room.code}" if room.code else "")
            words += ["Others pick this table in their lobby, or type:", [(theme.ACCENT, command)]]
        return cats.says(canvas, Mood.PUZZLED if troubles else Mood.CALM, words)

    # Seats.

    def _draw_seats(self, canvas: Canvas, room: RoomSnapshot) -> None:
        canvas.put(0, 0, _seats_heading(room))
        for seat in range(len(room.members), room.seats):
            canvas.put(2, seat + 1, f"{seat + 1}  (empty)", theme.QUIET)
        for seat, member in enumerate(room.members):
            text = [
                (theme.BOLD, f"{seat + 1}  {padded(member.name, 16 if room.standings else 30)}"),
                (theme.BAD if member.note else "", f" {member.note or _kind(member):15}"),
                ("", " goes first" * (member.id == room.starter)),
            ]
            row = canvas.part(0, seat + 1, rows=1)
            row.on_click(partial(self.select, member))
            draw_choice(row, text, chosen=member.id == self.chosen)
        canvas.put(2, room.seats + 1, _spectators(room), theme.QUIET)

    def _draw_chair(self, place: Canvas, room: RoomSnapshot, seat: int) -> None:
        if seat >= len(room.members):
            place.box(edges=DASHED).centre(3, "(empty)", theme.QUIET)
            return
        member = room.members[seat]
        chosen = member.id == self.chosen
        inside = place.box(*((theme.ACCENT, DOUBLE) if chosen else (theme.QUIET, ROUND)))
        place.on_click(partial(self.select, member))
        inside.put(1, 0, str(seat + 1), theme.QUIET)
        mood = Mood.SLEEPY if member.note else Mood.GLAD
        for y, line in enumerate(cats.portrait_of(member.name, mood)):
            inside.centre(y, line, theme.ACCENT)
        inside.centre(
            3, shortened(member.name, inside.width), theme.CHOSEN if chosen else theme.BOLD
        )
        inside.centre(4, "bot" if member.bot else _kind(member), theme.QUIET)
        inside.centre(5, member.note, theme.BAD)
        inside.centre(6, "goes first" * (member.id == room.starter))

    # Settings and chat.

    def _draw_settings(self, canvas: Canvas, room: RoomSnapshot) -> int:
        """Return how many rows they took."""
        y = 0
        for label, value in _settings(room):
            if key := self.setting_keys.get(label):
                canvas.put(0, y, key.cap, theme.ACCENT)
                canvas.part(0, y, rows=1).on_click(key.action)
            canvas.put(2, y, label, theme.BOLD)
            lines = wrapped(value, canvas.width - _LABEL)
            canvas.lines(_LABEL, y, lines)
            y += len(lines)
        return y

    def _draw_chat(self, panel: Canvas, room: RoomSnapshot) -> None:
        lines = [log_span(line) for line in self.snapshot.log[-max(panel.height, 1) :]]
        if room.networked and not room.standings:
            advice = "Read the table words aloud: every screen should show the same four."
            lines.insert(0, (theme.QUIET, advice))
        draw_latest(panel, lines)


def _state(room: RoomSnapshot | None) -> str:
    if room is None:
        return "Waiting for the table to answer…"
    missing = room.game.players[0] - len(room.members)
    if room.watching and not room.is_opener:
        return "You are watching. Press Enter to sit down for the next game."
    if not room.is_opener:
        return f"Waiting for {shortened(room.opener, 20)} to start the game."
    if missing > 0:
        return f"We need {counted(missing, 'more player')}. A bot will do!"
    if room.standings:
        return "Press Enter to play again, or g for another game."
    return "Press Enter when everyone is here."


def _seats_heading(room: RoomSnapshot) -> Text:
    lots = " · lots for who starts" * (room.starter is None)
    return [(theme.ACCENT, "Seats, in order of play"), (theme.QUIET, lots)]


def _spectators(room: RoomSnapshot) -> str:
    return f"Watching: {listed(room.spectators)}" * bool(room.spectators)


def _kind(member: Member) -> str:
    if member.bot:
        return f"bot {cats.face_of(member.name)}".rstrip()
    return "phone" if member.phone else "this laptop" if member.here else "another laptop"


def _settings(room: RoomSnapshot) -> Iterator[tuple[str, str]]:
    yield "Game", room.game.title
    yield "House rules", "; ".join(room.house_rules) or "none"
    yield "Hints", "on, for everyone" if room.hints else "off"
    if room.is_opener and room.addresses:
        yield "Address", f"{' or '.join(room.addresses[:3])}, if the table is not listed"


def _draw_standings(canvas: Canvas, room: RoomSnapshot) -> None:
    if not room.standings:
        canvas.put(0, 0, "No game has been played yet.", theme.QUIET)
    records = [_record(each, wide=canvas.width > _STANDINGS_COLUMNS) for each in room.standings]
    for y, (each, record) in enumerate(zip(room.standings, records, strict=True)):
        leads = each.place == 1 and each.wins > 0
        name = padded(each.name, min(20, canvas.width - max(map(len, records)) - 5))
        canvas.put(0, y, "★" * leads, theme.ACCENT)
        canvas.put(2, y, f"{each.place} {name} {record}", theme.BOLD if leads else "")


def _record(standing: Standing, *, wide: bool) -> str:
    forfeits = f", {counted(standing.forfeits, 'forfeit')}" if wide else ", left"
    return f"won {standing.wins} of {standing.games}{forfeits * bool(standing.forfeits)}"
