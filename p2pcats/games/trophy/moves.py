"""What a player can do in Cat Ass Trophy, and what everyone sees happen."""

from typing import Final

from p2pcats.games.state import Event, Move
from p2pcats.games.trophy.cards import BY_FACE, DECK, Card


class Knock(Move, frozen=True):
    """Pass."""

    def __str__(self) -> str:
        return "knock"


class Swap(Move, frozen=True):
    """Give a hand card for a pool card. `declare` is set when that makes a Purrfect Hand."""

    give: Card
    take: Card
    declare: bool = False

    def __str__(self) -> str:
        return f"swap {self.give} {self.take}" + " declare" * self.declare


class Declare(Move, frozen=True):
    """Show a Purrfect Hand that was dealt."""

    def __str__(self) -> str:
        return "declare"


class Dealt(Event, frozen=True):
    """A round began. Rounds count from 1."""

    round: int
    starter: int
    pool: tuple[Card, ...]


class Moved(Event, frozen=True):
    seat: int
    move: Move


class Scored(Event, frozen=True):
    """Hands were shown, by seat. `why` is "knocks", "purrfect" or "turn limit"."""

    round: int
    hands: tuple[tuple[Card, ...], ...]
    points: tuple[int | None, ...]
    why: str


KNOCK: Final = Knock()
DECLARE: Final = Declare()
#: SWAPS[give][take], made once so that listing moves makes no objects.
SWAPS: Final[dict[int, dict[int, Swap]]] = {
    give: {take: Swap(card, take) for take in DECK if take != give}
    for give, card in BY_FACE.items()
}
#: The same in lists, which are quicker to index, with None where there is no such swap.
SWAP_ROWS: Final = [[SWAPS.get(give, {}).get(take) for take in range(57)] for give in range(57)]
_PLAIN: Final = [swap for row in SWAPS.values() for swap in row.values()]
MOVES: Final = (KNOCK, DECLARE, *_PLAIN, *(Swap(swap.give, swap.take, True) for swap in _PLAIN))


def move_in(event: Event, seat: int) -> Move | None:
    return event.move if isinstance(event, Moved) and event.seat == seat else None
