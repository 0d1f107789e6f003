"""What to tell someone who has never played Cat Ass Trophy."""

from collections.abc import Sequence
from itertools import islice

from p2pcats.games.state import Event
from p2pcats.games.trophy.moves import Moved, Scored
from p2pcats.games.trophy.view import TrophyView
from p2pcats.games.trophy.words import working

KNOCKING = (
    "A knock means: no swap for me. The first one changes nothing. After the second, whoever "
    "makes it, the others get one last turn."
)


def lesson(view: TrophyView, events: Sequence[Event]) -> str:
    if any(isinstance(event, Scored) for event in events) or (view.sheet and not view.hand):
        return "All the hands are shown, and each is added up. The lowest total wins!"
    if not view.hand:
        return "Welcome! Everyone shuffles the cards in turn, so no one player can stack them."
    if view.knocks >= 2:
        return "That was the second knock. Everyone else gets one last turn, and then we score."
    if view.knocks:
        return KNOCKING
    mine = (event for event in view.events if isinstance(event, Moved) and event.seat == view.seat)
    return [
        "You want a cheap hand. Each different number costs once, so yours costs "
        f"{working(view.hand)}. Give away a big number that you have only one of.",
        "Five cards of one colour are free, and so are five of one number! Look through your hand "
        "to see what you are close to.",
        "Is no swap any good? Then knock, which passes your turn. Two knocks end the round.",
    ][len(list(islice(mine, 2)))]
