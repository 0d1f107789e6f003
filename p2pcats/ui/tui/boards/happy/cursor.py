"""Choosing a move in Happy Cats: a card to play, a card to keep, some balls, or a tile."""

from enum import Enum, auto
from functools import partial

from p2pcats.games import Move
from p2pcats.games.happy import Cat, Discard, HappyView, Play, Take, Tile
from p2pcats.games.happy.box import MOUSE_POINTS
from p2pcats.text import counted, listed
from p2pcats.ui.tui.boards.board import Board
from p2pcats.ui.tui.widgets.keys import KeyBinding, across

_GIFTS = {
    "ball": "a ball from the bag",
    "card": "a card from the pile",
    "key": f"the mouse, worth {MOUSE_POINTS} points",
}
_LEAP = 10


class Row(Enum):
    HAND = auto()
    DRAWN = auto()
    BALLS = auto()
    TILES = auto()


class Cursor:
    """It lasts for one moment of the game. `in_hand` is where the one before it had got to."""

    def __init__(self, board: Board[HappyView], in_hand: int = 0) -> None:
        self.view = view = board.view
        self.hand: list[Move] = [*map(Play, view.hand), Cat()]
        #: My secret pick, once it is made.
        self.pick = view.picked
        #: The places of the balls chosen so far.
        self.marked: list[int] = []
        self.places = dict.fromkeys(Row, 0) | {Row.HAND: min(in_hand, len(view.hand))}
        self._board = board

    @property
    def row(self) -> Row:
        """While others move, the cursor rests in my hand."""
        match self.view.legal_moves[0] if self._board.scene.my_turn else None:
            case Discard():
                return Row.DRAWN
            case Take():
                return Row.BALLS
            case Tile():
                return Row.TILES
        return Row.HAND

    def is_on(self, row: Row, place: int) -> bool:
        shown = not (self.pick or self._board.scene.read_only)
        return shown and row is self.row and place == self.places[row]

    def keys(self) -> list[KeyBinding]:
        if self.pick:
            return []
        verb = {Row.HAND: "play this card", Row.DRAWN: "keep this card"}.get(self.row, "take this")
        confirm = KeyBinding("enter", verb * self._board.scene.my_turn, self._confirm)
        keys = [*across("choose", self._slide), confirm]
        if self.row is Row.HAND:
            keys.append(KeyBinding("c", "the cat", partial(self.point_at, Cat())))
            if len(self.hand) > _LEAP:
                keys.append(KeyBinding("up", "", partial(self._slide, -_LEAP), paired=True))
                keys.append(KeyBinding("down", "by ten", partial(self._slide, _LEAP)))
        if self.marked:
            keys.append(KeyBinding("escape backspace", "put back", self.marked.pop))
        return keys

    def prompt(self) -> str:
        match self.row:
            case Row.DRAWN:
                return "Your cat brought two cards. Which will you keep?"
            case Row.BALLS:
                return (
                    f"Take {counted(self._balls_to_go(), 'more ball' if self.marked else 'ball')}!"
                )
            case Row.TILES:
                gift = _GIFTS[self.view.tiles[self.places[Row.TILES]]]
                return f"Take a tile! This one gives {gift}."
        if self.view.die == "basket":
            return "Pick a card! It is the basket, so only the highest wins."
        return "Pick a card! The highest number takes its balls first."

    def click(self, row: Row, place: int) -> None:
        if row is not self.row or self.pick:
            return
        if place in self.marked:
            self.marked.remove(place)
            return
        self.places[row] = place
        can_be_undone = row is Row.BALLS and self._balls_to_go() > 1
        if self._board.clicked_again((self, row, place)) or can_be_undone:
            self._confirm()

    def point_at(self, move: Move) -> str:
        view = self.view
        match move:
            case Discard(number):
                self.places[Row.DRAWN] = kept = 1 - view.drawn.index(number)
                return f"keep {view.drawn[kept]}"
            case Tile(kind):
                self.places[Row.TILES] = view.tiles.index(kind)
                return f"take the {kind} tile"
            case Take(balls):
                # Both are sorted, so a second ball of a colour lies right after the first.
                places = [view.table.index(b) + balls[:n].count(b) for n, b in enumerate(balls)]
                *self.marked, self.places[Row.BALLS] = places
                return f"take {listed(balls)}"
        self.places[Row.HAND] = self.hand.index(move)
        return f"play {move.number if isinstance(move, Play) else 'the cat'}"

    def _balls_to_go(self) -> int:
        take = self.view.legal_moves[0]
        assert isinstance(take, Take)
        return len(take.balls) - len(self.marked)

    def _slide(self, by: int) -> None:
        view, row = self.view, self.row
        things = {Row.HAND: self.hand, Row.DRAWN: view.drawn, Row.BALLS: view.table}
        count = len(things.get(row, view.tiles))
        ahead = ((self.places[row] + by * steps) % count for steps in range(1, count + 1))
        self.places[row] = next(place for place in ahead if place not in self.marked)

    def _confirm(self) -> None:
        view, play, place = self.view, self._board.play, self.places[self.row]
        match self.row:
            case Row.HAND:
                play(self.hand[place])
                self.pick = self.hand[place]
            case Row.DRAWN:
                play(Discard(view.drawn[1 - place]))
            case Row.TILES:
                play(Tile(view.tiles[place]))
            case Row.BALLS if self._balls_to_go() > 1:
                self.marked.append(place)
                self._slide(1)
            case Row.BALLS:
                play(Take(tuple(sorted(view.table[each] for each in (*self.marked, place)))))
