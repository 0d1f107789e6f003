"""Games whose every card, roll and ball is chosen by the test."""

import random

from p2pcats.games import GAMES
from p2pcats.games.dealer import Match
from p2pcats.games.happy import Cat, Play
from p2pcats.games.happy.box import COLOUR_CARDS, DIE
from p2pcats.games.needs import Draw, Show, Shuffle
from p2pcats.games.trophy import DECK

TROPHY, HAPPY = GAMES["trophy"], GAMES["happy"]
_CARDS = {str(card): card for card in DECK}


def cards(text):
    return [_CARDS[word] for word in text.split()]


def trophy(hands, pool, **rules):
    """A match whose first round has these hands and this pool. Seat 0 starts."""
    state = TROPHY.start(len(hands), TROPHY.rules.read(rules), 0)
    state.tell(None)
    dealt = cards(" ".join([*hands, pool]))
    assert len(set(dealt)) == len(dealt) == len(state.need.to)
    state.tell(dealt)
    return Match(state, TROPHY.view, random.Random(0))


def typed(match, *lines):
    for line in lines:
        match.play(TROPHY.read_move(line, match.view(match.turn)))


class Happy:
    """Seat 0 rolls first. Whatever the hands leave is drawn lowest first, as is every reshuffle."""

    def __init__(self, *hands, colours=("red", "blue", "green", "yellow"), **rules):
        self.state = HAPPY.start(len(hands), HAPPY.rules.read(rules), 0)
        faces = {colour: face for face, colour in COLOUR_CARDS.items()}
        dealt = [card for hand in hands for card in hand]
        self._stacked = [[faces[c] for c in colours], dealt + sorted({*range(1, 41)} - {*dealt})]
        self.piles = {}
        self._deal()

    def view(self, seat=None):
        return HAPPY.view(self.state, seat)

    @property
    def mover(self):
        return self.state.need.seat

    def roll(self, face, *drawn):
        assert self.state.need.purpose == "die"
        self._tell([DIE.index(str(face))])
        if drawn:
            self.blind(*drawn)

    def blind(self, *drawn):
        """Answer a draw from the bag or of the tiles."""
        need = self.state.need
        heap = list(self.state.bag if need.purpose == "bag" else self.state.rules.tiles)
        assert need.bounds == tuple(range(len(heap), len(heap) - len(drawn), -1))
        numbers = []
        for thing in drawn:
            numbers.append(heap.index(thing))
            heap.remove(thing)
        self._tell(numbers)

    def pick(self, *picks):
        moves = [Cat() if pick == "cat" else Play(pick) for pick in picks]
        by_seat = dict(zip(self.state.need.seats, moves, strict=True))
        assert not any(self.state.objection(seat, move) for seat, move in by_seat.items())
        self._tell(by_seat)

    def type(self, *lines):
        for line in lines:
            self._tell(HAPPY.read_move(line, self.view(self.mover)))

    def leave_in_bag(self, *balls):
        self.state.bag = sorted(balls)

    def leave_in_pile(self, count, discards=()):
        del self.piles["number cards"][count:]
        self.state.pile, self.state.discards = count, tuple(discards)

    def drop(self, *seats):
        self.state.drop(seats)
        self._deal()

    def _tell(self, outcome):
        self.state.tell(outcome)
        self._deal()

    def _deal(self):
        while isinstance(need := self.state.need, Shuffle | Draw | Show):
            drawn = None
            if isinstance(need, Shuffle):
                self.piles[need.deck] = self._stacked.pop(0) if self._stacked else [*need.faces]
            elif isinstance(need, Draw):
                drawn = [self.piles[need.deck].pop(0) for _ in need.to]
            self.state.tell(drawn)
