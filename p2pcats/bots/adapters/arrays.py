"""Views as vectors and moves as action ids, the same for every adapter and for a seated model."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from p2pcats.games import GAMES, Move, View, happy, trophy
from p2pcats.games.happy.box import DIE, NUMBERS, TILES

__all__ = ["ACTIONS", "MOVES", "action_mask", "observe"]

#: By game, the move that each action id stands for.
MOVES: dict[str, tuple[Move, ...]] = {name: game.moves for name, game in GAMES.items()}
#: By game, each move's action id.
ACTIONS = {name: {move: id_ for id_, move in enumerate(moves)} for name, moves in MOVES.items()}


def action_mask(view: View[Any]) -> NDArray[np.int8]:
    """By action id, 1 for a legal move and 0 for any other."""
    actions = ACTIONS[view.game]
    mask = np.zeros(len(actions), np.int8)
    mask[[actions[move] for move in view.legal_moves]] = 1
    return mask


def observe(view: View[Any]) -> NDArray[np.float32]:
    """The table as numbers from 0 to 1, of one length per game. Seats count from the viewer's."""
    me = view.seat or 0
    seats: list[int | None] = [(me + step) % view.players for step in range(view.players)]
    seats += [None] * (GAMES[view.game].players[-1] - view.players)
    if isinstance(view, trophy.TrophyView):
        numbers = _trophy(view, seats)
    else:
        assert isinstance(view, happy.HappyView)
        numbers = _happy(view, seats)
    return np.array(numbers, np.float32).clip(0, 1)


def _trophy(view: trophy.TrophyView, seats: Sequence[int | None]) -> list[float]:
    known, scores, rules = view.known, view.scores, view.rules
    rounds = rules.rounds or view.players
    numbers = [view.round / rounds, view.knocks / 2, view.turns_left / rules.turn_limit]
    for cards in (view.hand, view.pool, view.unseen):
        numbers += _marks(cards, trophy.DECK)
    for seat in seats:
        if seat is None:
            numbers += [0] * (3 + len(trophy.DECK))
        else:
            most = sum(range(9)) * rounds
            numbers += [seat in view.seats, seat == view.starter, (scores[seat] or 0) / most]
            numbers += _marks(known[seat], trophy.DECK)
    return numbers


def _happy(view: happy.HappyView, seats: Sequence[int | None]) -> list[float]:
    numbers = [view.pile / len(NUMBERS), *_marks([view.die], DIE)]
    numbers += _marks([view.colour], happy.COLOURS)
    numbers += [count / 12 for count in view.bag.values()]
    numbers += [view.table.count(colour) / 5 for colour in happy.COLOURS]
    numbers += [view.tiles.count(kind) / 4 for kind in TILES]
    for cards in (view.hand, view.drawn, view.discards, view.unseen):
        numbers += _marks(cards, NUMBERS)
    balls, sizes = view.balls, view.hand_sizes
    for seat in seats:
        if seat is None:
            numbers += [0] * (6 + len(happy.COLOURS))
        else:
            pick = view.picks[seat] if view.picks else None
            numbers += [seat in view.seats, seat == view.roller, seat == view.mouse]
            numbers += [sizes[seat] / 10, isinstance(pick, happy.Cat)]
            numbers += [pick.number / len(NUMBERS) if isinstance(pick, happy.Play) else 0]
            numbers += [count / 12 for count in balls[seat].values()]
    return numbers


def _marks(present: Iterable[object], everything: Iterable[object]) -> list[float]:
    found = set(present)
    return [each in found for each in everything]
