"""protocol/happy.md."""

from collections import Counter

from .encoding import integer, mapping
from .primitives import require

COLOURS = ["blue", "green", "red", "yellow"]
TILES = ["ball", "card", "key"]


class Happy:
    best = max

    def __init__(self, dealer, rules, starter):
        seats = dealer.seats
        require(2 <= len(seats) <= 4 and set(rules) == {"tiles", "balls"})
        require(all(map(mapping, rules.values())))
        tiles, balls = rules["tiles"], rules["balls"]
        require(set(tiles) == set(TILES) and set(balls) == {str(n) for n in range(1, 41)})
        require(all(integer(n) and 0 <= n <= 20 for n in tiles.values()))
        require(all(integer(n) and 1 <= n <= 48 for n in balls.values()))
        require(tiles["ball"] and sum(tiles.values()) >= len(seats))

        self.dealer, self.roller = dealer, starter
        self.tiles = [kind for kind in TILES for _ in range(tiles[kind])]
        self.shows = {int(card): count for card, count in balls.items()}
        self.bag = sorted(COLOURS * 12)
        self.owed = dict.fromkeys(seats, 5)
        self.balls = {seat: [] for seat in seats}
        self.colour_cards, self.colours, self.hands, self.drawn = {}, {}, {}, {}
        self.table, self.takers, self.pile, self.discards = [], [], [], []
        self.mouse, self.mouse_left, self.ending = None, False, False

    def score(self, seat):
        balls = self.balls[seat]
        return len(balls) + balls.count(self.colours.get(seat)) + 3 * (self.mouse == seat)

    def after_a_drop(self, leavers):
        self.mouse_left |= self.mouse in leavers
        if self.ending:
            return self.end()
        self.owed = self.owed or {
            seat: len(hand) + (seat in self.takers) + bool(self.drawn.get(seat))
            for seat, hand in self.hands.items()
        }
        self.bag = sorted(self.bag + self.table)
        self.table, self.takers, self.drawn = [], [], {}
        return self.program()

    def program(self):
        dealer, seats = self.dealer, self.dealer.seats
        if self.roller is None:
            self.roller = seats[(yield from dealer.random([len(seats)]))[0]]
        if not self.colour_cards:
            pile = yield from dealer.shuffle(range(41, 49))
            self.colour_cards = dict(zip(seats, (yield from dealer.draw(pile, seats)), strict=True))
        self.pile, self.discards = (yield from dealer.shuffle(range(1, 41))), []
        to = [seat for seat in seats for _ in range(self.owed[seat])]
        dealt = list(zip(to, (yield from dealer.draw(self.pile, to)), strict=True))
        self.hands = {seat: [slot for holder, slot in dealt if holder == seat] for seat in seats}
        self.owed = None

        while True:
            order = dealer.clockwise(self.roller)
            (die,) = yield from dealer.random([6])
            yield from self.tile_round(order) if die == 5 else self.card_round(order, die)
            if not self.bag:
                break
            self.roller = order[1]
            if not self.pile and self.discards:
                yield from self.reshuffle()
        yield from self.end()

    def end(self):
        self.ending = True
        cards = {seat: self.colour_cards[seat] for seat in self.dealer.seats}
        faces = yield from self.dealer.show({seat: [slot] for seat, slot in cards.items()})
        self.colours = {seat: COLOURS[(faces[slot] - 41) // 2] for seat, slot in cards.items()}

    def tile_round(self, order):
        def judge(seat, move, faces):
            require(move in [f"tile {kind}" for kind in turned])
            return move[5:]

        turned = yield from self.blind(list(self.tiles), len(order))
        for seat in order:
            if not self.bag:
                return
            kind = yield from self.dealer.turn(seat, [], judge)
            turned.remove(kind)
            if kind == "ball":
                self.balls[seat] += yield from self.blind(self.bag, 1)
            elif kind == "card":
                yield from self.draw(seat, 1)
                self.hands[seat] += self.drawn.pop(seat)
            elif not self.mouse_left:
                self.mouse = seat

    def card_round(self, order, die):
        def picks(seat, move, faces):
            return None if move == "cat" and not faces else one_card("play", move, faces)

        def takes(seat, move, faces):
            word, *balls = move.split(" ")
            require(word == "take" and balls == sorted(balls))
            require(len(balls) == min(self.shows[played[seat]], len(self.table)))
            require(Counter(balls) <= Counter(self.table))
            return balls

        if die < 4:
            self.table = yield from self.blind(self.bag, die + 2)
        played = {}
        for seat, card in (yield from self.dealer.together(self.hands, picks)).items():
            if card:
                self.hands[seat].remove(card[0])
                played[seat] = card[1]
        self.takers = sorted(played, key=played.get, reverse=True)
        for seat in order:
            if seat not in played:
                yield from self.cat(seat)
        while self.takers and self.table:
            for ball in (yield from self.dealer.turn(self.takers[0], [], takes)):
                self.table.remove(ball)
                self.balls[self.takers[0]].append(ball)
            self.takers.pop(0)
        if die == 4 and self.takers:
            seat = self.takers[0]
            self.balls[seat] += yield from self.blind(self.bag, self.shows[played[seat]])
        self.bag = sorted(self.bag + self.table)
        self.table, self.takers = [], []
        self.discards += played.values()

    def cat(self, seat):
        yield from self.draw(seat, 2)
        if len(self.drawn[seat]) == 2:
            slot, face = yield from self.dealer.turn(
                seat, self.drawn[seat], lambda _, move, faces: one_card("discard", move, faces)
            )
            self.drawn[seat].remove(slot)
            self.discards.append(face)
        self.hands[seat] += self.drawn.pop(seat)

    def blind(self, heap, k):
        bounds = [len(heap) - i for i in range(min(k, len(heap)))]
        return [heap.pop(number) for number in (yield from self.dealer.random(bounds))]

    def draw(self, seat, k):
        drawn = self.drawn[seat] = []
        while len(drawn) < k and (self.pile or self.discards):
            if self.pile:
                to = [seat] * min(k - len(drawn), len(self.pile))
                drawn += yield from self.dealer.draw(self.pile, to)
            else:
                yield from self.reshuffle()

    def reshuffle(self):
        self.pile = yield from self.dealer.shuffle(self.discards)
        self.discards = []


def one_card(word, move, faces):
    """The slot and the face of the one card that this move must open."""
    require([move] == [f"{word} {face}" for face in faces.values()])
    return next(iter(faces.items()))
