"""Happy Cats on the screen: the seats, the die, what is laid out, and my hand."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from p2pcats.games import Dropped, Event, Move, happy
from p2pcats.games.happy import Cat, Discard, HappyView, Play, Take, Tile
from p2pcats.games.happy.box import MOUSE_POINTS
from p2pcats.text import counted, listed
from p2pcats.ui.screens import ink
from p2pcats.ui.screens.boards.board import NAME_COLUMNS, Beat, Board, Scene
from p2pcats.ui.screens.boards.cards import (
    card_size,
    draw_back,
    draw_face,
    draw_gap,
    draw_no_hand,
    numeral,
)
from p2pcats.ui.screens.canvas import DOUBLE, SQUARE, Canvas
from p2pcats.ui.screens.cats import MOUSE, Mood
from p2pcats.ui.screens.keys import Key, across
from p2pcats.ui.screens.typeset import Span, Text, padded, shortened

E = TypeVar("E", bound=Event)

_DIE = {
    "2": ("●    ", "", "    ●"),
    "3": ("●    ", "  ●  ", "    ●"),
    "4": ("●   ●", "", "●   ●"),
    "5": ("●   ●", "  ●  ", "●   ●"),
    "basket": (" ╭─╮ ", "╒╧═╧╕", "╰┴┴┴╯"),
    "?": (" ╭─╮ ", "  ╭╯ ", "  ●  "),
}
_TILES = {
    "ball": ("●", "a ball from the bag"),
    "card": ("[+]", "a card from the pile"),
    "key": ("o─┬┐", f"the mouse, worth {MOUSE_POINTS} points"),
}
_SECRET = 9  # the width of my colour card
_FAN = 3  # the columns that show of a card when there are too many to lay side by side


class _Task(Enum):
    PICK = auto()
    KEEP = auto()
    BALLS = auto()
    TILE = auto()


class HappyBoard(Board[HappyView]):
    pitch = "outbid the other cats for balls of your secret colour"

    def __init__(self, names: Sequence[str], submit: Callable[[Move], None]) -> None:
        super().__init__(names, submit)
        self._cursors = dict.fromkeys(_Task, 0)
        self._marked: list[int] = []  # the places of the balls chosen so far
        self._pick: Move | None = None
        self._events = 0
        self._columns = 0

    @staticmethod
    def beat(events: Sequence[Event]) -> Beat:
        for event in events:
            if isinstance(event, happy.Revealed):
                return Beat(1.2, cards=sum(pick is not None for pick in event.picks))
            if isinstance(event, happy.Ended):
                return Beat(cards=sum(map(bool, event.colours)), stop=True)
        return Beat(1.3 if isinstance(events[-1], happy.Took | happy.TookTile) else 0.9)

    def look(self, scene: Scene[HappyView]) -> None:
        super().look(scene)
        if self._events != len(scene.view.history):
            self._events = len(scene.view.history)
            self._cursors = dict.fromkeys(_Task, 0) | {_Task.PICK: self._cursors[_Task.PICK]}
            self._marked, self._pick = [], scene.view.picked

    def _latest(self, kind: type[E]) -> E | None:
        """Such an event from this round. The view forgets a round as soon as it ends; we do not."""
        return next((event for event in reversed(self._round()) if isinstance(event, kind)), None)

    def _round(self) -> Sequence[Event]:
        history, starts = self.view.history, happy.Rolled | Dropped
        return history[
            max((n for n, e in enumerate(history) if isinstance(e, starts)), default=0) :
        ]

    # Choosing a move.

    def _task(self) -> _Task:
        """While others move, the cursor rests in my hand."""
        first = self.view.legal_moves[0] if self.scene.my_turn else None
        tasks = {Discard: _Task.KEEP, Take: _Task.BALLS, Tile: _Task.TILE}
        return next((task for kind, task in tasks.items() if isinstance(first, kind)), _Task.PICK)

    def _picks(self) -> list[Move]:
        return [*map(Play, self.view.hand), Cat()]

    def _choices(self, task: _Task) -> int:
        view = self.view
        rows = {_Task.KEEP: view.drawn, _Task.BALLS: view.table, _Task.TILE: view.tiles}
        return len(rows.get(task, self._picks()))

    def _at(self, task: _Task) -> int | None:
        """Where the cursor is, if it is in this row."""
        if task is not self._task() or self._pick or self.scene.read_only:
            return None
        return min(self._cursors[task], self._choices(task) - 1)

    def _cursor(self) -> int:
        return self._at(self._task()) or 0

    def _balls_due(self) -> int:
        first = self.view.legal_moves[0]
        return len(first.balls) if isinstance(first, Take) else 0

    def keys(self) -> list[Key]:
        if not self.view.colour or self.view.over or self._pick:
            return []
        task = self._task()
        verb = {_Task.PICK: "play this card", _Task.KEEP: "keep this card"}.get(task, "take this")
        keys = [
            *across("choose", self._slide),
            Key("enter", verb * self.scene.my_turn, self._confirm),
        ]
        if task is _Task.PICK:
            keys.append(Key("c", "go to the cat", partial(self.point_at, Cat())))
            if len(self.view.hand) > 10:
                keys += [
                    Key("up", "", partial(self._slide, -10), paired=True),
                    Key("down", "by ten", partial(self._slide, 10)),
                ]
        if self._marked:
            keys.append(Key("escape backspace", "put back", self._marked.pop))
        return keys

    def _slide(self, by: int) -> None:
        task = self._task()
        place = self._cursor()
        while (place := (place + by) % self._choices(task)) in self._marked:
            pass
        self._cursors[task] = place

    def _confirm(self) -> None:
        self.check_turn()
        view, at = self.view, self._cursor()
        match self._task():
            case _Task.PICK:
                self.play(pick := self._picks()[at])
                self._pick = pick
            case _Task.KEEP:
                self.play(Discard(view.drawn[1 - at]))
            case _Task.TILE:
                self.play(Tile(view.tiles[at]))
            case _Task.BALLS if len(self._marked) + 1 < self._balls_due():
                self._marked.append(at)
                self._slide(1)
            case _Task.BALLS:
                self.play(Take(tuple(sorted(view.table[place] for place in (*self._marked, at)))))

    def _click(self, task: _Task, place: int) -> None:
        if task is not self._task() or self._pick:
            return
        if place in self._marked:
            self._marked.remove(place)
            return
        self._cursors[task] = place
        undoable = task is _Task.BALLS and len(self._marked) + 1 < self._balls_due()
        if self.clicked_again((self._events, task, place)) or undoable:
            self._confirm()

    def point_at(self, move: Move) -> str:
        view = self.view
        match move:
            case Discard(number):
                self._cursors[_Task.KEEP] = at = 1 - view.drawn.index(number)
                return f"keep {view.drawn[at]}"
            case Tile(kind):
                self._cursors[_Task.TILE] = view.tiles.index(kind)
                return f"take the {kind} tile"
            case Take(balls):
                # Both are sorted, so a second ball of a colour lies right after the first.
                places = [view.table.index(b) + balls[:n].count(b) for n, b in enumerate(balls)]
                *self._marked, self._cursors[_Task.BALLS] = places
                return f"take {listed(balls)}"
        self._cursors[_Task.PICK] = self._picks().index(move)
        return f"play {_name(move)}"

    # Words.

    def heading(self) -> str:
        return f"{counted(sum(self.view.bag.values()) + len(self.view.table), 'ball')} to go"

    def prompt(self) -> str:
        view = self.view
        match self._task():
            case _Task.KEEP:
                return "Your cat brought two cards. Which will you keep?"
            case _Task.BALLS:
                more = self._balls_due() - len(self._marked)
                return f"Take {counted(more, 'more ball' if self._marked else 'ball')}!"
            case _Task.TILE:
                return f"Take a tile! This one gives {_TILES[view.tiles[self._cursor()]][1]}."
        if view.die == "basket":
            return "Pick a card! It is the basket, so only the highest wins."
        return "Pick a card! The highest number takes its balls first."

    def lesson(self) -> str:
        view = self.view
        rounds = sum(isinstance(event, happy.Revealed) for event in view.history)
        if not view.colour:
            return "Welcome! Everyone shuffles the cards in turn, so nobody can stack the deck."
        if view.drawn:
            return "Keep one card. A high number goes first, but a low one shows more balls."
        if self._task() is _Task.BALLS:
            return f"You choose which. A {view.colour} ball is worth 2 to you, and any other 1."
        if view.die == "?":
            return (
                "The question mark! No cards this time: everyone takes one tile. The key catches "
                f"the mouse, which is worth {MOUSE_POINTS} points until somebody takes it from you."
            )
        if self._latest(happy.Revealed):
            return "The cards are up! Cats fetch new cards first. Then the highest number takes."
        if view.die == "basket":
            return "The basket! Only the highest card wins. It takes its balls blind from the bag."
        return [
            f"Collect balls! Your secret colour is {view.colour}: those count double. Everyone "
            "picks a card at once. The highest goes first, and takes as many balls as it has dots.",
            "A card that you play is gone. Short of cards? Play the cat: it wins no balls, but it "
            "brings a new card and always comes back.",
            "The game ends with the last ball, and most points wins. Not sure? Press h for a hint.",
        ][min(rounds, 2)]

    def _colour_of(self, seat: int) -> str | None:
        if (ended := self._latest(happy.Ended)) and seat not in self._face_down():
            return ended.colours[seat]
        return self.view.colour if seat == self.view.seat else None

    def _face_down(self) -> Sequence[int]:
        """The seats whose cards have yet to be turned over."""
        return self.view.seats[len(self.view.seats) - self.scene.unturned :]

    def _working(self, seat: int) -> str:
        balls, colour = self.view.balls[seat], self._colour_of(seat)
        parts = [(sum(balls.values()), "balls")]
        parts += [(balls[colour], f"for {colour}")] if colour else []
        parts += [(MOUSE_POINTS, "for the mouse")] if self.view.mouse == seat else []
        total = sum(points for points, _ in parts)
        sum_up = " + ".join(f"{points} {what}" for points, what in parts)
        return f"{sum_up} = {total}" if colour else f"{sum_up} + ? for a secret colour"

    def score_sheet(self) -> list[Text]:
        view = self.view
        lines: list[Text] = [[(ink.ACCENT, "Points: the most wins")]]
        for seat in view.seats:
            lines.append([(ink.BOLD, f"{padded(self.names[seat], 20)} "), *_heap(view.balls[seat])])
            lines.append([("", " " * 21), ("", self._working(seat))])
        discards = ", ".join(map(str, sorted(view.discards))) or "none"
        key = f"A ball is 1 point, your colour 1 more, and the mouse {MOUSE_POINTS}."
        bag = [("", f"{'In the bag':21}"), *_heap(view.bag)]
        return [*lines, "", bag, f"Discards: {discards}", "", [(ink.QUIET, key)]]

    # Drawing.

    def arrange(self, columns: int, rows: int) -> int:
        self._columns = columns
        return super().arrange(columns, rows)

    def _fan_rows(self) -> int:
        """How many rows my hand is fanned in, or 0 if its cards fit side by side."""
        cards, columns = len(self._picks()), card_size(self.big)[0]
        room = self._columns - _SECRET - 2
        return 0 if cards * columns <= room else -(-cards // ((room - 1) // _FAN))

    def rows(self) -> int:
        card = card_size(self.big)[1]
        hand = max(card + 1, 3 * self._fan_rows() + 1)
        return 1 + len(self.names) + (card + 1) + 1 + hand + 2 * self.gap

    def draw(self, canvas: Canvas) -> None:
        if ended := self._latest(happy.Ended):
            self._draw_scoring(canvas.part(0, self.gap), ended)
            return
        self._draw_seats(canvas.part(0, self.gap))
        y, rows = 1 + len(self.names) + 2 * self.gap, card_size(self.big)[1] + 1
        self._draw_supplies(canvas.part(2, y, canvas.width - 3))
        self._draw_table(canvas.part(1, y + 1, rows=rows))
        if self.view.colour:
            self._draw_hand(canvas.part(1, y + 1 + rows))
        elif self.view.seat not in self.view.seats:
            draw_no_hand(canvas.part(0, y + 1 + rows))

    def _draw_seats(self, canvas: Canvas) -> None:
        view = self.view
        x_balls, x_points, x_cards, x_deed = (NAME_COLUMNS + x for x in (0, 21, 34, 42))
        labels = (2, "Player"), (x_balls, "Balls"), (x_points, "Points"), (x_cards, "Cards")
        for x, label in (*labels, (x_deed, "This round")):
            canvas.put(x, 0, label, ink.QUIET)
        for seat in range(len(self.names)):
            canvas.put(0, seat + 1, self.name_tag(seat))
        for seat in view.seats:
            y = seat + 1
            canvas.put(x_balls, y, _heap(view.balls[seat]))
            mine = seat == view.seat
            canvas.put(
                x_points,
                y,
                f"{view.points:3}" if mine else f"{view.scores[seat]:3}+?",
                ink.BOLD * mine,
            )
            canvas.put(x_points + 6, y, MOUSE * (view.mouse == seat), ink.ACCENT)
            canvas.put(x_cards, y, f"{view.hand_sizes[seat]:3}")
            canvas.put(x_deed - 2, y, self._deed(seat))

    def _deed(self, seat: int) -> list[Span]:
        if self.scene.unturned or (seat in self.scene.picked and not self._latest(happy.Revealed)):
            return [(ink.GOOD, "  picked ✓")]
        for event in reversed(self._round()):
            if getattr(event, "seat", None) != seat:
                continue
            style, mark = (ink.ACCENT, "» ") if event in self.scene.events else (ink.QUIET, "  ")
            match event:
                case happy.Took(balls=balls):
                    return [(style, f"{mark}took "), *_beads(balls)]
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
        die = middle.part(0, 0, 9).box(edges=SQUARE, inside=ink.PAPER)
        if rolled:
            die.lines(1, 0, _DIE[rolled.face], ink.PAPER)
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
            colour = ink.COLOURS[name]
            place = canvas.part(number * (6 + self.big), 0, 6)
            place.lines(
                0, 1, [" ▄▄▄ ", [(colour.solid, f"  {name[0].upper()}  ")], " ▀▀▀ "], colour.paint
            )
            if self._task() is _Task.BALLS:
                place.on_click(partial(self._click, _Task.BALLS, number))
                if number in self._marked:
                    place.put(0, 4, "✓mine", ink.GOOD)
                elif number == self._at(_Task.BALLS):
                    place.put(0, 4, "  ▲  ", ink.CHOSEN)

    def _draw_tiles(self, canvas: Canvas) -> None:
        for number, kind in enumerate(self.view.tiles):
            place = canvas.part(1 + number * 9, 0, 8, 4)
            chosen = number == self._at(_Task.TILE)
            face = place.box(*((ink.ACCENT, DOUBLE) if chosen else (ink.QUIET, SQUARE)), ink.PAPER)
            face.centre(0, _TILES[kind][0], ink.PAPER)
            face.centre(1, kind, ink.PAPER)
            place.on_click(partial(self._click, _Task.TILE, number))
            canvas.put(2 + number * 9, 4, " take " * chosen, ink.CHOSEN)

    def _draw_picks(self, canvas: Canvas) -> None:
        view, revealed = self.view, self._latest(happy.Revealed)
        columns, rows = card_size(self.big)
        pitch = min(canvas.width // len(view.seats), columns + 6)
        for number, seat in enumerate(view.seats):
            slot = canvas.part(number * pitch, 0, pitch - 1)
            place = slot.part((slot.width - columns) // 2, 0, columns, rows)
            turned = revealed and seat not in self._face_down()
            face = (
                revealed.picks[seat]
                if revealed and turned
                else self._pick
                if seat == view.seat
                else None
            )
            if face:
                self._draw_card(place, face)
            elif revealed or seat in self.scene.picked:
                draw_back(place)
            else:
                draw_gap(place)
            slot.centre(rows, shortened(self.names[seat], slot.width))

    def _draw_drawn(self, canvas: Canvas) -> None:
        canvas.lines(1, 1, ["Your cat", "brought:"], ink.BOLD)
        self._draw_row(canvas.part(11, 0), [*map(Play, self.view.drawn)], _Task.KEEP, " keep ")

    def _draw_supplies(self, canvas: Canvas) -> None:
        view = self.view
        discards = " ".join(map(str, reversed(view.discards))) or "none"
        mouse = f"Mouse {MOUSE} · " * (view.mouse is None)
        bag = counted(sum(view.bag.values()), "ball")
        canvas.put(0, 0, f"{mouse}Bag: {bag} · Pile: {view.pile} · Discards: {discards}", ink.QUIET)

    def _draw_hand(self, canvas: Canvas) -> None:
        rows = card_size(self.big)[1]
        name = self.view.colour or ""
        draw_face(canvas.part(0, 0, _SECRET, rows), [name, "× 2"], ink.COLOURS[name].filled)
        canvas.part(0, rows, _SECRET).centre(0, "secret", ink.QUIET)
        cards = canvas.part(_SECRET + 1, 0)
        picks = [pick for pick in self._picks() if pick != self._pick]
        if self._fan_rows():
            self._draw_fan(cards, picks)
        else:
            self._draw_row(cards, picks, _Task.PICK, " play " * self.scene.my_turn)

    def _draw_row(self, canvas: Canvas, cards: list[Move], task: _Task, verb: str) -> None:
        columns, rows = card_size(self.big)
        for number, card in enumerate(cards):
            place = canvas.part(number * columns, 0, columns, rows)
            chosen = number == self._at(task)
            self._draw_card(place, card, chosen=chosen)
            place.on_click(partial(self._click, task, number))
            canvas.part(number * columns, rows, columns).centre(0, verb * chosen, ink.CHOSEN)

    def _draw_fan(self, canvas: Canvas, cards: list[Move]) -> None:
        """Each card lies over the one before, and each row over the row above."""
        per_row = -(-len(self._picks()) // self._fan_rows())
        for number, card in enumerate(cards):
            row, column = divmod(number, per_row)
            place = canvas.part(column * _FAN, row * 3, _FAN + 1, 4)
            chosen = number == self._at(_Task.PICK)
            style = ink.CHOSEN if chosen else ink.PAPER
            lines = ["^^", "oo"]
            if isinstance(card, Play):
                balls = self.view.rules.balls[card.number]
                lines = [f"{card.number:2}", f"{balls}●"[:2]]
            draw_face(place, lines, style, chosen=chosen)
            place.on_click(partial(self._click, _Task.PICK, number))

    def _draw_card(self, place: Canvas, card: Move, *, chosen: bool = False) -> None:
        if isinstance(card, Play):
            balls = self.view.rules.balls[card.number]
            dots = (" " * self.big).join("●" * balls) if balls <= 4 else f"{balls}●"
            lines = [f"{card.number:<7}", *numeral(card.number)] if self.big else [str(card.number)]
            lines.append(dots)
        else:
            lines = [*Mood.GLAD.portrait, "cat"] if self.big else ["^..^", "cat"]
        draw_face(place, lines, ink.PAPER, chosen=chosen)

    def _draw_scoring(self, canvas: Canvas, ended: happy.Ended) -> None:
        canvas.put(1, 0, "That was the last ball! The secret colours are…", ink.BOLD)
        for number, seat in enumerate(self.view.seats):
            row = canvas.part(1, 1 + number * 3, rows=3)
            row.put(0, 1, shortened(self.names[seat], 16), ink.BOLD)
            card, name = row.part(17, 0, 10), ended.colours[seat] or ""
            row.put(29, 1, _heap(self.view.balls[seat]))
            row.put(51, 1, MOUSE * (self.view.mouse == seat), ink.ACCENT)
            if seat in self._face_down():
                draw_back(card)
            else:
                draw_face(card, [name], ink.COLOURS[name].filled)
                row.put(58, 1, counted(ended.points[seat] or 0, "point"), ink.BOLD)
                row.put(68, 1, self.laurel(seat))
                row.put(29, 2, self._working(seat), ink.QUIET)


def _name(pick: Move) -> str:
    return str(pick.number) if isinstance(pick, Play) else "the cat"


def _beads(balls: Sequence[str]) -> list[Span]:
    return [(ink.COLOURS[ball].filled, ball[0].upper()) for ball in balls]


def _heap(balls: Mapping[str, int]) -> list[Span]:
    return [
        span
        for name, count in balls.items()
        for span in (
            (ink.COLOURS[name].filled if count else ink.QUIET, f"{name[0].upper()} {count:<2}"),
            ("", " "),
        )
    ]


BOARD = HappyBoard
