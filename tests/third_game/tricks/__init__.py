"""Tricks, a toy game: everyone lays one of three cards in turn, and the highest takes the trick."""

from dataclasses import dataclass, replace

from p2pcats.games.game import Game
from p2pcats.games.history import History
from p2pcats.games.needs import Draw, Shuffle, Turn
from p2pcats.games.phrases import allowed
from p2pcats.games.rules import Rules, section
from p2pcats.games.state import Event, IllegalMove, Move, State
from p2pcats.games.view import View

DECK = tuple(range(1, 13))
HAND = 3


class Lay(Move, frozen=True):
    card: int

    def __str__(self):
        return f"lay {self.card}"


class Dealt(Event, frozen=True):
    pass


class Laid(Event, frozen=True):
    seat: int
    card: int


@dataclass(frozen=True)
class NoRules(Rules):
    @classmethod
    def read(cls, written):
        section(written, "tricks", ())
        return cls()

    def spelled(self, players):
        return {}

    def changes(self, players):
        return []

    def check(self, players):
        pass


@dataclass(slots=True)
class TricksState(State):
    hands: list
    taken: list
    laid: tuple = ()

    @classmethod
    def start(cls, players, rules, starter):
        state = cls(players, tuple(range(players)), History(), None, None, [], [0] * players)
        state._carry_on(())
        return state

    def _carry_on(self, leavers):
        self.hands, self.laid = [[] for _ in range(self.players)], ()
        self.need, self.then = Shuffle("cards", DECK), TricksState._shuffled

    def _shuffled(self, _):
        self.need, self.then = Draw("cards", self.seats * HAND), TricksState._dealt

    def _dealt(self, cards):
        for seat, card in zip(self.need.to, cards, strict=True):
            self.hands[seat].append(card)
        self.history.append(Dealt())
        self.need, self.then = Turn(self.seats[0]), TricksState._laid

    def _laid(self, move):
        seat, count = self.need.seat, len(self.seats)
        self.hands[seat].remove(move.card)
        self.history.append(Laid(seat, move.card))
        self.laid += (move.card,)
        if len(self.laid) % count == 0:
            trick = self.laid[-count:]
            self.taken[self.seats[trick.index(max(trick))]] += 1
        done = len(self.laid) == count * HAND
        self.need = None if done else Turn(self.seats[len(self.laid) % count])

    def copy(self):
        hands = [hand[:] for hand in self.hands]
        return replace(self, history=self.history.copy(), hands=hands, taken=self.taken[:])

    def scores(self):
        return tuple(n if seat in self.seats else None for seat, n in enumerate(self.taken))

    def legal_moves(self, seat):
        return [Lay(card) for card in sorted(self.hands[seat])]

    def objection(self, seat, move):
        return None if move.card in self.hands[seat] else f"{move.card} is not in the hand"

    def exposes(self, seat, move):
        return [move.card]

    def face_down(self, seat):
        return [card for card in self.hands[seat] if card < 0]

    def reveal(self, seat, slot, face):
        self.hands[seat][self.hands[seat].index(slot)] = face

    def masked(self, viewer):
        state = self.copy()
        state.hands = [h if seat == viewer else [-1] * len(h) for seat, h in enumerate(state.hands)]
        return state

    def guess(self, rng):
        unseen = sorted(set(DECK).difference(self.laid, *self.hands))
        rng.shuffle(unseen)
        self.hands = [[unseen.pop() if card < 0 else card for card in hand] for hand in self.hands]
        return {"cards": unseen}

    _best = staticmethod(max)


class TricksView(View):
    game = "tricks"

    @property
    def hand(self):
        return () if self.seat is None else tuple(sorted(self._state.hands[self.seat]))


def read_move(text, view):
    if text.strip() != "lowest" or not view.hand:
        raise IllegalMove("type 'lowest'")
    return allowed(Lay(view.hand[0]), view)


def narrate(event, names):
    return [f"{names[event.seat]} lays {event.card}."] if isinstance(event, Laid) else []


GAME = Game(
    name="tricks",
    title="Tricks",
    players=range(2, 4),
    moves=tuple(map(Lay, DECK)),
    rules=NoRules,
    view=TricksView,
    start=TricksState.start,
    read_move=read_move,
    phrases=lambda view: list(map(str, view.legal_moves)),
    narrate=narrate,
    describe=lambda view, names: [f"You hold {' '.join(map(str, view.hand)) or 'nothing'}."],
    rulebook=lambda rules: [__doc__],
    card_name=str,
    pitch="take tricks",
    goal="Take the most tricks.",
    lesson=lambda view, events: "The highest card takes the trick.",
)
