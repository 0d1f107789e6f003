"""What the search needs to know about a game: how good things look from one seat."""

from abc import ABC, abstractmethod
from math import exp
from typing import Any, Generic, NamedTuple, TypeVar

from p2pcats.bots.builtin.search.network import Features, Network, fitted
from p2pcats.games import Move, View

ViewT = TypeVar("ViewT", bound=View[Any], covariant=True)


class Option(NamedTuple):
    move: Move
    #: The points I expect to gain on the average rival, from now until the next scoring.
    gain: float
    #: What the network was told. The first is always 1, which gives each unit a bias.
    features: Features
    #: I have no other move before that scoring.
    final: bool = False


class Judge(ABC, Generic[ViewT]):
    """One seat's opinion of its view."""

    def __init__(self, view: ViewT, network: Network | None = None) -> None:
        assert view.seat is not None, "a spectator has no moves to judge"
        self.view = view
        self.seat = view.seat
        self.rivals = [seat for seat in view.seats if seat != view.seat]
        self.network = network or fitted(f"{view.game}-{'many' if self.rivals[1:] else 'two'}")

    @abstractmethod
    def obvious(self) -> Move | None:
        """The move to make, if it takes no thought."""

    @abstractmethod
    def options(self, thorough: bool = False) -> list[Option]:
        """The promising moves, or all of them if `thorough`, best first."""

    @abstractmethod
    def points(self, seat: int) -> float:
        """A seat's score so far, as well as I can tell, signed so that more is better."""

    @abstractmethod
    def doubt(self, option: Option | None) -> float:
        """Roughly the standard deviation of my final lead, after `option` or at a scoring."""

    @property
    @abstractmethod
    def scorings(self) -> int:
        """How many times hands have been scored."""

    @property
    def midway(self) -> bool:
        """Whether this move only completes my last one, which makes it a poor place to stop."""
        return False

    def best(self) -> Move:
        return self.obvious() or self.options()[0].move

    def expected(self) -> Move:
        """The move that the others should expect of this seat."""
        return self.best()

    def lead(self) -> float:
        """My points less the average rival's."""
        return self.points(self.seat) - sum(map(self.points, self.rivals)) / len(self.rivals)

    def chance(self, option: Option | None) -> float:
        """My chance to win the game, after `option` or at a scoring."""
        mine = self.points(self.seat) + (option.gain if option else 0)
        steepness = 1.7 / self.doubt(option)  # the logistic curve nearest to a normal one
        odds = [exp(min((self.points(seat) - mine) * steepness, 50)) for seat in self.rivals]
        return 1 / (1 + sum(odds))
