"""A dealer that answers a state's needs from a saved view's history.

A saved view holds only public attributes, so that a state's fields can change between releases.
Its state is rebuilt by playing the history again, with a slot for each card that was never shown.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from p2pcats.games.needs import FACE_UP, Draw, Shuffle, shuffle_of, slot
from p2pcats.games.state import IllegalMove, Move, State

StateT = TypeVar("StateT", bound=State)
#: A view or an event, as JSON values.
Saved: TypeAlias = Mapping[str, Any]


class ReplayRules(Struct, frozen=True):
    """What one game adds. Each raises a lookup or value error for what does not fit."""

    #: (dealer, the next event, the one after it or {}) to the outcome of the state's need.
    #: Shuffles and face-down draws are not asked about.
    outcome: Callable[["ReplayDealer[Any]", Saved, Saved], object]
    #: (dealer, seat, the saved view): reveals the cards that only that seat has seen.
    reveal_own: Callable[["ReplayDealer[Any]", int, Saved], None]


class ReplayDealer(Generic[StateT]):
    def __init__(self, state: StateT, moves: Mapping[str, Move], rules: ReplayRules) -> None:
        self.state = state
        self._moves = moves
        self._rules = rules
        self._shuffles = count()
        self._piles: dict[str, Iterator[int]] = {}
        #: By face, the shuffle that it is in, until it is shown.
        self._hidden: dict[int, int] = {}

    def play(self, events: Sequence[Saved], draws_finished: Iterable[bool]) -> None:
        """Bring the state to the end of `events`.

        A history does not say whether a face-down draw was finished just before a player left,
        so the caller guesses that for each drop.
        """
        state, finished = self.state, iter(draws_finished)
        while (told := len(state.history)) < len(events):
            event, need = events[told], state.need
            if event["event"] == "dropped":
                if next(finished, False) and isinstance(need, Draw) and FACE_UP not in need.to:
                    state.tell(self.draw(need))
                state.drop(event["seats"])
            elif isinstance(need, Shuffle):
                self._shuffle(need)
                state.tell(None)
            elif isinstance(need, Draw) and FACE_UP not in need.to:
                state.tell(self.draw(need))
            else:
                following = events[told + 1] if told + 1 < len(events) else {}
                state.tell(self._rules.outcome(self, event, following))

    def draw(self, need: Draw, face_up: Iterable[int] = ()) -> list[int]:
        faces = list(face_up)
        for face in faces:
            del self._hidden[face]
        pile = self._piles[need.deck]
        return [faces.pop(0) if to == FACE_UP else next(pile) for to in need.to]

    def reveal(self, seat: int, faces: Iterable[int], among: Sequence[int] | None = None) -> None:
        """Put each face that is still hidden in one of the seat's slots, or one `among` them."""
        for face in faces:
            if (shuffle := self._hidden.pop(face, None)) is not None:
                slots = [card for card in self.state.face_down(seat) if shuffle_of(card) == shuffle]
                fitting = [card for card in slots if among is None or card in among]
                self.state.reveal(seat, fitting[0], face)

    def is_hidden(self, face: int) -> bool:
        return face in self._hidden

    def read_move(self, text: str) -> Move:
        return self._moves[text]

    def checked(self, seat: int, move: Move) -> Move:
        if objection := self.state.objection(seat, move):
            raise IllegalMove(objection)
        return move

    def _shuffle(self, need: Shuffle) -> None:
        shuffle = next(self._shuffles)
        self._piles[need.deck] = iter([slot(shuffle, place) for place in range(len(need.faces))])
        self._hidden |= dict.fromkeys(need.faces, shuffle)


def positions(heap: Iterable[object], taken: Iterable[object]) -> list[int]:
    """The random numbers that take these from `heap`, one by one."""
    left, numbers = list(heap), []
    for each in taken:
        numbers.append(left.index(each))
        del left[numbers[-1]]
    return numbers
