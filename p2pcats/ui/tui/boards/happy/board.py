"""A round of Happy Cats, drawn: the seats, what is laid out, and my hand."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TypeVar

from p2pcats.games import Dropped, Event, Move, happy
from p2pcats.games.happy import HappyView, Play
from p2pcats.text import counted
from p2pcats.ui.tui.boards.board import NAME_COLUMNS, Beat, Board, Scene
from p2pcats.ui.tui.boards.cards import (
    card_size,
    draw_back,
    draw_face,
    draw_gap,
    draw_no_hand,
)
from p2pcats.ui.tui.boards.happy import pieces, scoring
from p2pcats.ui.tui.boards.happy.cursor import Cursor, Row
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import MOUSE
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Span, Text, shortened

E = TypeVar("E", bound=Event)

_SECRET = 9  # the width of my colour card
_ROLL_FRAMES = 7
_HEAP = 16  # the least width in which my heap is drawn beside my hand
_FAN = 3  # the columns that show of a card when there are too many to lay side by side


class HappyBoard(Board[HappyView]):
    @cached_property
    def _cursor(self) -> Cursor:
        return Cursor(self)

    @staticmethod
    def beat(events: Sequence[Event]) -> Beat:
        for event in events:
            if isinstance(event, happy.Rolled):
                return Beat(0.6, frames=_ROLL_FRAMES)
            if isinstance(event, happy.Revealed):
                return Beat(1.2, cards=sum(pick is not None for pick in event.picks))
            if isinstance(event, happy.Ended):
                return Beat(cards=sum(map(bool, event.colours)), stop=True)
        return Beat(1.3 if isinstance(events[-1], happy.Took | happy.TookTile) else 0.9)

    def look(self, scene: Scene[HappyView]) -> None:
        super().look(scene)
        if self._cursor.view is not scene.view:
            self._cursor = Cursor(self, self._cursor.places[Row.HAND])

    def _latest(self, kind: type[E]) -> E | None:
        """Such an event from this round. The view forgets a round as soon as it ends; we do not."""
        return next((event for event in reversed(self._round()) if isinstance(event, kind)), None)

    def _round(self) -> Sequence[Event]:
        return self.scene.since(happy.Rolled, Dropped)

    def keys(self) -> list[KeyBinding]:
        return self._cursor.keys() if self.view.colour and not self.view.over else []

    def point_at(self, move: Move) -> str:
        return self._cursor.point_at(move)

    def heading(self) -> str:
        left = sum(self.view.bag.values()) + len(self.view.table)
        return f"{counted(left, 'ball')} to go" if left else "the bag is empty"

    def prompt(self) -> str:
        return self._cursor.prompt()

    def lesson(self) -> str:
        return happy.GAME.lesson(self.view, self.scene.events)

    def score_sheet(self, *, brief: bool = False) -> list[Text]:
        return scoring.sheet(self)

    # Drawing.

    def _fan_rows(self) -> int:
        """How many rows my hand is fanned in, or 0 if its cards fit side by side."""
        cards, columns = len(self._cursor.hand), card_size(self.big)[0]
        room = self.columns - _SECRET - 2
        return 0 if cards * columns <= room else -(-cards // ((room - 1) // _FAN))

    def shows_scoring(self) -> bool:
        return self.view.over

    def rows(self) -> int:
        card = card_size(self.big)[1]
        hand = max(card + 1, 3 * self._fan_rows() + 1)
        return self.seat_rows() + (card + 1) + 1 + hand + 2 * self.gap

    def draw(self, canvas: Canvas) -> None:
        if ended := self._latest(happy.Ended):
            scoring.draw_showdown(canvas.part(0, self.gap), self, ended)
            return
        if self.panels:
            self.draw_panels(canvas.part(0, self.gap), self._draw_panel)
        else:
            self._draw_seats(canvas.part(0, self.gap))
        y, rows = self.seat_rows() + 2 * self.gap, card_size(self.big)[1] + 1
        self._draw_supplies(canvas.part(2, y, canvas.width - 3))
        self._draw_table(canvas.part(1, y + 1, rows=rows))
        if self.view.colour:
            self._draw_hand(canvas.part(1, y + 1 + rows))
        elif self.view.seat not in self.view.seats:
            place = canvas.part(0, y + 1 + rows)
            (draw_no_hand if self.panels else self._draw_heaps)(place)

    def _draw_heaps(self, canvas: Canvas) -> None:
        """Everyone's heap, for a screen that has no hand to show."""
        columns = canvas.width // len(self.view.seats)
        for number, seat in enumerate(self.view.seats):
            self._draw_heap(canvas.part(number * columns, 0, columns - 1), seat, self.names[seat])

    def _draw_heap(self, place: Canvas, seat: int | None, label: str) -> None:
        pieces.draw_heap(place.part(0, 0, rows=place.height - 1), scoring.won(self.view, seat))
        place.centre(place.height - 1, f"╰ {shortened(label, place.width - 4)} ╯", theme.QUIET)

    def _points(self, seat: int) -> Span:
        if seat == self.view.seat:
            return theme.BOLD, f"{self.view.points:3}"
        return "", f"{self.view.scores[seat]:3}+?"

    def _draw_panel(self, panel: Canvas, seat: int) -> None:
        view = self.view
        panel.put(7, 0, [(theme.QUIET, " Points"), self._points(seat)])
        panel.put(7, 1, [(theme.QUIET, " Cards "), ("", f"{view.hand_sizes[seat]:3}")])
        panel.put(19, 1, MOUSE * (view.mouse == seat), theme.ACCENT)
        panel.put(7, 2, self._deed(seat))
        pieces.draw_heap(panel.part(0, 3, panel.width - 1, 4), scoring.won(self.view, seat))
        panel.centre(7, pieces.ball_counts(view.balls[seat]))

    def _draw_seats(self, canvas: Canvas) -> None:
        view = self.view
        x_balls, x_points, x_cards, x_deed = (NAME_COLUMNS + x for x in (0, 21, 34, 42))
        labels = (2, "Player"), (x_balls, "Balls"), (x_points, "Points"), (x_cards, "Cards")
        for x, label in (*labels, (x_deed, "This round")):
            canvas.put(x, 0, label, theme.QUIET)
        for seat in range(len(self.names)):
            canvas.put(0, seat + 1, self.name_tag(seat))
        for seat in view.seats:
            y = seat + 1
            canvas.put(x_balls, y, pieces.ball_counts(view.balls[seat]))
            canvas.put(x_points, y, [self._points(seat)])
            canvas.put(x_points + 6, y, MOUSE * (view.mouse == seat), theme.ACCENT)
            canvas.put(x_cards, y, f"{view.hand_sizes[seat]:3}")
            canvas.put(x_deed - 2, y, self._deed(seat))

    def _deed(self, seat: int) -> list[Span]:
        if self.scene.unturned or (seat in self.scene.picked and not self._latest(happy.Revealed)):
            return [(theme.GOOD, "  picked ✓")]
        for event in reversed(self._round()):
            if getattr(event, "seat", None) != seat:
                continue
            style, mark = (
                (theme.ACCENT, "» ") if event in self.scene.events else (theme.QUIET, "  ")
            )
            match event:
                case happy.Took(balls=balls):
                    return [(style, f"{mark}took "), *pieces.beads(balls)]
                case happy.TookTile(kind=kind):
                    return [(style, f"{mark}{kind} tile")]
                case happy.Drew(count=count):
                    return [(style, f"{mark}drew {counted(count, 'card')}")]
                case happy.Discarded(number=number):
                    return [(style, f"{mark}discarded {number}")]
                case happy.Rolled():
                    return [(style, f"{mark}rolled")]
        return []

    def _draw_table(self, canvas: Canvas) -> None:
        view, rolled = self.view, self._latest(happy.Rolled)
        middle = canvas.part(0, (canvas.height - 5) // 2, rows=5)
        if self.scene.frames:
            pieces.draw_rolling_die(middle, self.scene.frames)
            return
        pieces.draw_die(middle, rolled.face if rolled else None)
        laid_out = middle.part(10, 0)
        if view.tiles:
            self._draw_tiles(laid_out)
        elif view.table:
            self._draw_balls(laid_out)
        elif rolled and rolled.face == "basket":
            laid_out.lines(
                1, 1, ["The basket!", "Only the highest card wins,", "blind from the bag."]
            )
        cards = canvas.part(43 + 6 * self.big, 0)
        if view.drawn and not self.scene.unturned:
            self._draw_drawn(cards)
        elif rolled and rolled.face != "?":
            self._draw_picks(cards)

    def _draw_balls(self, canvas: Canvas) -> None:
        for number, name in enumerate(self.view.table):
            place = canvas.part(number * (6 + self.big), 0, 6)
            pieces.draw_ball(place.part(0, 1), name)
            place.on_click(partial(self._cursor.click, Row.BALLS, number))
            if number in self._cursor.marked:
                place.put(0, 4, "✓mine", theme.GOOD)
            elif self._cursor.is_on(Row.BALLS, number):
                place.put(0, 4, "  ▲  ", theme.CHOSEN)

    def _draw_tiles(self, canvas: Canvas) -> None:
        for number, kind in enumerate(self.view.tiles):
            place = canvas.part(1 + number * 9, 0, 8, 4)
            chosen = self._cursor.is_on(Row.TILES, number)
            pieces.draw_tile(place, kind, chosen=chosen)
            place.on_click(partial(self._cursor.click, Row.TILES, number))
            canvas.put(2 + number * 9, 4, " take " * chosen, theme.CHOSEN)

    def _draw_picks(self, canvas: Canvas) -> None:
        view, revealed = self.view, self._latest(happy.Revealed)
        columns, rows = card_size(self.big)
        pitch = min(canvas.width // len(view.seats), columns + 6)
        for number, seat in enumerate(view.seats):
            slot = canvas.part(number * pitch, 0, pitch - 1)
            place = slot.part((slot.width - columns) // 2, 0, columns, rows)
            face = self._cursor.pick if seat == view.seat else None
            if revealed and (seat == view.seat or seat not in self.scene.face_down):
                face = revealed.picks[seat]
            if face:
                pieces.draw_card(place, face, view.rules)
            elif revealed or seat in self.scene.picked:
                draw_back(place)
            else:
                draw_gap(place)
            slot.centre(rows, shortened(self.names[seat], slot.width))

    def _draw_drawn(self, canvas: Canvas) -> None:
        canvas.lines(1, 1, ["Your cat", "brought:"], theme.BOLD)
        self._draw_row(canvas.part(11, 0), [*map(Play, self.view.drawn)], Row.DRAWN, " keep ")

    def _draw_supplies(self, canvas: Canvas) -> None:
        view = self.view
        discards = " ".join(map(str, reversed(view.discards))) or "none"
        mouse = f"Mouse {MOUSE} · " * (view.mouse is None)
        bag = counted(sum(view.bag.values()), "ball")
        canvas.put(
            0, 0, f"{mouse}Bag: {bag} · Pile: {view.pile} · Discards: {discards}", theme.QUIET
        )

    def _draw_hand(self, canvas: Canvas) -> None:
        rows = card_size(self.big)[1]
        name = self.view.colour or ""
        draw_face(canvas.part(0, 0, _SECRET, rows), [name, "× 2"], theme.COLOURS[name].filled)
        canvas.part(0, rows, _SECRET).centre(0, "secret", theme.QUIET)
        cards = canvas.part(_SECRET + 1, 0)
        picks = [pick for pick in self._cursor.hand if pick != self._cursor.pick]
        if self._fan_rows():
            self._draw_fan(cards, picks)
        else:
            self._draw_row(cards, picks, Row.HAND, " play " * self.scene.my_turn)
            beside = cards.part(len(self._cursor.hand) * card_size(self.big)[0], 0, rows=rows + 1)
            if beside.width >= _HEAP and not self.panels:
                heap = beside.part(max(0, beside.width - 30), 0)
                self._draw_heap(heap, self.view.seat, "your heap")

    def _draw_row(self, canvas: Canvas, cards: list[Move], row: Row, verb: str) -> None:
        columns, rows = card_size(self.big)
        for number, card in enumerate(cards):
            place = canvas.part(number * columns, 0, columns, rows)
            chosen = self._cursor.is_on(row, number)
            pieces.draw_card(place, card, self.view.rules, chosen=chosen)
            place.on_click(partial(self._cursor.click, row, number))
            canvas.part(number * columns, rows, columns).centre(0, verb * chosen, theme.CHOSEN)

    def _draw_fan(self, canvas: Canvas, cards: list[Move]) -> None:
        """Each card lies over the one before, and each row over the row above."""
        per_row = -(-len(self._cursor.hand) // self._fan_rows())
        for number, card in enumerate(cards):
            row, column = divmod(number, per_row)
            place = canvas.part(column * _FAN, row * 3, _FAN + 1, 4)
            pieces.draw_card(
                place, card, self.view.rules, chosen=self._cursor.is_on(Row.HAND, number)
            )
            place.on_click(partial(self._cursor.click, Row.HAND, number))
