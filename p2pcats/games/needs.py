"""What a game state can ask its dealer for, and what it is told in return.

A card in a state is an int. A positive one is a face. A negative one is a slot: a face-down
card whose face this copy of the state does not know. Faces are distinct across a game's decks.
"""

from typing import Final, TypeAlias

from msgspec import Struct

FACE_UP: Final = -1
MAX_DECK: Final = 64


def slot(shuffle: int, position: int) -> int:
    """Name the card at `position` in the deck made by the game's `shuffle`th shuffle (from 0)."""
    return -1 - shuffle * MAX_DECK - position


def shuffle_of(card: int) -> int:
    """Which shuffle a slot came from."""
    return (-1 - card) // MAX_DECK


class Shuffle(Struct, frozen=True):
    """Make these faces the new face-down pile called `deck`. Told None."""

    deck: str
    faces: tuple[int, ...]


class Draw(Struct, frozen=True):
    """Give the top cards of `deck`, one each, to seats or to FACE_UP. Told a list of cards."""

    deck: str
    to: tuple[int, ...]


class Show(Struct, frozen=True):
    """Every seat turns over the cards it holds from `deck`. Told None, once they are revealed."""

    deck: str


class Random(Struct, frozen=True):
    """One uniform number below each bound, for the `purpose` named. Told a sequence of them."""

    purpose: str
    bounds: tuple[int, ...]


class Turn(Struct, frozen=True):
    """One seat's move. Told that move."""

    seat: int


class Together(Struct, frozen=True):
    """These seats' moves, none seeing another's. Told a dict from seat to move."""

    seats: tuple[int, ...]


Need: TypeAlias = Shuffle | Draw | Show | Random | Turn | Together

TURNS: Final = tuple(Turn(seat) for seat in range(5))
