"""protocol/steps.md.

Each request is a generator. It yields (kind, speakers, check) for a step, and is sent what `check`
returned for each speaker.
"""

from . import primitives as do
from .encoding import binary, decode, digest, fields, integer, list_of, optional, text
from .primitives import H, require

OPENING = optional(fields(list_of(integer), binary, binary))
FACE_UP = None


class Dealer:
    def __init__(self, table, players):
        self.table, self.seats = table, list(range(players))
        self.epoch = self.draws = self.piles = 0
        self.keys, self.commitments = {}, {}
        self.cards = {}  # by slot, a and what is left of b

    def step_0(self):
        def check(seat, context, body):
            key, proof, commitment = decode(body, binary, binary, digest)
            do.check_key(context, key, proof)
            return key, commitment

        for seat, said in (yield "key", self.seats, check).items():
            self.keys[seat], self.commitments[seat] = said

    def shuffle(self, faces):
        """Returns the pile, as a list of slots."""
        deck, y = do.fresh_deck(faces), do.combine(*((1, self.keys[s]) for s in self.seats))

        def check(seat, context, body):
            require(y != do.ZERO)
            return do.check_shuffle(context, y, deck, *decode(body, binary, binary))

        for seat in self.seats:
            deck = (yield "shuffle", [seat], check)[seat]
        pile = [-1 - 64 * self.piles - position for position in range(len(deck))]
        self.piles += 1
        self.cards.update(zip(pile, deck, strict=True))
        return pile

    def draw(self, pile, to):
        """Returns a slot or a face for each of `to`."""
        dealt = [(pile.pop(0), holder) for holder in to]
        yield from self._shares({s: [c for c, holder in dealt if holder != s] for s in self.seats})
        return [face(self.cards[c][1]) if holder is FACE_UP else c for c, holder in dealt]

    def show(self, held):
        """From slots by seat, to faces by slot."""
        yield from self._shares({s: sorted(held[s], reverse=True) for s in self.seats})
        return {slot: face(self.cards[slot][1]) for s in self.seats for slot in held[s]}

    def random(self, bounds):
        def check(seat, context, body):
            value, commitment = decode(body, digest, digest)
            chance = H("chance", self.table, self.epoch, seat, self.draws)
            require(do.commit(chance, value, b"") == self.commitments[seat])
            return value, commitment

        said = yield "random", self.seats, check
        self.commitments = {seat: said[seat][1] for seat in self.seats}
        outcome = H("outcome", self.table, self.epoch, self.draws)
        self.draws += 1
        return do.pick(outcome, [said[seat][0] for seat in self.seats], bounds)

    def turn(self, seat, held, judge):
        """`judge(seat, move, faces by slot)` refuses the move, or returns what it means."""

        def check(seat, context, body):
            move, opening = decode(body, text, OPENING)
            return judge(seat, move, self._open(seat, context, opening, held))

        return (yield "move", [seat], check)[seat]

    def together(self, held, judge):
        def check(seat, context, body):
            move, opening, salt = decode(body, text, OPENING, digest)
            first, (commitment,) = sealed[seat]
            require(do.commit(first, move, salt) == commitment)
            return judge(seat, move, self._open(seat, context, opening, held[seat]))

        sealed = yield "commit", self.seats, lambda _, at, body: (at, decode(body, digest))
        return (yield "reveal", self.seats, check)

    def result(self, scores):
        def check(seat, context, body):
            require(decode(body, list_of(optional(integer))) == [scores])

        yield "result", self.seats, check

    def _shares(self, due):
        def check(seat, context, body):
            return self._proved(seat, context, due[seat], *decode(body, binary, binary))

        if speakers := [seat for seat in self.seats if due[seat]]:
            for shares in (yield "shares", speakers, check).values():
                for slot, share in shares.items():
                    a, b = self.cards[slot]
                    self.cards[slot] = a, do.minus(b, share)

    def _proved(self, seat, context, slots, shares, proof):
        firsts = tuple(self.cards[slot][0] for slot in slots)
        proved = do.check_shares(context, self.keys[seat], firsts, shares, proof)
        return dict(zip(slots, proved, strict=True))

    def _open(self, seat, context, opening, held):
        if opening is None:
            return {}
        slots = opening[0]
        require(slots and len(set(slots)) == len(slots) and set(slots) <= set(held))
        shares = self._proved(seat, context, *opening)
        return {slot: face(do.minus(self.cards[slot][1], shares[slot])) for slot in slots}

    def clockwise(self, first):
        return [s for s in self.seats if s >= first] + [s for s in self.seats if s < first]


def face(point):
    return next(face for face in range(1, 57) if do.P("card", face) == point)
