"""The 55 cards, and what a hand of them scores."""

from collections.abc import Iterable
from typing import Final, Self

COLOURS: Final = ("red", "yellow", "green", "blue", "purple", "orange", "teal")
NUMBERS: Final = range(1, 9)
HAND: Final = 9


class Card(int):
    """A card such as `Card("red", 3)`. Cards sort by colour, then number.

    Each is also an int from 1 to 56, eight per colour, which makes it a fast index.
    """

    colour: str
    number: int

    def __new__(cls, colour: str, number: int) -> Self:
        if colour not in COLOURS or number not in NUMBERS or (colour, number) == ("green", 1):
            raise ValueError(f"there is no {colour} {number}")
        card = super().__new__(cls, COLOURS.index(colour) * 8 + number)
        card.colour = colour
        card.number = number
        return card

    def __reduce__(self) -> tuple[type[Self], tuple[str, int]]:
        return type(self), (self.colour, self.number)

    def __repr__(self) -> str:
        return f"Card({self.colour!r}, {self.number})"

    def __str__(self) -> str:
        return f"{self.colour[0]}{self.number}"

    @property
    def name(self) -> str:
        return f"{self.colour} {self.number}"


DECK: Final = tuple(
    Card(colour, number)
    for colour in COLOURS
    for number in NUMBERS
    if (colour, number) != ("green", 1)
)
BY_FACE: Final[dict[int, Card]] = {card: card for card in DECK}

# A hand's tally is the sum of its cards' weights: one hex digit counts each number, and one each
# colour. Adding 3 to every digit sets the top bit of exactly those that have reached five.
WEIGHTS: Final = [0, *(16 ** (8 + face // 8) + 16 ** (face % 8) for face in range(56))]
_ONES: Final = int("1" * 15, 16)
_TO_EIGHT: Final = [_ONES * (8 - least) for least in range(9)]
_NUMBER_TOPS: Final = 0x88888888
_COLOUR_TOPS: Final = 0x8888888 << 32


def pool_size(players: int) -> int:
    return 9 if players == 2 else 5


def has_both(tally: int, least: int) -> bool:
    """Whether a tally counts `least` of some colour and `least` of some number."""
    reached = tally + _TO_EIGHT[least]
    return bool(reached & _NUMBER_TOPS and reached & _COLOUR_TOPS)


def is_purrfect(hand: Iterable[int]) -> bool:
    # Among nine cards, five of a colour and five of a number cannot help sharing one.
    return has_both(sum([WEIGHTS[card] for card in hand]), 5)


def costly(cards: Iterable[Card]) -> list[Card]:
    """The cards that are in no set of five or more, by colour or by number."""
    hand = list(cards)
    sets = (sum([WEIGHTS[card] for card in hand]) + _ONES * 3) >> 3
    return [card for card in hand if not sets & WEIGHTS[card]]


def score(cards: Iterable[Card]) -> int:
    """What a hand costs: the distinct numbers left once its sets are put aside."""
    return sum({card.number for card in costly(cards)})
