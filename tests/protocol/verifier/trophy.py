"""protocol/trophy.md. A hand is a list of slots (negative) and faces (positive)."""

from collections import Counter

from .encoding import integer
from .primitives import require
from .steps import FACE_UP

CARDS = {f"{c}{n}": 8 * i + n for i, c in enumerate("rygbpot") for n in range(1, 9)}
del CARDS["g1"]


class Withheld(Exception):
    pass


def sets(hand):
    """The colours, and the numbers, that are on five or more cards."""
    return [
        {kind for kind, count in Counter(map(of, hand)).items() if count >= 5}
        for of in (colour, number)
    ]


def colour(face):
    return (face - 1) // 8


def number(face):
    return (face - 1) % 8 + 1


def purrfect(hand):
    return all(sets(hand))


def score(hand):
    colours, numbers = sets(hand)
    return sum({number(face) for face in hand if colour(face) not in colours} - numbers)


def slots(hand):
    return [card for card in hand if card < 0]


def swapped(hand, give, take):
    return [take if card == give else card for card in hand]


class Trophy:
    best = min

    def __init__(self, dealer, rules, starter):
        require(2 <= len(dealer.seats) <= 5 and set(rules) == {"rounds", "turn_limit"})
        require(all(map(integer, rules.values())))
        require(1 <= rules["rounds"] <= 100 and 1 <= rules["turn_limit"] <= 1000)
        self.dealer, self.rules, self.starter = dealer, rules, starter
        self.totals, self.scored = Counter(), 0

    def score(self, seat):
        return self.totals[seat]

    def after_a_drop(self, leavers):
        return self.program()

    def program(self):
        while self.scored < self.rules["rounds"]:
            yield from self.round()

    def round(self):
        dealer, seats = self.dealer, self.dealer.seats
        if self.starter is None:
            self.starter = seats[(yield from dealer.random([len(seats)]))[0]]
        order = dealer.clockwise(self.starter)
        pile = yield from dealer.shuffle(CARDS.values())
        to = [s for s in seats for _ in range(9)] + [FACE_UP] * (9 if len(seats) == 2 else 5)
        dealt = yield from dealer.draw(pile, to)
        hands = {seat: dealt[9 * i : 9 * i + 9] for i, seat in enumerate(seats)}
        pool = dealt[9 * len(seats) :]

        def judge(seat, move, faces):
            before = after = [faces.get(card, card) for card in hands[seat]]
            give = take = None
            match move.split(" "):
                case ["swap", a, b] | ["swap", a, b, "declare"]:
                    give, take = CARDS.get(a), CARDS.get(b)
                    require(give in before and take in pool)
                    after = swapped(before, give, take)
                case _:
                    require(move in ("knock", "declare"))
            declares = move.endswith("declare")
            if declares:
                require(not slots(before) and purrfect(after) and not (give and purrfect(before)))
            else:
                require(set(faces.values()) <= {give})
                require(slots(before) or not (purrfect(before) or purrfect(after)))
            return after, give, take, declares

        moves, knocks, last = [], 0, self.rules["turn_limit"]
        while len(moves) < last:
            seat = order[len(moves) % len(seats)]
            hands[seat], give, take, declares = yield from dealer.turn(
                seat, slots(hands[seat]), judge
            )
            moves.append((seat, give, take, declares))
            pool = swapped(pool, take, give)
            if declares:
                last = len(moves)
            elif not give and (knocks := knocks + 1) == 2:
                last = min(last, len(moves) + len(seats) - 1)

        faces = yield from dealer.show({seat: slots(hands[seat]) for seat in seats})
        hands = {seat: [faces.get(card, card) for card in hands[seat]] for seat in seats}
        look_for_a_withheld_hand(dict(hands), moves)
        for seat in seats:
            self.totals[seat] += score(hands[seat])
        self.scored += 1
        self.starter = order[1]


def look_for_a_withheld_hand(hands, moves):
    quiet = []
    for seat, give, take, declares in reversed(moves):
        after = hands[seat]
        hands[seat] = swapped(after, take, give)
        if not declares and (purrfect(after) or purrfect(hands[seat])):
            quiet.append(seat)
    if quiet:
        raise Withheld(quiet[-1])
