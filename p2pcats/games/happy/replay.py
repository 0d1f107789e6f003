"""Reads the outcome of each need of Happy Cats from a saved history."""

from p2pcats.games.happy.box import COLOUR_CARDS, DIE
from p2pcats.games.happy.moves import Discard, Play, Take, Tile
from p2pcats.games.happy.state import HappyState
from p2pcats.games.needs import Random, Show, Together, Turn
from p2pcats.games.replay import ReplayDealer, ReplayRules, Saved, positions


def _outcome(dealer: ReplayDealer[HappyState], event: Saved, _: Saved) -> object:
    state = dealer.state
    match state.need, event["event"]:
        case Random("first player"), "dealt":
            return [state.seats.index(event["roller"])]
        case Random("die"), "rolled":
            return [DIE.index(event["face"])]
        case Random("tiles", bounds), "tilesturned" if len(event["tiles"]) == len(bounds):
            return positions(state.rules.tiles, event["tiles"])
        case Random("bag", bounds), "laidout" | "took" if len(event["balls"]) == len(bounds):
            return positions(state.bag, event["balls"])
        case Together(seats), "revealed":
            picks = {seat: dealer.read_move(event["picks"][seat]) for seat in seats}
            for seat, pick in picks.items():
                dealer.reveal(seat, [pick.number] if isinstance(pick, Play) else [])
            return {seat: dealer.checked(seat, pick) for seat, pick in picks.items()}
        case Turn(seat), "discarded":
            dealer.reveal(seat, [event["number"]], among=state.drawn)
            return dealer.checked(seat, Discard(event["number"]))
        case Turn(seat), "took":
            return dealer.checked(seat, Take(tuple(event["balls"])))
        case Turn(seat), "tooktile":
            return dealer.checked(seat, Tile(event["kind"]))
        case Show(), "ended":
            for seat in state.seats:
                _reveal_colour(dealer, seat, event["colours"][seat])
            return None
    raise ValueError("the rules have something else happen here")


def _reveal_own(dealer: ReplayDealer[HappyState], seat: int, view: Saved) -> None:
    if dealer.state.colours[seat] < 0:
        _reveal_colour(dealer, seat, view["colour"])
    dealer.reveal(seat, view["drawn"], among=dealer.state.drawn)
    dealer.reveal(seat, view["hand"])


def _reveal_colour(dealer: ReplayDealer[HappyState], seat: int, colour: str) -> None:
    faces = [face for face, its in COLOUR_CARDS.items() if its == colour and dealer.is_hidden(face)]
    dealer.reveal(seat, [faces[0]])


REPLAY = ReplayRules(_outcome, _reveal_own)
