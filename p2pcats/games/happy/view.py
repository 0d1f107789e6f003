"""Happy Cats as one seat sees it."""

from collections.abc import Sequence

from p2pcats.games.happy.box import COLOUR_CARDS, COLOURS
from p2pcats.games.happy.rules import HappyRules
from p2pcats.games.happy.state import HappyState
from p2pcats.games.state import Move
from p2pcats.games.view import View


class HappyView(View[HappyState]):
    game = "happy"
    _secrets = ("hand", "colour", "drawn")

    @property
    def rules(self) -> HappyRules:
        """`balls[card]` is how many balls a card shows, and `tiles` lists the tiles in the box."""
        return self._state.rules

    @property
    def hand(self) -> tuple[int, ...]:
        """My number cards, sorted. I always hold the cat too."""
        return () if self.seat is None else tuple(self._state.hands[self.seat])

    @property
    def colour(self) -> str | None:
        """My secret colour."""
        return None if self.seat is None else COLOUR_CARDS.get(self._state.colours[self.seat])

    @property
    def drawn(self) -> tuple[int, ...]:
        """The cards my cat drew, while I choose between them."""
        return tuple(sorted(self._state.drawn_by(self.seat)))

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """By seat, how many number cards it holds."""
        return tuple(len(hand) for hand in self._state.hands)

    @property
    def balls(self) -> tuple[dict[str, int], ...]:
        """By seat, the balls it has won, counted by colour."""
        return tuple(_by_colour(balls) for balls in self._state.balls)

    @property
    def bag(self) -> dict[str, int]:
        """The balls in the bag, counted by colour."""
        return _by_colour(self._state.bag)

    @property
    def table(self) -> tuple[str, ...]:
        """The balls laid out."""
        return self._state.table

    @property
    def tiles(self) -> tuple[str, ...]:
        """The tiles turned up and not yet taken."""
        return self._state.tiles

    @property
    def die(self) -> str | None:
        """This round's roll: "2", "3", "4", "5", "basket" or "?". None between rounds."""
        return self._state.die

    @property
    def roller(self) -> int | None:
        """Who has the die; None until lots are drawn."""
        return self._state.order[0] if self._state.order else None

    @property
    def picks(self) -> tuple[Move | None, ...]:
        """By seat, this round's picks once they are turned over. Empty before that."""
        return self._state.picks

    @property
    def mouse(self) -> int | None:
        """The seat that has the mouse."""
        return self._state.mouse

    @property
    def pile(self) -> int:
        """How many cards are left to draw."""
        return self._state.pile

    @property
    def discards(self) -> tuple[int, ...]:
        return self._state.discards

    @property
    def unseen(self) -> tuple[int, ...]:
        """The number cards in other hands or in the draw pile."""
        return tuple(self._state.unseen())

    @property
    def points(self) -> int:
        """My score so far, counting my colour double."""
        return 0 if self.seat is None else self._state.points(self.seat, self.colour)


def _by_colour(balls: Sequence[str]) -> dict[str, int]:
    return {colour: balls.count(colour) for colour in COLOURS}
