"""Reads the outcome of each need of Cat Ass Trophy from a saved history."""

from collections.abc import Iterable

from p2pcats.games.needs import Draw, Random, Show, Turn
from p2pcats.games.replay import ReplayDealer, ReplayRules, Saved
from p2pcats.games.trophy.cards import DECK, Card
from p2pcats.games.trophy.moves import Declare, Swap
from p2pcats.games.trophy.state import TrophyState

_BY_TEXT = {str(card): card for card in DECK}


def _outcome(dealer: ReplayDealer[TrophyState], event: Saved, following: Saved) -> object:
    state = dealer.state
    match state.need:
        case Random():
            return [state.seats.index(event["starter"])]
        case Draw() as need:
            return dealer.draw(need, _cards(event["pool"]))
        case Turn(seat):
            move = dealer.read_move(event["move"])
            if isinstance(move, Swap):
                dealer.reveal(seat, [move.give])
            if isinstance(move, Declare) or (isinstance(move, Swap) and move.declare):
                if following.get("event") != "scored":
                    # A drop abandoned the round, so the hand was never told and does not matter.
                    dealer.reveal(seat, state.unseen()[: len(state.face_down(seat))])
                    return move
                hand = _cards(following["hands"][seat])
                dealer.reveal(seat, hand)
            return dealer.checked(seat, move)
        case Show():
            for seat in state.seats:
                dealer.reveal(seat, _cards(event["hands"][seat]))
            return None
    raise ValueError("the game is over")


def _reveal_own(dealer: ReplayDealer[TrophyState], seat: int, view: Saved) -> None:
    dealer.reveal(seat, _cards(view["hand"]))


def _cards(texts: Iterable[str]) -> list[Card]:
    return [_BY_TEXT[text] for text in texts]


REPLAY = ReplayRules(_outcome, _reveal_own)
