"""Finds an equilibrium of one round's secret picks.

Any fixed way of picking loses heavily to a rival who knows it. So each seat is given many hands
that it might hold, and all adjust their picks until none gains by knowing the others' habits.
A pick is worth the balls that it wins less those that it concedes, plus the hand that it leaves.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from p2pcats.bots.builtin.happy.features import MOST_BALLS, NO_MOVE, HappyTurn
from p2pcats.bots.builtin.happy.model import (
    BASKET,
    CAT,
    FIRST_TILE,
    PICK,
    START,
    Games,
    Luck,
    any_card,
    balls_shown,
    bit,
    count,
)
from p2pcats.bots.builtin.network import POINTS, Array, Network, softmax
from p2pcats.games.happy.box import HAND

#: In points. Picks that are nearly as good as the best get a share too.
TEMPERATURE = 0.08
#: The first seat's first columns are its real hand, each with other cards for its cat to draw.
REAL_HANDS = 8
#: It starts hot and cools, which finds the equilibrium in few steps.
_COOLING = np.geomspace(0.5, TEMPERATURE, 50).tolist()
#: How far a step moves an opinion, for each degree. Longer steps would circle the equilibrium.
_STEP = 0.4
#: With four cards drawn, how often each is the better of two, from the worst up.
_BETTER_OF_TWO = np.array([0, 1, 2, 3], np.float32) / 6

# A *claim* has a row for each pick of mine: the chances that higher cards show 0 to 5 balls.
_BALLS = np.arange(MOST_BALLS + 1)
_ADDED = np.eye(len(_BALLS))[(_BALLS[:, None] + _BALLS).clip(max=MOST_BALLS).ravel()]
_HIGHER = np.triu(np.ones((FIRST_TILE, FIRST_TILE)), 1)


class Bidder:
    """One seat's picks with each hand that it might hold: a row for a pick, a column for a hand."""

    def __init__(self, games: Games, seat: int, network: Network, luck: Luck) -> None:
        self.picks = HappyTurn(games, PICK, seat).every_move()
        self._cards = self.picks.clip(min=CAT)
        self._places = games.colours[seat] * FIRST_TILE + self._cards
        self._kept = _hands_left(games, seat, self._cards, network, luck)
        self._basket = games.die[0] == BASKET
        self._due = balls_shown(games.rules)[:FIRST_TILE].clip(max=MOST_BALLS)
        self._shows = np.eye(len(_BALLS))[self._due]
        self._gains, self._losses = _payoffs(games, seat, self._due)
        #: What each pick is worth, in points, against the others' recent habits.
        self.opinion = np.where(self.picks == NO_MOVE, -np.inf, 0).astype(np.float32)
        # A rival that has never kept a card back is taken to play its highest, as `greedy` does.
        self._fixed = seat > 0 and games.spent[seat, 0] >= HAND and not games.saved[seat, 0]
        if self._fixed:
            self.opinion += self.picks
        self._publish(_COOLING[0])

    def _worth(self, rivals: list["Bidder"]) -> Array:
        """Of each pick, in points, against the rivals' present habits."""
        claim = reduce(_together, [rival.claim for rival in rivals])
        gains = (self._gains * claim).sum(axis=-1)
        if self._basket:  # the rivals win what the highest card shows, unless that is mine
            highest = np.diff(np.prod([rival.claim[:, 0] for rival in rivals], axis=0), prepend=0)
            gains -= _HIGHER @ (highest * self._losses[0])
        else:  # all of us win what all our cards show, up to what is on the table
            gains -= claim[CAT] @ self._losses
        worth: Array = self._kept + gains.take(self._places)
        return worth

    def answer(self, rivals: list["Bidder"], temperature: float) -> None:
        """Move a step towards the best answer to the rivals' habits."""
        if self._fixed:
            return
        self.opinion *= 1 - _STEP * temperature
        self.opinion += _STEP * temperature * self._worth(rivals)
        self._publish(temperature)

    def _publish(self, temperature: float) -> None:
        self.shares = softmax(self.opinion, temperature)
        habits = np.bincount(self._cards.ravel(), self.shares.ravel(), FIRST_TILE)
        self.claim = _HIGHER @ (habits[:, None] * self._shows) / self.picks.shape[1]
        self.claim[:, 0] = 1 - self.claim.sum(axis=1)


