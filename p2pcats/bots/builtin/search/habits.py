"""What a player's past choices in Happy Cats give away."""

from collections.abc import Sequence
from functools import cache

from p2pcats.games.happy import COLOURS, Drew, HappyView, LaidOut, Play, Revealed, Took
from p2pcats.games.happy.box import HAND
from p2pcats.games.happy.moves import takes

#: How often a player is assumed to take balls without regard to their colour.
_WHIM = 0.15


class Habits:
    """Each seat's likely colour, and how ready it is to part with a card."""

    def __init__(self, view: HappyView) -> None:
        # There are two cards of each colour, and I hold one of mine.
        prior = [1.0 if colour == view.colour else 2.0 for colour in COLOURS]
        self._odds = odds = [prior] * view.players
        #: By seat, the cards it played, and the times it picked the cat while it held one.
        self.spent = [0] * view.players
        self.saved = [0] * view.players
        held = [HAND] * view.players
        table: tuple[str, ...] = ()
        for event in view.history:
            if type(event) is LaidOut:
                table = event.balls
            elif type(event) is Took and not event.blind:
                table, evidence = _evidence(table, event.balls)
                if evidence:
                    odds[event.seat] = [
                        a * b for a, b in zip(odds[event.seat], evidence, strict=True)
                    ]
            elif type(event) is Drew:
                held[event.seat] += event.count > 0
            elif type(event) is Revealed:
                for seat, pick in enumerate(event.picks):
                    if type(pick) is Play:
                        held[seat] -= 1
                        self.spent[seat] += 1
                    elif held[seat]:
                        self.saved[seat] += 1

    def colour(self, seat: int) -> dict[str, float]:
        """The chance of each colour."""
        total = sum(self._odds[seat])
        return {c: odds / total for c, odds in zip(COLOURS, self._odds[seat], strict=True)}

    def spendthrift(self, seat: int) -> bool:
        """Whether a seat has shown that it plays a card whenever it has one."""
        return self.spent[seat] >= HAND and not self.saved[seat]


@cache
def _evidence(
    table: tuple[str, ...], taken: tuple[str, ...]
) -> tuple[tuple[str, ...], Sequence[float]]:
    """The balls left, and if there was a choice, how likely it was for a player of each colour."""
    left = list(table)
    for ball in taken:
        left.remove(ball)
    choices = [take.balls for take in takes(table, len(taken))]
    likelihoods = []
    for colour in COLOURS:
        most = min(table.count(colour), len(taken))
        keen = [balls for balls in choices if balls.count(colour) == most]
        likelihoods.append(_WHIM + (1 - _WHIM) * (taken in keen) * len(choices) / len(keen))
    return tuple(left), likelihoods if choices[1:] else ()
