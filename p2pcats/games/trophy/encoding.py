"""Cat Ass Trophy as numbers. Users' trained models rely on every position."""

from collections.abc import Sequence

from p2pcats.games.encoding import marks
from p2pcats.games.trophy.cards import DECK
from p2pcats.games.trophy.view import TrophyView


def encode(view: TrophyView, seats: Sequence[int | None]) -> list[float]:
    known, scores, rules = view.known, view.scores, view.rules
    rounds = rules.rounds or view.players
    numbers = [view.round / rounds, view.knocks / 2, view.turns_left / rules.turn_limit]
    for cards in (view.hand, view.pool, view.unseen):
        numbers += marks(cards, DECK)
    for seat in seats:
        if seat is None:
            numbers += [0] * (3 + len(DECK))
        else:
            most = sum(range(9)) * rounds
            numbers += [seat in view.seats, seat == view.starter, (scores[seat] or 0) / most]
            numbers += marks(known[seat], DECK)
    return numbers
