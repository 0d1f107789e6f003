"""What the cat tells someone who has never played Cat Ass Trophy."""

from p2pcats.games.trophy import Moved, TrophyView
from p2pcats.games.trophy.words import working


def lesson(view: TrophyView, *, taking: bool, knocking: bool) -> str:
    if not view.hand and view.sheet:
        return "All the hands are shown, and each is added up. The lowest total wins!"
    if not view.hand:
        return "Welcome! Everyone shuffles the cards in turn, so nobody can stack the deck."
    if view.knocks >= 2:
        return "That was the second knock. Everyone else gets one last turn, and then we score."
    if taking:
        return (
            "Now pick a card from the pool. A number that you already hold costs nothing extra! "
            "Look right to see what your hand would cost, then press Enter."
        )
    if knocking or view.knocks:
        return (
            "A knock means: no swap for me. The first one changes nothing. After the second, "
            "whoever makes it, the others get one last turn."
        )
    turns = sum(isinstance(event, Moved) and event.seat == view.seat for event in view.history)
    return [
        "You want a cheap hand. Each different number costs once, so yours costs "
        f"{working(view.hand)}. Use ← → to find a big number that you have only one of, and "
        "press Enter.",
        "Five cards of one colour are free, and so are five of one number! Press s to sort your "
        "hand and see what you are close to.",
        "Is no swap any good? Press k to knock. Not sure? Press h for a hint.",
    ][min(turns, 2)]
