"""What the lobby and the waiting room both offer to choose from, by label."""

from p2pcats.bots.builtin.opponents import OPPONENTS, Opponent
from p2pcats.games import GAMES, Game


def games() -> dict[str, Game]:
    return {
        f"{game.title:16} {game.players[0]} to {game.players[-1]} players": game
        for game in GAMES.values()
    }


def opponents() -> dict[str, Opponent]:
    """From the gentlest to the strongest."""
    return {f"{cat.level} {cat.face} {cat.name:10} {cat.description}": cat for cat in OPPONENTS}
