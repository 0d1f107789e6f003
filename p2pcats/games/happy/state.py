"""The rules of Happy Cats.

Choices where the box is silent: cats act first, clockwise from the roller, and discard face up;
takers choose colours and take all they may; a tile's action is compulsory; a draw that finds the
pile empty reshuffles the discards. When a player leaves, balls already taken stay taken, and a
played card that has not yet had its turn counts towards the new hand.
"""

import random
from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from p2pcats.games.happy import moves
from p2pcats.games.happy.box import BAG, COLOUR_CARDS, DIE, HAND, MOUSE_POINTS, NUMBERS
from p2pcats.games.happy.moves import CAT, DISCARDS, PLAYS, Cat, Discard, Play, Take, Tile
from p2pcats.games.happy.rules import HappyRules
from p2pcats.games.history import History
from p2pcats.games.needs import TURNS, Draw, Random, Show, Shuffle, Together, shuffle_of, slot
from p2pcats.games.state import Move, State
from p2pcats.text import counted

_NUMBERS = "number cards"
_COLOURS = "colour cards"
_ROLL = Random("die", (len(DIE),))
_NO_CARD = 0

_draw = cache(lambda seat, count: Draw(_NUMBERS, (seat,) * count))
_together = cache(Together)


@cache
def _blind(purpose: str, size: int, count: int) -> Random:
    """Take up to `count` things, one by one, from a heap of `size`."""
    return Random(purpose, tuple(range(size, max(size - count, 0), -1)))


