"""What a player can do in Happy Cats, and what everyone sees happen."""

from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Final

from p2pcats.games.happy.box import COLOURS, NUMBERS, TILES
from p2pcats.games.state import Event, Move


class Play(Move, frozen=True):
    """Pick a number card."""

    number: int

    def __str__(self) -> str:
        return f"play {self.number}"


class Cat(Move, frozen=True):
    """Pick the cat."""

    def __str__(self) -> str:
        return "cat"


class Discard(Move, frozen=True):
    """Throw away one of the two cards that my cat drew, and keep the other in secret."""

    number: int

    def __str__(self) -> str:
        return f"discard {self.number}"


class Take(Move, frozen=True):
    """Take these balls from the table. Their colours are in alphabetical order."""

    balls: tuple[str, ...]

    def __str__(self) -> str:
        return f"take {' '.join(self.balls)}"


class Tile(Move, frozen=True):
    """Take a "ball", "card" or "key" tile."""

    kind: str

    def __str__(self) -> str:
        return f"tile {self.kind}"


class Dealt(Event, frozen=True):
    """Hands were dealt from all 40 cards."""

    roller: int


class Rolled(Event, frozen=True):
    """The die showed "2", "3", "4", "5", "basket" or "?"."""

    seat: int
    face: str


class LaidOut(Event, frozen=True):
    balls: tuple[str, ...]


class Revealed(Event, frozen=True):
    """The picks were turned over: by seat a `Play`, a `Cat`, or None for a seat that left."""

    picks: tuple[Move | None, ...]


class Drew(Event, frozen=True):
    """A seat drew this many secret cards."""

    seat: int
    count: int


class Discarded(Event, frozen=True):
    seat: int
    number: int


class Took(Event, frozen=True):
    """A seat won balls: from the table, or blind from the bag."""

    seat: int
    balls: tuple[str, ...]
    blind: bool


class TilesTurned(Event, frozen=True):
    tiles: tuple[str, ...]


class TookTile(Event, frozen=True):
    seat: int
    kind: str


class Reshuffled(Event, frozen=True):
    """These discards became the draw pile."""

    numbers: tuple[int, ...]


class Ended(Event, frozen=True):
    """The last ball was taken, and the colour cards were shown, by seat."""

    colours: tuple[str | None, ...]
    points: tuple[int | None, ...]


CAT: Final = Cat()
PLAYS: Final = {number: Play(number) for number in NUMBERS}
DISCARDS: Final = {number: Discard(number) for number in NUMBERS}
MOVES: Final = (
    *PLAYS.values(),
    CAT,
    *DISCARDS.values(),
    *(Take(balls) for n in range(1, 6) for balls in combinations_with_replacement(COLOURS, n)),
    *(Tile(kind) for kind in TILES),
)


@cache
def takes(table: tuple[str, ...], count: int) -> tuple[Take, ...]:
    """The different ways to take `count` of these balls, or all of them if there are fewer."""
    return tuple(Take(balls) for balls in sorted(set(combinations(table, min(count, len(table))))))


@cache
def tile_choices(tiles: tuple[str, ...]) -> tuple[Tile, ...]:
    return tuple(Tile(kind) for kind in TILES if kind in tiles)


def move_in(event: Event, seat: int) -> Move | None:
    match event:
        case Revealed(picks):
            return picks[seat]
        case Discarded(mover, number) if mover == seat:
            return Discard(number)
        case Took(mover, balls, blind=False) if mover == seat:
            return Take(balls)
        case TookTile(mover, kind) if mover == seat:
            return Tile(kind)
    return None
