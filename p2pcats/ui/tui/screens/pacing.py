"""Shows a game's moments one at a time, slowly enough to follow. The game itself never waits."""

import asyncio
import contextlib
from collections.abc import Callable

from p2pcats.app import GameSnapshot, Moment, Session
from p2pcats.ui.tui.boards import Beat, board_for

_CARD_SECONDS = 0.55
_FRAME_SECONDS = 0.09
#: On a shared laptop, the time to turn it so that everyone sees the cards turned over.
_GATHERING_SECONDS = 2.5
#: At a table of several screens, one reader cannot keep the others waiting longer than this.
_READING_SECONDS = 12.0
#: How long the last hands stay up before the final ranking.
_FINAL_SECONDS = 5.0
#: Further behind than this, as when a spectator arrives late, we jump to the present.
_FAR_BEHIND = 24


class Pacer:
    """`on_show` is called at every change, and `on_tell` once a moment's cards are all face up."""

    def __init__(
        self,
        session: Session,
        game: GameSnapshot,
        on_show: Callable[[], None],
        on_tell: Callable[[Moment], None],
    ) -> None:
        self.moment: Moment | None = None
        self.unturned = self.frames = 0
        #: Whether we are waiting for the player to finish reading.
        self.stopped = False
        self._session = session
        self._game = game
        self._on_show = on_show
        self._on_tell = on_tell
        self._skipping = self._jumping = False
        self._news = asyncio.Event()
        self._hurry = asyncio.Event()

    @property
    def behind(self) -> bool:
        return bool(self._session.backlog)

    @property
    def caught_up(self) -> bool:
        """Whether the screen shows the game as it stands."""
        busy = self.unturned or self.frames or self.stopped
        return bool(self.moment) and not (self.behind or busy)

    def wake(self) -> None:
        self._news.set()

    def skip(self) -> None:
        """Stop pausing, until the player's next move or the next thing to read."""
        self._skipping = not self.stopped
        self._hurry.set()

    def moved(self) -> None:
        """The player's own move is shown at once, and what follows it at the usual pace."""
        self._skipping = False
        self._hurry.set()

    async def run(self) -> None:
        session, board = self._session, board_for(self._game.game)
        while (game := session.snapshot.game) and game.id == self._game.id:
            self._news.clear()
            if moment := session.next_moment():
                self._jumping = session.backlog > (0 if self._jumping else _FAR_BEHIND)
                shown = moment.events and not self._jumping
                await self._show(moment, board.beat(moment.events) if shown else Beat(0))
            else:
                # A spectator never moves, so its skipping ends at the present.
                self._skipping = self._skipping and bool(game.people)
                await self._news.wait()

    async def _show(self, moment: Moment, beat: Beat) -> None:
        self.moment = moment
        for self.frames in range(beat.frames, 0, -1):
            await self._pause(_FRAME_SECONDS)
        self.frames = 0
        for self.unturned in range(beat.cards, 0, -1):
            gathering = self.unturned == beat.cards and len(self._game.people) > 1
            await self._pause(_GATHERING_SECONDS if gathering else _CARD_SECONDS)
        self.unturned = 0
        self._on_tell(moment)
        if beat.stop:
            self.stopped, self._skipping = True, False
            limit = _READING_SECONDS if self._others_wait() else None
            await self._pause(_FINAL_SECONDS if moment.views[None].over else limit)
            self.stopped = False
            self._on_show()
        else:
            await self._pause(beat.seconds)

    def _others_wait(self) -> bool:
        """Whether play goes on, on other screens or by a bot, with nobody here to press a key."""
        people = self._session.snapshot.people
        elsewhere = any(person.token or person.bot_plays for person in people)
        return self._game.networked or elsewhere or not self._game.people

    async def _pause(self, seconds: float | None) -> None:
        self._hurry.clear()
        self._on_show()
        if seconds != 0 and not self._skipping:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), seconds)
