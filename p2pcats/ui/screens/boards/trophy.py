"""Cat Ass Trophy on the screen: the seats, the pool, my hand, and the hands as they are scored."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import partial
from typing import ClassVar

from p2pcats.games import Event, Move
from p2pcats.games.trophy import Card, Dealt, Declare, Knock, Moved, Scored, Swap, TrophyView, score
from p2pcats.games.trophy.cards import HAND, costly, is_purrfect
from p2pcats.games.trophy.words import working
from p2pcats.ui.screens import ink
from p2pcats.ui.screens.boards.board import BIG_COLUMNS, NAME_COLUMNS, Beat, Board
from p2pcats.ui.screens.boards.cards import (
    card_size,
    draw_back,
    draw_face,
    draw_gap,
    draw_no_hand,
    numeral,
)
from p2pcats.ui.screens.canvas import DOUBLE, ROUND, Canvas
from p2pcats.ui.screens.keys import Key, across
from p2pcats.ui.screens.typeset import Span, Text, padded, shortened

_MARGIN = 6  # for the word that names a row of cards
_ENDINGS = {"knocks": "two knocks", "purrfect": "a Purrfect Hand!", "turn limit": "out of turns"}


class _Step(Enum):
    GIVE = auto()
    TAKE = auto()
    KNOCK = auto()


class TrophyBoard(Board[TrophyView]):
    pitch = "swap your way to the cheapest hand"
    first_game: ClassVar = {"rounds": 1}

    def __init__(self, names: Sequence[str], submit: Callable[[Move], None]) -> None:
        super().__init__(names, submit)
        self._by_number = False
        self._step = _Step.GIVE
        self._in_hand = self._in_pool = 0

    @staticmethod
    def beat(events: Sequence[Event]) -> Beat:
        match events[-1]:
            case Scored(hands=hands):
                return Beat(cards=sum(map(bool, hands)), stop=True)
            case Dealt():
                return Beat(0.8)
        return Beat(1.3)

    # Choosing a move.

    def _hand(self) -> list[Card]:
        return sorted(self.view.hand, key=lambda card: (card.number * self._by_number, card))

    def _swap(self) -> Swap:
        pool = self.view.pool
        give, take = self._hand()[self._in_hand], pool[self._in_pool % len(pool)]
        return Swap(give, take, is_purrfect(self._after(give, take)))

    def _after(self, give: Card, take: Card) -> list[Card]:
        return [take if card == give else card for card in self.view.hand]

    def keys(self) -> list[Key]:
        if not self.view.hand or self.view.over:
            return []
        go, mine = self._go_to, self.scene.my_turn
        back = Key("escape down backspace", "back", partial(go, _Step.GIVE))
        sort = Key("s", f"sort by {'colour' if self._by_number else 'number'}", self._sort)
        if self._step is _Step.KNOCK:
            return [Key("enter k", "knock" * mine, self._confirm), back, sort]
        if self._step is _Step.TAKE:
            keys = [Key("enter", "swap" * mine, self._confirm), back]
        else:
            to_pool = Key("up", "", partial(go, _Step.TAKE))
            keys = [Key("enter", "give this card" * mine, self._confirm), to_pool]
        knock = Key("k", "knock" * mine, self._offer_knock)
        return [*across("choose", self._slide), *keys, knock, sort]

    def _go_to(self, step: _Step) -> None:
        self._step = step

    def _slide(self, by: int) -> None:
        if self._step is _Step.TAKE:
            self._in_pool = (self._in_pool + by) % len(self.view.pool)
        else:
            self._in_hand = (self._in_hand + by) % HAND

    def _sort(self) -> None:
        chosen = self._hand()[self._in_hand]
        self._by_number = not self._by_number
        self._in_hand = self._hand().index(chosen)

    def _offer_knock(self) -> None:
        self.check_turn()
        self._step = _Step.KNOCK

    def _confirm(self) -> None:
        self.check_turn()
        if self._step is _Step.GIVE:
            self._step = _Step.TAKE
        else:
            self.play(Knock() if self._step is _Step.KNOCK else self._swap())
            self._step = _Step.GIVE

    def _click_hand(self, place: int) -> None:
        self.clicked_again(None)
        self._in_hand, self._step = place, _Step.GIVE

    def _click_pool(self, place: int) -> None:
        self._in_pool, self._step = place, _Step.TAKE
        if self.clicked_again(self._swap()):
            self._confirm()

    def _click_knock(self) -> None:
        self._confirm() if self._step is _Step.KNOCK else self._offer_knock()

    def point_at(self, move: Move) -> str:
        if not isinstance(move, Swap):
            self._step = _Step.KNOCK
            return "knock"
        self._in_hand, self._in_pool = (
            self._hand().index(move.give),
            self.view.pool.index(move.take),
        )
        self._step = _Step.TAKE
        dearer = score(self._after(move.give, move.take)) > score(self.view.hand)
        return f"swap {move.give.name} for {move.take.name}{', to gain later' * dearer}"

    # Words.

    def heading(self) -> str:
        scored = self._scored()
        return f"round {scored.round if scored else self.view.round} of {self.view.rules.rounds}"

    def prompt(self) -> str:
        if self._step is _Step.KNOCK:
            ends = self.view.knocks == 1
            return "Knock, and give the others one last turn?" if ends else "Knock, and pass?"
        if self._step is _Step.TAKE:
            swap = self._swap()
            return f"Swap your {swap.give.name} for {swap.take.name}? ← → picks another."
        return f"Your {'last ' * self._last_turns()}turn! Pick a card to give away, or knock."

    def _last_turns(self) -> bool:
        return self.view.knocks >= 2 or self.view.turns_left <= len(self.view.seats)

    def lesson(self) -> str:
        view = self.view
        turns = sum(isinstance(event, Moved) and event.seat == view.seat for event in view.history)
        if self._scored():
            return "All the hands are shown, and each is added up. The lowest total wins!"
        if not view.hand:
            return "Welcome! Everyone shuffles the cards in turn, so nobody can stack the deck."
        if self._last_turns():
            return "That was the second knock. Everyone else gets one last turn, and then we score."
        if self._step is _Step.KNOCK or view.knocks:
            return (
                "A knock means: no swap for me. The first one changes nothing. After the second, "
                "whoever makes it, the others get one last turn."
            )
        if self._step is _Step.TAKE:
            return (
                "Now pick a card from the pool. A number that you already hold costs nothing "
                "extra! Look right to see what your hand would cost, then press Enter."
            )
        return [
            f"You want a cheap hand. Each different number costs once, so yours costs "
            f"{working(view.hand)}. Use ← → to find a big number that you have only one of, "
            "and press Enter.",
            "Five cards of one colour are free, and so are five of one number! Press s to sort "
            "your hand and see what you are close to.",
            "Is no swap any good? Press k to knock. Not sure? Press h for a hint.",
        ][min(turns, 2)]

    def score_sheet(self) -> list[Text]:
        history = self.view.history[: -1 if self.scene.unturned else None]
        rounds = [event for event in history if isinstance(event, Scored)]
        lines: list[Text] = [[(ink.ACCENT, "Totals: the lowest wins")]]
        for seat, name in enumerate(self.names):
            total = _total([scored.points[seat] or 0 for scored in rounds])
            standing = total if seat in self.view.seats else "left the game"
            lines.append([(ink.BOLD, padded(name, 20)), ("", f" {standing}")])
        for scored in reversed(rounds):
            lines += ["", [(ink.ACCENT, f"Round {scored.round}: {_ENDINGS[scored.why]}")]]
            shown = zip(self.names, scored.hands, strict=True)
            lines += [
                [("", f"{padded(name, 14)} "), *_account(hand)] for name, hand in shown if hand
            ]
        key = "Each number costs once. Five of a colour, or five of a number, are free."
        return [*lines, "", [(ink.QUIET, key)]]

    # Drawing.

    def _scored(self) -> Scored | None:
        """The round that has just ended, until the next is dealt."""
        last = self.view.history[-1] if self.view.history else None
        return last if isinstance(last, Scored) else None

    def rows(self) -> int:
        return 1 + len(self.names) + 2 * (card_size(self.big)[1] + 1) + 2 * self.gap

    def draw(self, canvas: Canvas) -> None:
        if scored := self._scored():
            self._draw_scoring(canvas.part(0, self.gap), scored)
            return
        columns, rows = card_size(self.big)
        beside = _MARGIN + HAND * columns + 1 + self.big
        self._draw_seats(canvas.part(0, self.gap))
        pool = canvas.part(0, 1 + len(self.names) + 2 * self.gap, rows=rows + 1)
        hand = canvas.part(0, canvas.height - rows - 1)
        self._draw_pool(pool)
        self._draw_knocks(pool.part(beside, 0))
        if self.view.hand:
            self._draw_hand(hand)
            self._draw_cost(hand.part(beside, 0))
        elif self.view.seat not in self.view.seats:
            draw_no_hand(hand)
        else:
            for place in range(HAND):
                draw_back(self._place(hand, place))

    def _this_round(self) -> list[Moved]:
        history = self.view.history
        start = max((n for n, e in enumerate(history) if not isinstance(e, Moved)), default=0)
        return [event for event in history[start:] if isinstance(event, Moved)]

    def _draw_seats(self, canvas: Canvas) -> None:
        view, moves = self.view, self._this_round()
        x_total, x_move, x_known = NAME_COLUMNS, NAME_COLUMNS + 8, NAME_COLUMNS + 29
        for x, label in (2, "Player"), (x_total, "Total"), (x_move, "Last move"):
            canvas.put(x, 0, label, ink.QUIET)
        canvas.put(x_known, 0, "Took, and still has", ink.QUIET)
        latest = {moved.seat: moved for moved in moves}
        for seat in range(len(self.names)):
            y, total = seat + 1, view.scores[seat]
            canvas.put(0, y, self.name_tag(seat))
            canvas.put(x_total, y, "" if total is None else f"{total:5}")
            if moved := latest.get(seat):
                fresh = moved is moves[-1]
                canvas.put(x_move - 2, y, "»" * fresh, ink.ACCENT)
                canvas.put(x_move, y, _deed(moved.move, ink.ACCENT if fresh else ink.QUIET))
            canvas.put(x_known, y, _chips(view.known[seat]))

    def _place(self, row: Canvas, place: int) -> Canvas:
        columns, rows = card_size(self.big)
        return row.part(_MARGIN + place * columns, 0, columns, rows)

    def _draw_row(
        self,
        row: Canvas,
        cards: Sequence[Card],
        chosen: int | None,
        notes: dict[Card, Span],
        click: Callable[[int], None],
    ) -> None:
        columns, rows = card_size(self.big)
        for number, card in enumerate(cards):
            place = self._place(row, number)
            _draw_card(place, card, chosen=number == chosen)
            if self.view.hand:
                place.on_click(partial(click, number))
            if card in notes:
                row.part(_MARGIN + number * columns, rows, columns).centre(0, [notes[card]])

    def _latest_swap(self, seat: int | None = None) -> Swap | None:
        moves = [moved.move for moved in self._this_round() if seat in (None, moved.seat)]
        return moves[-1] if moves and isinstance(moves[-1], Swap) else None

    def _draw_pool(self, row: Canvas) -> None:
        pool = self.view.pool
        row.put(1, 1, "Pool", ink.QUIET)
        notes = {swap.give: (ink.ACCENT, "new")} if (swap := self._latest_swap()) else {}
        chosen = None
        if self.view.hand and self._step is _Step.TAKE:
            chosen = self._in_pool % len(pool)
            notes[pool[chosen]] = ink.CHOSEN, " take "
        self._draw_row(row, pool, chosen, notes, self._click_pool)
        for place in range(0 if pool else 9 if len(self.view.seats) == 2 else 5):
            draw_gap(self._place(row, place))

    def _draw_hand(self, row: Canvas) -> None:
        hand = self._hand()
        row.lines(1, 1, ["Your", "hand"], ink.QUIET)
        notes = (
            {swap.take: (ink.ACCENT, "new")} if (swap := self._latest_swap(self.view.seat)) else {}
        )
        notes |= dict.fromkeys(_split(hand)[1], (ink.GOOD, "free"))
        chosen = None if self._step is _Step.KNOCK or self.scene.read_only else self._in_hand
        if chosen is not None and (self.scene.my_turn or self._step is _Step.TAKE):
            notes[hand[chosen]] = ink.CHOSEN, " give "
        self._draw_row(row, hand, chosen, notes, self._click_hand)

    def _draw_knocks(self, canvas: Canvas) -> None:
        view = self.view
        chosen = self._step is _Step.KNOCK
        door = canvas.part(0, 0, 17, 4)
        inside = door.box(*((ink.ACCENT, DOUBLE) if chosen else (ink.QUIET, ROUND)))
        knocks = min(view.knocks, 2)
        inside.centre(
            0, [(ink.BOLD, "Knocks "), (ink.ACCENT, " ".join("●" * knocks + "○" * (2 - knocks)))]
        )
        if view.pool and self._last_turns():
            inside.centre(1, " last turns! ", ink.ALERT)
        else:
            inside.centre(1, f"{knocks} of 2", ink.QUIET)
        if view.hand:
            door.on_click(self._click_knock)

    def _draw_cost(self, canvas: Canvas) -> None:
        now = score(self.view.hand)
        canvas.put(1, 0, f"Costs {now} now", ink.BOLD)
        canvas.put(1, 1, _terms(self.view.hand), ink.QUIET)
        if self._step is _Step.TAKE:
            swap = self._swap()
            hand = self._after(swap.give, swap.take)
            after = score(hand)
            style, arrow = (
                (ink.GOOD, "▼")
                if after < now
                else (ink.BAD, "▲")
                if after > now
                else (ink.BOLD, "=")
            )
            canvas.put(1, 2, f"After swap {after} {arrow}", style)
            canvas.put(1, 3, "Purrfect Hand!" if swap.declare else _terms(hand), ink.QUIET)

    def _draw_scoring(self, canvas: Canvas, scored: Scored) -> None:
        canvas.put(1, 0, f"Round {scored.round} is over: {_ENDINGS[scored.why]}", ink.BOLD)
        shown = [(seat, hand) for seat, hand in enumerate(scored.hands) if hand]
        columns = 6 if canvas.width >= BIG_COLUMNS else 4
        rows = 4 if canvas.height > 4 * len(shown) else 3
        for number, (seat, hand) in enumerate(shown):
            row = canvas.part(1, 1 + number * rows, rows=rows)
            row.put(0, 1, shortened(self.names[seat], 12), ink.BOLD)
            paid, free = _split(hand)
            hidden = number >= len(shown) - self.scene.unturned
            for place, card in enumerate([*paid, *free]):
                spot = row.part(13 + place * columns, 0, columns)
                draw_back(spot) if hidden else _draw_card(spot, card)
            if not hidden:
                if free:
                    brace = row.part(13 + len(paid) * columns, rows - 1, len(free) * columns)
                    brace.put(0, 0, f"╰{' free '.center(brace.width - 2, '─')}╯", ink.GOOD)
                sums = row.part(14 + HAND * columns, 0)
                sums.put(0, 1, _sum(hand), ink.BOLD)
                x = sums.put(0, 2, f"total {self.view.scores[seat]}", ink.QUIET)
                sums.put(x + 1, 2, self.laurel(seat))


def _draw_card(place: Canvas, card: Card, *, chosen: bool = False) -> None:
    colour = ink.COLOURS[card.colour]
    mark = card.colour[0].upper() + colour.shape
    if place.height == 3:
        lines = [str(card).upper()]
    elif place.height == 4:
        lines = [str(card.number), mark]
    else:
        lines = [f"{card.number}   {colour.shape}", *numeral(card.number), card.colour]
    draw_face(place, lines, colour.filled, chosen=chosen)


def _chips(cards: Iterable[Card]) -> list[Span]:
    return [
        span
        for card in cards
        for span in ((ink.COLOURS[card.colour].filled, str(card).upper()), ("", " "))
    ]


def _deed(move: Move, style: str) -> list[Span]:
    if isinstance(move, Declare) or (isinstance(move, Swap) and move.declare):
        return [(ink.GOOD, "Purrfect Hand!")]
    if isinstance(move, Swap):
        return [(style, "gave "), *_chips([move.give]), (style, "took "), *_chips([move.take])]
    return [(style, "knocked")]


def _split(hand: Sequence[Card]) -> tuple[list[Card], list[Card]]:
    """The cards that cost, by number, and those that are free."""
    paid = sorted(costly(hand), key=lambda card: card.number)
    return paid, [card for card in hand if card not in paid]


def _terms(hand: Iterable[Card]) -> str:
    return "+".join(map(str, sorted({card.number for card in costly(hand)})))


def _sum(hand: Sequence[Card]) -> str:
    if is_purrfect(hand):
        return "0: Purrfect!"
    return working(hand).replace(" + ", "+")


def _account(hand: Sequence[Card]) -> list[Span]:
    paid, free = _split(hand)
    label = "free: " if free else " " * len("free: ")
    return [*_chips(paid), (ink.GOOD, label), *_chips(free), ("", _sum(hand))]


def _total(points: Sequence[int]) -> str:
    shown = " + ".join(map(str, points)) + " = " if 1 < len(points) <= 8 else ""
    return f"{shown}{sum(points)}"


BOARD = TrophyBoard
