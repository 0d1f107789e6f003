"""Quick arithmetic on Cat Ass Trophy cards, held as one bit each in an int.

A *line* is all the cards of one colour or of one number: five of a line make a set.
A *tally* counts cards by number, one hex digit each, with the 1s lowest.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from p2pcats.games.trophy import COLOURS, DECK, Card
from p2pcats.games.trophy.cards import NUMBERS

SET: Final = 5


def bits(cards: Iterable[Card]) -> int:
    return sum([1 << card for card in cards])


COLOUR_LINES: Final = [bits(card for card in DECK if card.colour == colour) for colour in COLOURS]
NUMBER_LINES: Final = [bits(card for card in DECK if card.number == number) for number in NUMBERS]
_TALLIES: Final = [sum([16**n for n in range(8) if byte >> n & 1]) for byte in range(256)]


def tally(cards: int) -> int:
    return sum([_TALLIES[colour] for colour in (cards >> 1).to_bytes(len(COLOURS), "little")])


def tally_within(cards: int, line: int) -> int:
    """The tally of those `cards` that are in `line`, sooner than `tally` would give it."""
    first = (line & -line).bit_length() - 2
    if line & line >> 1:  # only a colour's cards are neighbours
        return _TALLIES[(cards & line) >> (first & ~7) + 1]
    return (cards & line).bit_count() << 4 * (first & 7)


@lru_cache(maxsize=1 << 16)
def cheapest(counts: int) -> tuple[int, ...]:
    """For 0 to 9 cards kept from a tally, the least that they can cost, sets aside."""
    if not counts:
        return (0,) * 10
    place = (counts.bit_length() - 1) // 4
    count, lower = divmod(counts, 16**place)
    without, others = cheapest(lower), _size(lower)
    costs = []
    for kept in range(10):
        with_it = place + 1 + without[max(kept - count, 0)]
        costs.append(min(with_it, without[kept]) if kept <= others else with_it)
    return tuple(costs)


def _size(counts: int) -> int:
    return sum([counts >> shift & 15 for shift in range(0, 32, 4)])


@lru_cache(maxsize=1 << 16)
def lines_of(counts: int) -> int:
    """Every card whose number is in a tally."""
    return sum([line for place, line in enumerate(NUMBER_LINES) if counts >> 4 * place & 15])
