"""Makes a seat's shuffle while the referee is still checking the one before it.

What must stay true: nothing here is signed or sent. The seat only remembers the result, and signs
it when the referee, having accepted that very deck, asks for it.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

from p2pcats import fair
from p2pcats.table.messages import Message, Mix
from p2pcats.table.referee import Referee
from p2pcats.table.seat import Seat
from p2pcats.table.wire import Malformed


def next_shuffle(
    referee: Referee, message: Message, seats: Mapping[int, Seat]
) -> Callable[[], None] | None:
    """The work that one of `seats` will have to do if the referee accepts `message`, if any.

    The work does not touch the referee, so the two can run at once.
    """
    if referee.request.body is not Mix or not _is_awaited(referee, message):
        return None
    later = [seat for seat in referee.dealer.state.seats if seat > message.seat]
    if not later or later[0] not in seats:
        return None
    # Only its shuffler can make us do this, and a false shuffle ends the game.
    if not message.is_from(referee.terms.players[message.seat].key):
        return None
    seat, size = seats[later[0]], len(referee.request.cards[message.seat])
    context = referee.context(seat.number, ahead=1)
    try:
        key, deck = referee.dealer.deck_key(), fair.read_deck(message.body(Mix).deck, size)
    except (fair.BadProof, Malformed):
        return None

    def work() -> None:
        with suppress(fair.BadProof):  # the referee is finding the same fault
            seat.shuffle(context, key, deck)

    return work


def _is_awaited(referee: Referee, message: Message) -> bool:
    here = referee.terms.id, referee.dealer.epoch, len(referee.steps), referee.heads[-1], Mix.kind
    said = message.table, message.epoch, message.step, message.parent, message.kind
    return said == here and message.seat in referee.awaited()
