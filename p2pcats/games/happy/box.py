"""What is in the Happy Cats box."""

from typing import Final

# Alphabetical, so that sorting balls puts them in this order.
COLOURS: Final = ("blue", "green", "red", "yellow")
BAG: Final = tuple(colour for colour in COLOURS for _ in range(12))
NUMBERS: Final = tuple(range(1, 41))
#: The colour cards' faces follow the number cards'.
COLOUR_CARDS: Final = {41 + place: COLOURS[place // 2] for place in range(8)}
TILES: Final = ("ball", "card", "key")
DIE: Final = ("2", "3", "4", "5", "basket", "?")
HAND: Final = 5
MOUSE_POINTS: Final = 3


def card_name(face: int) -> str:
    return COLOUR_CARDS.get(face, str(face))
