"""A live game's boards: which is on show, what it is looking at, and the moves made on it."""

from collections.abc import Callable
from typing import Any

from p2pcats.app import GameSnapshot
from p2pcats.games import Move, View
from p2pcats.ui.tui.boards import Board, Scene, board_for
from p2pcats.ui.tui.screens.pacing import Pacer
from p2pcats.ui.tui.screens.peers import named


class LiveBoards:
    """The client says whose hand may be shown. This adds only the animations, and `hidden`."""

    def __init__(self, game: GameSnapshot, pacer: Pacer, play: Callable[[Move], None]) -> None:
        #: The latest snapshot of this game.
        self.game = game
        #: Whether the player has covered their cards.
        self.hidden = False
        self._pacer = pacer
        kind = board_for(game.game)
        self._boards = {seat: kind(game.names, play) for seat in (None, *game.people)}

    @property
    def mover(self) -> int | None:
        """The person here who is to move, once the screen has caught up with the game."""
        return self.game.mover if self._pacer.caught_up else None

    @property
    def my_turn(self) -> bool:
        """Whether the board on show can make a move."""
        return self.mover is not None and self.game.my_turn and not self.hidden

    @property
    def passing_to(self) -> int | None:
        return None if self.mover is None else self.game.passing_to

    def board(self) -> Board[Any] | None:
        """The holder's board, or the public one, looking at the moment now on show."""
        game, pacer = self.game, self._pacer
        if pacer.moment is None:
            return None
        seat = None if self.hidden and not pacer.moment.views[None].over else game.holder
        view = pacer.moment.views[seat]
        notes = dict.fromkeys(game.away, "away") | dict.fromkeys(game.bot_plays, "bot plays")
        scene = Scene(
            view,
            pacer.moment.events,
            pacer.unturned,
            pacer.frames,
            self.my_turn,
            self._picked(view),
            notes | dict.fromkeys(game.left, "left"),
        )
        self._boards[seat].look(scene)
        return self._boards[seat]

    def waiting(self) -> str | None:
        """What we are waiting for, if it is worth saying."""
        game, pacer, progress = self.game, self._pacer, self.game.progress
        if pacer.moment is None:
            return None
        view = pacer.moment.views[None]
        if pacer.stopped:
            return f"Press Enter for the {'final ranking' if view.over else 'next round'}."
        if pacer.frames:
            return "The die is rolling…"
        if pacer.unturned:
            return f"{'Everyone, look! ' * (len(game.people) > 1)}Turning the cards over…"
        due = [seat for seat in view.to_move if seat not in self._picked(view)]
        if due and (due != [game.holder] or game.holder in game.bot_plays):
            return f"Waiting for {named(game, due)}{' to pick a card' * (len(view.to_move) > 1)}…"
        if not (pacer.caught_up and progress.awaited):
            return None
        if progress.dealing:
            done, steps = progress.dealing
            shuffler = named(game, progress.awaited)
            doing = f"{shuffler} is shuffling" if done < steps - 1 else "Dealing"
            return f"{'██' * done}{'░░' * (steps - done)} {doing}… ({done + 1} of {steps})"
        if game.late and not due:
            return f"Waiting for {named(game, game.late)}: {progress.subject}."
        return None

    def _picked(self, view: View[Any]) -> set[int]:
        if len(view.to_move) < 2:
            return set()
        if self._pacer.behind:
            return set(view.to_move)  # or the game could not have gone on
        return set(self.game.progress.picked)
