"""Whose turn it is on this screen, and whose hand it may show."""

import time
from typing import Any

from p2pcats.app.old.live import LiveGame
from p2pcats.games import Move, View
from p2pcats.ui.tui.boards import Board, Scene, board_for
from p2pcats.ui.tui.screens.pacing import Pacer
from p2pcats.ui.tui.screens.peers import named

#: A step that needs no thought is mentioned only when it takes this long.
SLOW_AFTER = 1.5


class HotSeat:
    def __init__(self, sitting: LiveGame, pacer: Pacer) -> None:
        self._handed_to: int | None = None
        self._sitting = sitting
        self._pacer = pacer
        kind = board_for(sitting.game)
        self._boards = {seat: kind(sitting.names, self._play) for seat in (None, *sitting.people)}

    @property
    def holder(self) -> int | None:
        """Whose hand may be shown. If several share the laptop, that lasts for one move."""
        people = self._sitting.people
        if len(people) == 1:
            return people[0]
        return self._handed_to if self._handed_to == self.mover else None

    @property
    def mover(self) -> int | None:
        """The person here who is to move, once the screen has caught up with the game."""
        moment = self._pacer.moment
        if not (moment and self._pacer.caught_up):
            return None
        due = [seat for seat in self._sitting.choosing if moment.views[seat].legal_moves]
        return self._handed_to if self._handed_to in due else next(iter(due), None)

    @property
    def mine(self) -> bool:
        return self.holder is not None and self.holder == self.mover

    @property
    def passing_to(self) -> int | None:
        return None if self.mine else self.mover

    def hand_to(self, seat: int) -> None:
        self._handed_to = seat

    def board(self) -> Board[Any] | None:
        """The holder's board, or the public one, looking at the moment now on show."""
        moment, board = self._pacer.moment, self._boards[self.holder]
        if moment is None:
            return None
        view = moment.views[self.holder]
        picked, away = self._picked(view), self._sitting.away
        unturned, frames = self._pacer.unturned, self._pacer.frames
        board.look(Scene(view, moment.events, unturned, frames, self.mine, picked, away))
        return board

    def waiting(self) -> str | None:
        """What we are waiting for, if it is worth saying."""
        sitting, pacer, progress = self._sitting, self._pacer, self._sitting.progress
        if pacer.stopped:
            over = pacer.moment and pacer.moment.views[None].over
            return f"Press Enter for the {'final ranking' if over else 'next round'}."
        if pacer.frames:
            return "The die is rolling…"
        if pacer.unturned or pacer.moment is None:
            return "Turning the cards over…"
        view = pacer.moment.views[None]
        due = [seat for seat in view.to_move if seat not in self._picked(view)]
        if due and due != [self.holder]:
            return (
                f"Waiting for {named(sitting, due)}{' to pick a card' * (len(view.to_move) > 1)}…"
            )
        if not (pacer.caught_up and progress.awaited):
            return None
        late = named(sitting, progress.awaited)
        if progress.dealing:
            done, steps = progress.dealing
            doing = f"{late} is shuffling" if done < steps - 1 else "Dealing"
            return f"{'██' * done}{'░░' * (steps - done)} {doing}… ({done + 1} of {steps})"
        if time.monotonic() - sitting.moved_at > SLOW_AFTER and not due:
            return f"Waiting for {late}: {progress.subject}."
        return None

    def _picked(self, view: View[Any]) -> set[int]:
        sitting, progress = self._sitting, self._sitting.progress
        if len(view.to_move) < 2:
            return set()
        if not self._pacer.caught_up:
            return set(view.to_move)  # or the game could not have gone on
        unsent = set(sitting.people).intersection(progress.choosing).difference(sitting.choosing)
        return unsent.union(progress.picked)

    def _play(self, move: Move) -> None:
        assert self.holder is not None
        self._sitting.play(self.holder, move)
        self._pacer.moved()
        self._handed_to = None
