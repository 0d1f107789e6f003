"""My costliest moves in a finished game, and where they are in its replay."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from p2pcats.app.storage.records import Replay
from p2pcats.bots.builtin.review import Mistake, review
from p2pcats.games import Move, View


@dataclass(frozen=True)
class Mark:
    #: The moment of the replay at which the move was chosen.
    step: int
    move: Move
    better: Move
    #: How much better, in words: "about 3 points".
    worth: str
    #: All of that, with the moves as a person would type them.
    sentence: str


class Review:
    """Judges the moves of `replay.seat`, each from the view that the seat had at the time."""

    def __init__(self, replay: Replay) -> None:
        self.done = self.total = 0
        self.finished = False
        #: The costliest so far, worst first.
        self.marks: tuple[Mark, ...] = ()
        self._replay = replay

    def steps(self) -> Iterator[int]:
        """Do the work, yielding `done` every few tenths of a second at most."""
        for result in self._judge():
            self.done, self.total, self.marks = result
            yield self.done
        self.finished = True

    async def run(self, on_change: Callable[[], None]) -> None:
        """Do the work on a thread. The fields change only on the event loop, between frames."""
        results = self._judge()
        while result := await asyncio.to_thread(next, results, None):
            self.done, self.total, self.marks = result
            on_change()
        self.finished = True
        on_change()

    def _judge(self) -> Iterator[tuple[int, int, tuple[Mark, ...]]]:
        choices = list(self.choices())
        for progress in review([(view, move) for _, view, move in choices]):
            marks = tuple(self._mark(*choices[m.index][:2], m) for m in progress.mistakes)
            yield progress.done, progress.total, marks

    def choices(self) -> Iterator[tuple[int, View[Any], Move]]:
        """Each step at which the seat had a real choice, what it saw, and what it chose."""
        replay, seat = self._replay, self._replay.seat
        if seat is None:
            return
        for step in range(len(replay) - 1):
            view = replay[step].views[seat]
            if len(view.legal_moves) > 1:
                made = (replay.game.move_in(event, seat) for event in replay[step + 1].events)
                # There is none if a vote dealt the cards again first.
                if (move := next(filter(None, made), None)) and move in view.legal_moves:
                    yield step, view, move

    def _mark(self, step: int, view: View[Any], mistake: Mistake) -> Mark:
        typed = dict(zip(view.legal_moves, self._replay.game.phrases(view), strict=True))
        sentence = (
            f"You chose '{typed[mistake.move]}', and '{typed[mistake.better]}' was "
            f"{mistake.worth} better."
        )
        return Mark(step, mistake.move, mistake.better, mistake.worth, sentence)
