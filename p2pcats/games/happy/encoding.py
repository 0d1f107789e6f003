"""Happy Cats as numbers. Users' trained models rely on every position."""

from collections.abc import Sequence

from p2pcats.games.encoding import marks
from p2pcats.games.happy.box import COLOURS, DIE, NUMBERS, TILES
from p2pcats.games.happy.moves import Cat, Play
from p2pcats.games.happy.view import HappyView


def encode(view: HappyView, seats: Sequence[int | None]) -> list[float]:
    numbers = [view.pile / len(NUMBERS), *marks([view.die], DIE)]
    numbers += marks([view.colour], COLOURS)
    numbers += [count / 12 for count in view.bag.values()]
    numbers += [view.table.count(colour) / 5 for colour in COLOURS]
    numbers += [view.tiles.count(kind) / 4 for kind in TILES]
    for cards in (view.hand, view.drawn, view.discards, view.unseen):
        numbers += marks(cards, NUMBERS)
    balls, sizes = view.balls, view.hand_sizes
    for seat in seats:
        if seat is None:
            numbers += [0] * (6 + len(COLOURS))
        else:
            pick = view.picks[seat] if view.picks else None
            numbers += [seat in view.seats, seat == view.roller, seat == view.mouse]
            numbers += [sizes[seat] / 10, isinstance(pick, Cat)]
            numbers += [pick.number / len(NUMBERS) if isinstance(pick, Play) else 0]
            numbers += [count / 12 for count in balls[seat].values()]
    return numbers