def equilibrium(games: Games, network: Network, luck: Luck) -> list[Bidder]:
    """Every seat's picks, from games that all hold the first seat's real hand."""
    # The rivals do not know that hand, so in all but a few games it is guessed as they would.
    mine = games.guessed_by(1, count(games.hands), luck)
    for name in ("hands", "colours", "pile"):
        getattr(mine, name)[..., :REAL_HANDS] = getattr(games, name)[..., :REAL_HANDS]
    bidders = [
        Bidder(games if seat else mine, seat, network, luck) for seat in range(games.players)
    ]
    for temperature in _COOLING:
        for bidder in bidders:
            bidder.answer([rival for rival in bidders if rival is not bidder], temperature)
    return bidders


def _together(claim: Array, other: Array) -> Array:
    both: Array = (claim[:, :, None] * other[:, None]).reshape(len(claim), -1) @ _ADDED
    return both


def _hands_left(games: Games, seat: int, picks: Array, network: Network, luck: Luck) -> Array:
    """What the hand that each pick leaves is worth at the start of the next round."""
    hand, pile = games.hands[seat], np.where(games.pile, games.pile, games.discards)
    drawn = np.array([any_card(pile, luck()) for _ in _BETTER_OF_TWO])
    hands = np.concatenate([hand & ~bit(picks[1:]), hand | drawn])
    # About a ball of the table will go back in the bag.
    bag = games.bag + games.table / np.maximum(games.table.sum(axis=0), 1)
    turn = HappyTurn(replace(games, bag=bag, table=0 * games.table), START, seat)
    values = turn.hand_values(network, hands)[..., POINTS]
    cat = _BETTER_OF_TWO @ np.sort(values[len(picks) - 1 :], axis=0)
    return np.concatenate([cat[None], values[: len(picks) - 1]])


def _payoffs(games: Games, seat: int, due: Array) -> tuple[Array, Array]:
    """Two tables of points. A pick gains the first less the second on the average rival.

    One is for the balls that I win: by my colour, my pick, and the balls that higher cards show.
    The other is for those that anyone wins: by the balls that rivals' cards show, and my pick.
    """
    table, bag, rivals = games.table[:, 0], games.bag[:, 0], games.players - 1
    # By my colour and its own, a ball's worth. One that I leave may yet go to me or to a rival.
    chances = games.colour_chances(seat).mean(axis=-1)
    coveted = (chances.sum(axis=0) - chances[seat]) / rivals
    later = min(bag.sum() / MOST_BALLS, 1) / games.players
    worth = 1 + (1 - later) * np.eye(len(table)) + later * coveted
    basket = games.die[0] == BASKET
    heap = bag if basket else table
    size, mean = heap.sum(), worth @ heap / heap.sum()
    conceded = mean.mean() / rivals
    if basket:
        won = due.clip(max=size)
        return mean[:, None, None] * won[:, None] * (_BALLS == 0), conceded * won[None]
    left = (size - _BALLS).clip(min=0)
    won = np.minimum(due[:, None], left)
    # Whoever has a choice takes the best balls first.
    best = np.sort(worth.repeat(table, axis=1), axis=1)[:, ::-1] - mean[:, None]
    extra = np.insert(best.cumsum(axis=1), 0, 0, axis=1)[:, won]
    choice = (left - won) / np.maximum(size - won, 1)
    gains = (mean[:, None, None] + conceded) * won + extra * choice
    return gains, conceded * (_BALLS[:, None] + due).clip(max=size)
