"""Luck in Cat Ass Trophy: what each hand cost as it was dealt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import comb

from p2pcats.games.luck import Likelihood, LuckSection, with_caveat
from p2pcats.games.trophy.cards import COLOURS, DECK, HAND, NUMBERS, Card, score
from p2pcats.games.trophy.moves import Dealt, Moved, Scored, Swap
from p2pcats.games.trophy.view import TrophyView
from p2pcats.text import counted

_SET = 5


def luck(view: TrophyView, names: Sequence[str]) -> list[LuckSection]:
    rounds, lines = list(dealt_hands(view)), []
    for seat, name in enumerate(names):
        if costs := [score(hands[seat]) for hands in rounds if hands[seat]]:
            expected = Likelihood.average([_one_hand()] * len(costs))
            average = f"{sum(costs) / len(costs):.1f} on average" if costs[1:] else costs[0]
            lines.append(
                f"{name}: {counted(len(costs), 'hand')}, costing {average}: {expected.in_words()}."
            )
    note = "Lower is luckier. A hand is counted once its round has been scored."
    return with_caveat(
        [LuckSection("The hands as they were dealt", (*lines, note))] if lines else []
    )


def dealt_hands(view: TrophyView) -> Iterator[list[set[Card]]]:
    """For each scored round, the hands that were shown, with that round's swaps undone."""
    swaps: list[tuple[int, Swap]] = []
    for event in view.events:
        match event:
            case Dealt():
                swaps = []
            case Moved(seat, Swap() as swap):
                swaps.append((seat, swap))
            case Scored(hands=shown):
                hands = [set(hand) for hand in shown]
                for seat, swap in reversed(swaps):
                    hands[seat] ^= {swap.give, swap.take}
                yield hands


@cache
def _one_hand() -> Likelihood:
    return Likelihood.of(hands_by_cost())


def hands_by_cost() -> Counter[int]:
    """How many of all the possible hands have each cost.

    Count them as if colours made no sets. A hand has at most one set by colour, so then, for each
    colour, count the hands that have its set again at their true cost.
    """
    ways = _count(None, set_is_free=False)
    # Every colour but green, which lacks its 1, counts the same as red.
    for colour, alike in (("green", 1), ("red", len(COLOURS) - 1)):
        wrong, true = _count(colour, set_is_free=False), _count(colour, set_is_free=True)
        ways.update({cost: alike * (true[cost] - wrong[cost]) for cost in wrong | true})
    return +ways


def _count(colour: str | None, *, set_is_free: bool) -> Counter[int]:
    """By cost, the hands that have a set of `colour`, or with None, all hands."""
    most_others = HAND - _SET if colour else HAND
    ways = Counter({(0, 0, 0): 1})  # by cards so far of the colour, other cards, and cost
    for number in NUMBERS:
        cards = [card for card in DECK if card.number == number]
        coloured = sum(card.colour == colour for card in cards)
        before, ways = ways, Counter()
        for (own_so_far, others_so_far, cost), count in before.items():
            for own, others in product(range(coloured + 1), range(most_others - others_so_far + 1)):
                paid = own + others < _SET and others + own * (not set_is_free) > 0
                after = own_so_far + own, others_so_far + others, cost + number * paid
                ways[after] += count * comb(len(cards) - coloured, others)
    costs: Counter[int] = Counter()
    for (own, others, cost), count in ways.items():
        costs[cost] += count * (own + others == HAND)
    return costs
