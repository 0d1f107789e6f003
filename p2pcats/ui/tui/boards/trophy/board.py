"""A round of Cat Ass Trophy: the seats, the pool and my hand, and choosing a swap or a knock."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial

from p2pcats.games import Dropped, Event, Move
from p2pcats.games.trophy import (
    Card,
    Dealt,
    Declare,
    Knock,
    Moved,
    Scored,
    Swap,
    TrophyView,
    guide,
    score,
)
from p2pcats.games.trophy.cards import HAND, is_purrfect, pool_size
from p2pcats.ui.tui.boards.board import NAME_COLUMNS, Beat, Board
from p2pcats.ui.tui.boards.cards import (
    BACK,
    card_size,
    draw_back,
    draw_gap,
    draw_no_hand,
)
from p2pcats.ui.tui.boards.trophy import scoring
from p2pcats.ui.tui.boards.trophy.pieces import chips, draw_card
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import DOUBLE, ROUND, Canvas
from p2pcats.ui.tui.widgets.keys import KeyBinding, across
from p2pcats.ui.tui.widgets.spans import Span, Text

_MARGIN = 6  # for the word that names a row of cards
_TRENDS = {-1: (theme.GOOD, "▼"), 0: (theme.BOLD, ""), 1: (theme.BAD, "▲")}


class _Stage(Enum):
    GIVE = auto()
    TAKE = auto()
    KNOCK = auto()


class TrophyBoard(Board[TrophyView]):
    def __init__(self, names: Sequence[str], submit: Callable[[Move], None]) -> None:
        super().__init__(names, submit)
        self._by_number = False
        self._step = _Stage.GIVE
        self._in_hand = self._in_pool = 0

    @staticmethod
    def beat(events: Sequence[Event]) -> Beat:
        match events[-1]:
            case Moved(move=move) if _declares(move):
                return Beat(3.0)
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

    def keys(self) -> list[KeyBinding]:
        if not self.view.hand or self.view.over:
            return []
        go, mine = self._go_to, self.scene.my_turn
        back = KeyBinding("escape down backspace", "back", partial(go, _Stage.GIVE))
        sort = KeyBinding("s", f"sort by {'colour' if self._by_number else 'number'}", self._sort)
        if self._step is _Stage.KNOCK:
            return [KeyBinding("enter k", "knock" * mine, self._confirm), back, sort]
        if self._step is _Stage.TAKE:
            keys = [KeyBinding("enter", "swap" * mine, self._confirm), back]
        else:
            to_pool = KeyBinding("up", "", partial(go, _Stage.TAKE))
            keys = [KeyBinding("enter", "give this card" * mine, self._confirm), to_pool]
        knock = KeyBinding("k", "knock" * mine, self._offer_knock)
        return [*across("choose", self._slide), *keys, knock, sort]

    def _go_to(self, step: _Stage) -> None:
        self._step = step

    def _slide(self, by: int) -> None:
        if self._step is _Stage.TAKE:
            self._in_pool = (self._in_pool + by) % len(self.view.pool)
        else:
            self._in_hand = (self._in_hand + by) % HAND

    def _sort(self) -> None:
        chosen = self._hand()[self._in_hand]
        self._by_number = not self._by_number
        self._in_hand = self._hand().index(chosen)

    def _offer_knock(self) -> None:
        self.check_turn()
        self._step = _Stage.KNOCK

    def _confirm(self) -> None:
        self.check_turn()
        if self._step is _Stage.GIVE:
            self._step = _Stage.TAKE
        else:
            self.play(Knock() if self._step is _Stage.KNOCK else self._swap())
            self._step = _Stage.GIVE

    def _click_hand(self, place: int) -> None:
        self.clicked_again(None)
        self._in_hand, self._step = place, _Stage.GIVE

    def _click_pool(self, place: int) -> None:
        self._in_pool, self._step = place, _Stage.TAKE
        if self.clicked_again(self._swap()):
            self._confirm()

    def _click_knock(self) -> None:
        if self._step is _Stage.KNOCK:
            self._confirm()
        else:
            self._offer_knock()

    def point_at(self, move: Move) -> str:
        if not isinstance(move, Swap):
            self._step = _Stage.KNOCK
            return "knock"
        self._in_hand, self._in_pool = (
            self._hand().index(move.give),
            self.view.pool.index(move.take),
        )
        self._step = _Stage.TAKE
        return f"swap {move.give.name} for {move.take.name}"

    def advise(self, move: Move) -> str:
        after = self._after(move.give, move.take) if isinstance(move, Swap) else self.view.hand
        return self.point_at(move) + ", to gain later" * (score(after) > score(self.view.hand))

    # Words.

    def heading(self) -> str:
        scored = self._scored()
        return f"round {scored.round if scored else self.view.round} of {self.view.rules.rounds}"

    def prompt(self) -> str:
        if self._step is _Stage.KNOCK:
            ends = self.view.knocks == 1
            return "Knock, and give the others one last turn?" if ends else "Knock, and pass?"
        if self._step is _Stage.TAKE:
            swap = self._swap()
            return f"Swap your {swap.give.name} for {swap.take.name}? ← → picks another."
        return f"Your {'last ' * self._last_turns()}turn! Pick a card to give away, or knock."

    def _last_turns(self) -> bool:
        return self.view.knocks >= 2 or self.view.turns_left <= len(self.view.seats)

    def lesson(self) -> str:
        if self._step is _Stage.KNOCK and self.view.knocks < 2:
            return guide.KNOCKING
        if self._step is _Stage.TAKE and self.view.hand:
            return (
                "Now pick a card from the pool. A number that you already hold costs nothing "
                "extra! Look right to see what your hand would cost, then press Enter."
            )
        return guide.lesson(self.view, self.scene.events)

    def score_sheet(self, *, brief: bool = False) -> list[Text]:
        return scoring.sheet(self, 3 if brief else None)

    # Drawing.

    def _scored(self) -> Scored | None:
        """The round that has just ended, until the next is dealt."""
        last = self.view.events[-1] if self.view.events else None
        return last if isinstance(last, Scored) else None

    def shows_scoring(self) -> bool:
        return self._scored() is not None

    def rows(self) -> int:
        return self.seat_rows() + 2 * (card_size(self.big)[1] + 1) + 2 * self.gap

    def draw(self, canvas: Canvas) -> None:
        if scored := self._scored():
            scoring.draw_showdown(canvas.part(0, self.gap), self, scored)
            return
        columns, rows = card_size(self.big)
        beside = _MARGIN + HAND * columns + 1 + self.big
        if self.panels:
            self.draw_panels(canvas.part(0, self.gap), self._draw_panel)
        else:
            self._draw_seats(canvas.part(0, self.gap))
        pool = canvas.part(0, self.seat_rows() + 2 * self.gap, rows=rows + 1)
        hand = canvas.part(0, canvas.height - rows - 1)
        if boasts := [moved.seat for moved in self._this_round() if _declares(moved.move)]:
            scoring.draw_boast(pool.part(1, 0, pool.width - 2), self.names[boasts[0]])
        else:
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
        return [event for event in self.scene.since(Dealt, Dropped) if isinstance(event, Moved)]

    def _draw_seats(self, canvas: Canvas) -> None:
        view, moves = self.view, self._this_round()
        x_total, x_move, x_known = NAME_COLUMNS, NAME_COLUMNS + 8, NAME_COLUMNS + 29
        for x, label in (2, "Player"), (x_total, "Total"), (x_move, "Last move"):
            canvas.put(x, 0, label, theme.QUIET)
        canvas.put(x_known, 0, "Took, and still has", theme.QUIET)
        latest = {moved.seat: moved for moved in moves}
        for seat in range(len(self.names)):
            y, total = seat + 1, view.scores[seat]
            canvas.put(0, y, self.name_tag(seat))
            canvas.put(x_total, y, "" if total is None else f"{total:5}")
            if moved := latest.get(seat):
                fresh = moved is moves[-1]
                canvas.put(x_move - 2, y, "»" * fresh, theme.ACCENT)
                canvas.put(x_move, y, _deed(moved.move, theme.ACCENT if fresh else theme.QUIET))
            canvas.put(x_known, y, chips(view.known[seat]))

    def _draw_panel(self, panel: Canvas, seat: int) -> None:
        view, moves = self.view, self._this_round()
        panel.put(9, 1, [(theme.QUIET, "Total "), (theme.BOLD, str(view.scores[seat]))])
        for moved in [moved for moved in moves if moved.seat == seat][-1:]:
            panel.put(0, 4, _deed(moved.move, theme.ACCENT if moved is moves[-1] else theme.QUIET))
        if view.pool:
            known = view.known[seat]
            cards = [chips([card]) for card in known] + [[BACK, ("", " ")]] * (HAND - len(known))
            per_row = HAND if panel.width >= 3 * HAND else 5
            for number, card in enumerate(cards):
                panel.put(3 * (number % per_row), 6 + number // per_row, card)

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
            draw_card(place, card, chosen=number == chosen)
            if self.view.hand:
                place.on_click(partial(click, number))
            if card in notes:
                row.part(_MARGIN + number * columns, rows, columns).centre(0, [notes[card]])

    def _latest_swap(self, seat: int | None = None) -> Swap | None:
        moves = [moved.move for moved in self._this_round() if seat in (None, moved.seat)]
        return moves[-1] if moves and isinstance(moves[-1], Swap) else None

    def _draw_pool(self, row: Canvas) -> None:
        pool = self.view.pool
        row.put(1, 1, "Pool", theme.QUIET)
        notes = {swap.give: (theme.ACCENT, "new")} if (swap := self._latest_swap()) else {}
        chosen = None
        if self.view.hand and self._step is _Stage.TAKE:
            chosen = self._in_pool % len(pool)
            notes[pool[chosen]] = theme.CHOSEN, " take "
        self._draw_row(row, pool, chosen, notes, self._click_pool)
        for place in range(0 if pool else pool_size(len(self.view.seats))):
            draw_gap(self._place(row, place))

    def _draw_hand(self, row: Canvas) -> None:
        hand = self._hand()
        row.lines(1, 1, ["Your", "hand"], theme.QUIET)
        notes = (
            {swap.take: (theme.ACCENT, "new")}
            if (swap := self._latest_swap(self.view.seat))
            else {}
        )
        notes |= dict.fromkeys(scoring.split(hand)[1], (theme.GOOD, "free"))
        chosen = None if self._step is _Stage.KNOCK or self.scene.read_only else self._in_hand
        if chosen is not None and (self.scene.my_turn or self._step is _Stage.TAKE):
            notes[hand[chosen]] = theme.CHOSEN, " give "
        self._draw_row(row, hand, chosen, notes, self._click_hand)

    def _draw_knocks(self, canvas: Canvas) -> None:
        view = self.view
        chosen = self._step is _Stage.KNOCK
        door = canvas.part(0, 0, 17, 4)
        inside = door.box(*((theme.ACCENT, DOUBLE) if chosen else (theme.QUIET, ROUND)))
        knocks = min(view.knocks, 2)
        inside.centre(
            0,
            [(theme.BOLD, "Knocks "), (theme.ACCENT, " ".join("●" * knocks + "○" * (2 - knocks)))],
        )
        if view.pool and self._last_turns():
            inside.centre(1, " last turns! ", theme.ALERT)
        else:
            inside.centre(1, f"{knocks} of 2", theme.QUIET)
        if view.hand:
            door.on_click(self._click_knock)

    def _draw_cost(self, canvas: Canvas) -> None:
        now = score(self.view.hand)
        canvas.put(1, 0, f"Costs {now} now", theme.BOLD)
        canvas.put(1, 1, scoring.terms(self.view.hand), theme.QUIET)
        if self._step is _Stage.TAKE:
            swap = self._swap()
            hand = self._after(swap.give, swap.take)
            after = score(hand)
            style, arrow = _TRENDS[(after > now) - (after < now)]
            canvas.put(1, 2, f"After swap {after} {arrow}", style)
            canvas.put(1, 3, "Purrfect Hand!" if swap.declare else scoring.terms(hand), theme.QUIET)


def _declares(move: Move) -> bool:
    return isinstance(move, Declare) or (isinstance(move, Swap) and move.declare)


def _deed(move: Move, style: str) -> list[Span]:
    if _declares(move):
        return [(theme.GOOD, "Purrfect Hand!")]
    if isinstance(move, Swap):
        return [(style, "gave "), *chips([move.give]), (style, "took "), *chips([move.take])]
    return [(style, "knocked")]