@dataclass(slots=True)
class HappyState(State):
    """What each seat holds, the bag and the pile, and the round in progress."""

    rules: HappyRules
    order: tuple[int, ...]  # clockwise from the roller; empty until lots are drawn
    owed: tuple[int, ...]  # by seat, the hand sizes of a deal that is still to come
    hands: list[list[int]]  # sorted, without the cat
    colours: list[int]
    balls: list[tuple[str, ...]]
    bag: list[str]  # sorted, so that a random number names a ball
    discards: tuple[int, ...] = ()
    pile: int = 0
    shuffles: int = 0
    # By face, the shuffle that last held it. A card from one shuffle is never a face from another.
    origins: tuple[int, ...] = (0,) * (len(NUMBERS) + 1)
    mouse: int | None = None
    mouse_gone: bool = False
    # The round in progress.
    die: str | None = None
    table: tuple[str, ...] = ()
    tiles: tuple[str, ...] = ()
    picks: tuple[Move | None, ...] = ()
    played: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()  # the cats, or the tile takers, still to act
    takers: tuple[tuple[int, int], ...] = ()  # (card, seat), highest first
    drawn: tuple[int, ...] = ()  # by the first of `waiting`
    wanted: int = 0

    @classmethod
    def start(cls, players: int, rules: HappyRules, starter: int | None) -> Self:
        state = cls(
            players, tuple(range(players)), History(), None, cls._drew_lots,
            rules, (), (HAND,) * players,
            [[] for _ in range(players)], [_NO_CARD] * players, [()] * players, list(BAG),
        )  # fmt: skip
        if starter is not None:
            state.order = state.clockwise(starter)
        state._set_up()
        return state

    def copy(self) -> Self:
        return type(self)(
            self.players, self.seats, self.history.copy(), self.need, self.then,
            self.rules, self.order, self.owed,
            [hand[:] for hand in self.hands], self.colours[:], self.balls[:], self.bag[:],
            self.discards, self.pile, self.shuffles, self.origins, self.mouse, self.mouse_gone,
            self.die, self.table, self.tiles, self.picks, self.played,
            self.waiting, self.takers, self.drawn, self.wanted,
        )  # fmt: skip

    # Setting up.

    def _set_up(self) -> None:
        if not self.order:
            self.need = Random("first player", (len(self.seats),))
            self.then = HappyState._drew_lots
        elif self.colours[self.seats[0]] == _NO_CARD:
            self.need = Shuffle(_COLOURS, tuple(COLOUR_CARDS))
            self.then = HappyState._shuffled_colours
        else:
            self.need, self.then = Shuffle(_NUMBERS, NUMBERS), HappyState._shuffled_numbers

    def _drew_lots(self, numbers: Sequence[int]) -> None:
        self.order = self.clockwise(self.seats[numbers[0]])
        self._set_up()

    def _shuffled_colours(self, _: None) -> None:
        self.shuffles += 1
        self.need, self.then = Draw(_COLOURS, self.seats), HappyState._dealt_colours

    def _dealt_colours(self, cards: list[int]) -> None:
        for seat, card in zip(self.seats, cards, strict=True):
            self.colours[seat] = card
        self._set_up()

    def _shuffled_numbers(self, _: None) -> None:
        self._new_pile(NUMBERS)
        if to := tuple(seat for seat in self.seats for _ in range(self.owed[seat])):
            self.need, self.then = Draw(_NUMBERS, to), HappyState._dealt_numbers
        else:
            self._dealt_numbers([])

    def _dealt_numbers(self, cards: list[int]) -> None:
        self.pile -= len(cards)
        for seat in self.seats:
            self.hands[seat], cards = sorted(cards[: self.owed[seat]]), cards[self.owed[seat] :]
        self.owed = ()
        self.history.append(moves.Dealt(self.order[0]))
        self.need, self.then = _ROLL, HappyState._rolled

    def _new_pile(self, faces: tuple[int, ...]) -> None:
        origins = list(self.origins)
        for face in faces:
            origins[face] = self.shuffles
        self.origins = tuple(origins)
        self.shuffles += 1
        self.pile = len(faces)
        self.discards = ()

    # A round of cards.

    def _rolled(self, numbers: Sequence[int]) -> None:
        self.die = die = DIE[numbers[0]]
        self.history.append(moves.Rolled(self.order[0], die))
        if die == "?":
            self.need = _blind("tiles", len(self.rules.tiles), len(self.seats))
            self.then = HappyState._turned_tiles
        elif die == "basket":
            self.need, self.then = _together(self.seats), HappyState._picked
        else:
            self.need = _blind("bag", len(self.bag), numbers[0] + 2)
            self.then = HappyState._laid_out

    def _laid_out(self, numbers: Sequence[int]) -> None:
        self.table = tuple(sorted(map(self.bag.pop, numbers)))
        self.history.append(moves.LaidOut(self.table))
        self.need, self.then = _together(self.seats), HappyState._picked

    def _picked(self, picks: dict[int, Move]) -> None:
        by_seat: list[Move | None] = [None] * self.players
        takers = []
        for seat in self.order:
            by_seat[seat] = move = picks[seat]
            if type(move) is Play:
                self.hands[seat].remove(move.number)
                self.played += (move.number,)
                takers.append((move.number, seat))
            else:
                self.waiting += (seat,)
        takers.sort(reverse=True)
        self.takers = tuple(takers)
        self.picks = tuple(by_seat)
        self.history.append(moves.Revealed(self.picks))
        self._go_on()

    def _go_on(self) -> None:
        """Give the floor to whoever is next in this round, or end it."""
        if not self.bag and not self.table:
            self._clear_round()
            self.need, self.then = Show(_COLOURS), HappyState._shown
        elif self.waiting and self.tiles:
            self.need, self.then = TURNS[self.waiting[0]], HappyState._took_tile
        elif self.waiting:
            self.wanted = 2
            self._draw_on()
        elif self.takers and self.table:
            self.need, self.then = TURNS[self.takers[0][1]], HappyState._took
        elif self.takers and self.die == "basket":
            self.need = _blind("bag", len(self.bag), self.rules.balls[self.takers[0][0]])
            self.then = HappyState._won_basket
        else:
            self._clear_round()
            self.order = self.order[1:] + self.order[:1]
            if self.pile or not self.discards:
                self.need, self.then = _ROLL, HappyState._rolled
            else:
                self._reshuffle()

    def _clear_round(self) -> None:
        if self.table:
            self.bag += self.table
            self.bag.sort()
        self.discards += self.played
        self.table = self.tiles = self.picks = self.played = self.waiting = self.takers = ()
        self.die = None

    def _took(self, move: Take) -> None:
        seat = self.takers[0][1]
        self.takers = self.takers[1:]
        table = list(self.table)
        for ball in move.balls:
            table.remove(ball)
        self.table = tuple(table)
        self.balls[seat] += move.balls
        self.history.append(moves.Took(seat, move.balls, False))
        self._go_on()

    def _won_basket(self, numbers: Sequence[int]) -> None:
        seat = self.takers[0][1]
        self.takers = ()
        self._take_blind(seat, numbers)

    def _take_blind(self, seat: int, numbers: Sequence[int]) -> None:
        balls = tuple(sorted(map(self.bag.pop, numbers)))
        self.balls[seat] += balls
        self.history.append(moves.Took(seat, balls, True))
        self._go_on()

    # Drawing, for a cat or a card tile.

    def _draw_on(self) -> None:
        seat = self.waiting[0]
        if self.wanted and self.pile:
            self.need = _draw(seat, self.wanted if self.wanted < self.pile else self.pile)
            self.then = HappyState._drew
        elif self.wanted and self.discards:
            self._reshuffle()
        else:
            self.wanted = 0
            self.history.append(moves.Drew(seat, len(self.drawn)))
            if len(self.drawn) == 2:
                self.need, self.then = TURNS[seat], HappyState._discarded
            else:
                self._keep(self.drawn)

    def _drew(self, cards: list[int]) -> None:
        self.drawn += tuple(cards)
        self.pile -= len(cards)
        self.wanted -= len(cards)
        self._draw_on()

    def _reshuffle(self) -> None:
        self.need = Shuffle(_NUMBERS, tuple(sorted(self.discards)))
        self.then = HappyState._reshuffled

    def _reshuffled(self, _: None) -> None:
        faces = tuple(sorted(self.discards))
        self.history.append(moves.Reshuffled(faces))
        self._new_pile(faces)
        if self.wanted:
            self._draw_on()
        else:
            self.need, self.then = _ROLL, HappyState._rolled

    def _discarded(self, move: Discard) -> None:
        self.discards += (move.number,)
        self.history.append(moves.Discarded(self.waiting[0], move.number))
        self._keep(self.drawn[1:] if self.drawn[0] == move.number else self.drawn[:1])

    def _keep(self, cards: tuple[int, ...]) -> None:
        for card in cards:
            insort(self.hands[self.waiting[0]], card)
        self.drawn = ()
        self.waiting = self.waiting[1:]
        self._go_on()

    # A round of tiles.

    def _turned_tiles(self, numbers: Sequence[int]) -> None:
        self.tiles = tuple(sorted(map(list(self.rules.tiles).pop, numbers)))
        self.waiting = self.order
        self.history.append(moves.TilesTurned(self.tiles))
        self._go_on()

    def _took_tile(self, move: Tile) -> None:
        seat = self.waiting[0]
        place = self.tiles.index(move.kind)
        self.tiles = self.tiles[:place] + self.tiles[place + 1 :]
        self.history.append(moves.TookTile(seat, move.kind))
        if move.kind == "ball":
            self.need, self.then = _blind("bag", len(self.bag), 1), HappyState._drew_ball
        elif move.kind == "card":
            self.wanted = 1
            self._draw_on()
        else:
            if not self.mouse_gone:
                self.mouse = seat
            self.waiting = self.waiting[1:]
            self._go_on()

    def _drew_ball(self, numbers: Sequence[int]) -> None:
        seat = self.waiting[0]
        self.waiting = self.waiting[1:]
        self._take_blind(seat, numbers)

    # Leaving, and the end.

    def _carry_on(self, leavers: Collection[int]) -> None:
        for seat in leavers:
            self.balls[seat] = ()
            self.colours[seat] = _NO_CARD
        if self.mouse in leavers:
            self.mouse, self.mouse_gone = None, True
        if self.order:
            self.order = self.clockwise(self.order[0])
        if isinstance(self.need, Show):
            for seat in leavers:
                self.hands[seat] = []
            return
        if not self.owed:
            sizes = [len(hand) for hand in self.hands]
            for seat in [seat for _, seat in self.takers] + [*self.waiting[: bool(self.drawn)]]:
                sizes[seat] += 1
            self.owed = tuple(sizes)
        self._clear_round()
        self.hands = [[] for _ in self.hands]
        self.drawn = self.discards = ()
        self.pile = self.wanted = 0
        self._set_up()

    def _shown(self, _: None) -> None:
        self.need = None
        self.history.append(moves.Ended(tuple(map(COLOUR_CARDS.get, self.colours)), self.scores()))

    def points(self, seat: int, colour: str | None) -> int:
        balls = self.balls[seat]
        return len(balls) + balls.count(colour) + MOUSE_POINTS * (self.mouse == seat)

    def scores(self) -> tuple[int | None, ...]:
        shown = COLOUR_CARDS if self.need is None else {}
        return tuple(
            self.points(seat, shown.get(card)) if seat in self.seats else None
            for seat, card in enumerate(self.colours)
        )

    @staticmethod
    def _best(scores: list[int]) -> int:
        return max(scores)

    # Moves.

    def legal_moves(self, seat: int) -> Sequence[Move]:
        if self.drawn:
            return DISCARDS[min(self.drawn)], DISCARDS[max(self.drawn)]
        if self.takers:
            return moves.takes(self.table, self.rules.balls[self.takers[0][0]])
        if self.tiles:
            return moves.tile_choices(self.tiles)
        return [*map(PLAYS.__getitem__, self.hands[seat]), CAT]

    def objection(self, seat: int, move: Move) -> str | None:
        if self.drawn:
            if not isinstance(move, Discard):
                return "one of the two cards just drawn must be kept"
            return None if move.number in self.drawn else f"{move.number} was not just drawn"
        if self.takers:
            if move in self.legal_moves(seat):
                return None
            count = min(self.rules.balls[self.takers[0][0]], len(self.table))
            if not isinstance(move, Take) or len(move.balls) != count:
                return f"exactly {counted(count, 'ball')} must be taken"
            return f"the balls on the table are {', '.join(self.table)}"
        if self.tiles:
            return (
                None if move in self.legal_moves(seat) else f"the tiles are {', '.join(self.tiles)}"
            )
        if isinstance(move, Play):
            return None if move.number in self.hands[seat] else f"{move.number} is not in the hand"
        return None if isinstance(move, Cat) else "a number card or the cat must be picked"

    def exposes(self, seat: int, move: Move) -> Collection[int]:
        return [move.number] if isinstance(move, Play | Discard) else []

    # Who knows what.

    def drawn_by(self, seat: int | None) -> tuple[int, ...]:
        return self.drawn if self.drawn and self.waiting[0] == seat else ()

    def face_down(self, seat: int) -> list[int]:
        held = (self.colours[seat], *self.hands[seat], *self.drawn_by(seat))
        return [card for card in held if card < 0]

    def reveal(self, seat: int, slot: int, face: int) -> None:
        if slot == self.colours[seat]:
            self.colours[seat] = face
        elif slot in self.drawn:
            self.drawn = tuple(face if card == slot else card for card in self.drawn)
        else:
            self.hands[seat].remove(slot)
            insort(self.hands[seat], face)

    def masked(self, viewer: int | None) -> Self:
        def hidden(cards: Sequence[int]) -> list[int]:
            return sorted([slot(self.origins[c] if c > 0 else shuffle_of(c), 0) for c in cards])

        state = self.copy()
        for seat in self.seats:
            if seat != viewer:
                state.hands[seat] = hidden(self.hands[seat])
                if self.need is not None and self.colours[seat] != _NO_CARD:
                    state.colours[seat] = slot(0, 0)
        state.drawn = tuple(sorted(self.drawn_by(viewer)) or hidden(self.drawn))
        return state

    def unseen(self) -> list[int]:
        placed = {*self.discards, *self.played, *self.drawn}.union(*self.hands)
        return [face for face in NUMBERS if face not in placed]

    def guess(self, rng: random.Random) -> dict[str, list[int]]:
        def anyhow(_: Any) -> float:
            return rng.random()

        heaps = defaultdict(list)
        for face in sorted(self.unseen(), key=anyhow):
            heaps[self.origins[face]].append(face)

        def guessed(cards: Sequence[int]) -> list[int]:
            return sorted([heaps[shuffle_of(card)].pop() if card < 0 else card for card in cards])

        self.hands = [guessed(hand) for hand in self.hands]
        self.drawn = tuple(guessed(self.drawn))
        colours = sorted([face for face in COLOUR_CARDS if face not in self.colours], key=anyhow)
        self.colours = [colours.pop() if card < 0 else card for card in self.colours]
        return {_NUMBERS: heaps[self.shuffles - 1], _COLOURS: colours}
