"""What to tell someone who has never played Happy Cats. Bidding comes first, whatever the die."""

from collections.abc import Sequence

from p2pcats.games.happy.box import MOUSE_POINTS
from p2pcats.games.happy.moves import Revealed, Rolled, Take
from p2pcats.games.happy.view import HappyView
from p2pcats.games.state import Event

_BIDDING = "You bid for balls with your cards: everyone picks one, and the highest goes first."


def lesson(view: HappyView, events: Sequence[Event]) -> str:
    if view.over:
        return "The secret colours are turned over, and those balls count double. Most points wins!"
    if not view.colour:
        return f"Welcome! {_BIDDING} But first, everyone shuffles in turn."
    if view.drawn:
        return "Keep one card. A high number goes first, but look how many balls each one shows."
    if any(isinstance(move, Take) for move in view.legal_moves):
        return f"You choose which. Each {view.colour} ball is worth 2 to you, and any other 1."
    if view.picks or any(isinstance(event, Revealed) for event in events):
        return "The cards are up! Cats fetch new cards first. Then the highest number takes balls."
    bids = _ordinary_bids(view.events)
    if view.die == "?":
        key = f"The key catches the mouse, worth {MOUSE_POINTS} points"
        if not bids:
            return f"{_BIDDING} But a question mark means no bids: take one tile. {key}."
        return f"A question mark! No bids: everyone takes one tile. {key} until it is taken away."
    if view.die == "basket":
        blind = "takes as many balls as it has dots, blind from the bag."
        if not bids:
            return f"{_BIDDING} This is the basket, so only that card wins. It {blind}"
        return f"The basket! Only the highest card wins. It {blind} Hope for {view.colour}!"
    return [
        f"{_BIDDING} A card takes as many balls as it has dots. Your secret colour, "
        f"{view.colour}, counts double.",
        "A card that you play is gone. Short of cards? Play the cat: it wins no balls, but it "
        "brings a new card and always comes back.",
        "Spend high cards when the balls are worth it. The game ends with the last ball, and most "
        "points wins.",
    ][bids]


def _ordinary_bids(history: Sequence[Event]) -> int:
    """How many times, up to two, cards have been turned over for balls that were laid out."""
    bids, face = 0, ""
    for event in history:
        if isinstance(event, Rolled):
            face = event.face
        bids += isinstance(event, Revealed) and face != "basket"
        if bids == 2:
            break
    return bids
