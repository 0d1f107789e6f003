"""A single-file plugin: `thumb` plays both games by rules of thumb, and never looks ahead.

Try it with `p2pcats arena trophy plugins/thumb.py greedy`. To install it, copy it into `plugins/`
in the data folder. Its constants were tuned in games against `greedy` and itself.
"""

from collections import Counter

from p2pcats import Bot, hookimpl
from p2pcats.games.happy import Discard, Play, Take, Tile
from p2pcats.games.trophy import Swap, score

# Cat Ass Trophy, in points.
STEP, SHORT = 2.2, 3.4  # for each card that a set lacks, and more if the pool lacks it too
NOW = 0.18  # the weight of the present score, in case the round ends soon
FIRST, SECOND = -0.9, 0.7  # the worth of each knock
LOW, FINISH = 4, 5.7  # a score that is good enough, and the worth of ending the round on it
# Happy Cats, in balls.
BASE, PER, HIGH = 0.76, 0.7, -0.19  # a card's price, plus this for each ball shown and for a 40
PLENTY = 5.9  # the balls in the bag, for each card held, at which cards are worth their full price
CARD, KEY = 2.85, 2.3


class Thumb(Bot):
    """Builds sets in Cat Ass Trophy, and saves its cards for big rolls in Happy Cats."""

    games = ("trophy", "happy")

    def choose(self, view):
        worth = trophy_worth if view.game == "trophy" else happy_worth
        return max(view.legal_moves, key=lambda move: worth(move, view))


def trophy_worth(move, view):
    hand, pool = set(view.hand), set(view.pool)
    if swap := isinstance(move, Swap):
        hand ^= {move.give, move.take}
        pool ^= {move.give, move.take}
    cost = score(hand)
    if view.turns_left <= len(view.seats) or cost == 0:  # no later turn to plan for
        return -cost
    if not swap and view.knocks:  # this knock ends the round, so the hand stays as it is
        return SECOND + FINISH * (cost <= LOW) - cost * (1 + NOW)
    return -min([cost, *prospects(hand, pool)]) - NOW * cost + (0 if swap else FIRST)


def prospects(hand, pool):
    """What the hand would cost with each set that it has begun, plus a charge for the wait."""
    for trait in ("colour", "number"):
        for kind, held in Counter(getattr(card, trait) for card in hand).items():
            if 2 <= held < 5:
                missing = 5 - held
                scarce = max(missing - sum(getattr(card, trait) == kind for card in pool), 0)
                rest = [card.number for card in hand if getattr(card, trait) != kind]
                kept = sorted(rest, key=lambda number: (number / rest.count(number), number))[:4]
                yield sum(set(kept)) + STEP * missing + SHORT * scarce


def happy_worth(move, view):
    shown, table = view.rules.balls, len(view.table)
    # A card in hand is worth less as the bag empties, and when I hold more than I can use.
    thrift = min(sum(view.bag.values()) / PLENTY / (len(view.hand) + 1), 1)
    match move:
        case Take(balls):  # my colour, and then whatever the others have been collecting
            theirs = [won for seat, won in enumerate(view.balls) if seat != view.seat]
            return balls.count(view.colour), sum(won[ball] for won in theirs for ball in balls)
        case Discard(number):
            return -shown[number], -number
        case Tile(kind):
            key = KEY * (view.mouse != view.seat)
            return {"key": key, "ball": 1.25, "card": CARD * thrift}[kind]
        case Play(number):
            rivals = sum(view.hand_sizes[seat] > 0 for seat in view.seats if seat != view.seat)
            higher = [shown[card] for card in view.unseen if card > number]
            first = (1 - len(higher) / (len(view.unseen) or 1)) ** rivals
            left = max(table - sum(higher) / (len(higher) or 1), 0)
            balls = first * min(shown[number], table or 5) + (1 - first) * min(shown[number], left)
            return balls - thrift * (BASE + PER * shown[number] + HIGH * number / 40)
    return 0  # the cat


@hookimpl
def p2pcats_bots():
    return {"thumb": Thumb}
