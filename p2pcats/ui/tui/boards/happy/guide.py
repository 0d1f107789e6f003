"""What the cat tells someone who has never played Happy Cats."""

from p2pcats.games.happy import HappyView, Revealed, Take
from p2pcats.games.happy.box import MOUSE_POINTS


def lesson(view: HappyView) -> str:
    if not view.colour:
        return "Welcome! Everyone shuffles the cards in turn, so nobody can stack the deck."
    if view.over:
        return "The secret colours are turned over, and those balls count double. Most points wins!"
    if view.drawn:
        return "Keep one card. A high number goes first, but look how many balls each one shows."
    if any(isinstance(move, Take) for move in view.legal_moves):
        return f"You choose which. Each {view.colour} ball is worth 2 to you, and any other 1."
    if view.die == "?":
        return (
            "The question mark! No cards this time: everyone takes one tile. The key catches the "
            f"mouse, which is worth {MOUSE_POINTS} points until somebody takes it from you."
        )
    if view.picks:
        return "The cards are up! Cats fetch new cards first. Then the highest number takes balls."
    if view.die == "basket":
        return (
            "The basket! Everyone picks a card, but only the highest wins. It takes as many balls "
            f"as it has dots, blind from the bag. You hope for {view.colour}, your secret colour."
        )
    rounds = sum(isinstance(event, Revealed) for event in view.history)
    return [
        f"Collect balls! Your secret colour is {view.colour}: those count double. Everyone picks "
        "a card at once. The highest goes first, and takes as many balls as it has dots.",
        "A card that you play is gone. Short of cards? Play the cat: it wins no balls, but it "
        "brings a new card and always comes back.",
        "The game ends with the last ball, and most points wins. Not sure? Press h for a hint.",
    ][min(rounds, 2)]
