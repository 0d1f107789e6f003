"""A trophy table whose seats all agree to stack the deck, so that a test can choose the hands."""

from p2pcats.games.trophy import DECK, Knock
from p2pcats.games.trophy.cards import BY_FACE
from p2pcats.table import messages
from p2pcats.table.messages import Opening, PlayedMove
from p2pcats.table.seat import Seat
from tests.cheats.dishonest import CHEAT, paused, seat_of, shuffled, tell

FIRST_HAND = "y1 y2 b1 b2 p3 p4 o5 o6 t7"
LAST_HAND = "y3 y4 b3 b4 p5 p6 o7 t1 t2"
POOL = "p8 g2 g3 g4 g5"
# The cheat's hand: one swap from purrfect, or purrfect as dealt.
NEARLY = "r1 r4 r5 r7 r8 y8 g8 b8 t3"
PURRFECT = "r1 r4 r5 r7 r8 y8 g8 b8 o8"


def stacking(top):
    """A seat whose true shuffles, if all seats are like it, put these trophy cards on top."""
    places = {str(card): place for place, card in enumerate(DECK)}
    order = [places.pop(name) for name in top.split()] + list(places.values())

    class Stacker(Seat):
        def speak(self, referee):
            if referee.request.body is not messages.Mix:
                return super().speak(referee)
            mine = order if self.number == 0 else sorted(order)
            return self.sign(referee, shuffled(self, referee, order=mine))

    return Stacker


def stacked(hand):
    stacker = stacking(f"{FIRST_HAND} {hand} {LAST_HAND} {POOL}")
    return {"kinds": dict.fromkeys(range(3), stacker), "starter": CHEAT}


def at_my_turn(hand=NEARLY):
    """The cheat is to move first. The others only knock."""
    table = paused("trophy", PlayedMove, choose=lambda view: Knock(), **stacked(hand))
    table.absent = {CHEAT}
    return table


def opening(table, cards, holder=CHEAT):
    """The cheat's true shares of these cards of the holder's."""
    referee, dealer = table.referee, table.referee.dealer
    seat = seat_of(table, holder)
    dealt = [slot for slot, held in dealer.slots.items() if held.holder == holder]
    slots = {str(BY_FACE[seat.face(dealer, slot)]): slot for slot in dealt}
    chosen = tuple(slots[card] for card in cards.split())
    sealed = [dealer.slots[slot].card for slot in chosen]
    return Opening(chosen, *seat_of(table, CHEAT)._key.shares(referee.context(CHEAT), sealed))


def move(table, text, shown=None):
    tell(table, 0, seat_of(table, CHEAT).sign(table.referee, PlayedMove(text, shown)))
    return table.run()


def show_hand(table):
    tell(table, 0, seat_of(table, CHEAT).speak(table.referee))
    return table.run()
