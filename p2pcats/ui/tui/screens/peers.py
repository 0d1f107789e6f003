"""The other laptops, as a table's screen shows them: absences, votes, spectators and chat."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from p2pcats.app.old.live import LiveGame
from p2pcats.errors import Problem
from p2pcats.text import MAX_CHAT, listed
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import InputDialog, Menu
from p2pcats.ui.tui.widgets.keys import KeyBinding, draw_keys
from p2pcats.ui.tui.widgets.spans import Text, shortened

#: A vote is offered when somebody who is still in touch has held the game up this long.
STALLED_AFTER = 30.0


def named(sitting: LiveGame, seats: Iterable[int]) -> str:
    return listed([shortened(sitting.names[seat], 20) for seat in seats])


def news(sitting: LiveGame) -> Iterator[Text]:
    """Whatever needs a person's attention, the most pressing first."""
    if sitting.progress.outcome:
        return
    for name in list(sitting.knocking.values())[:1]:
        yield [(theme.BOLD, f"{name} asks to watch. Let them in? Press y or n.")]
    if away := sitting.away:
        yield [(theme.BAD, f"Nothing is heard from {named(sitting, away)}.")]
    votes = {seat: leavers for seat, leavers in sitting.progress.votes.items() if leavers}
    for leavers in dict.fromkeys(votes.values()):
        voters = [seat for seat in votes if votes[seat] == leavers]
        verb = "vote" if voters[1:] else "votes"
        yield f"{named(sitting, voters)} {verb} to go on without {named(sitting, leavers)}."
    if _vote_is_due(sitting):
        yield "You can wait, or press v to vote. All who stay must agree."
    elif away:
        yield "Nothing is lost. The game goes on when they are back."


def keys(sitting: LiveGame, terminal: Terminal) -> list[KeyBinding]:
    offered = [KeyBinding("v", "vote" * _vote_is_due(sitting), partial(_vote, sitting, terminal))]
    for key in list(sitting.knocking)[:1]:
        offered += [
            KeyBinding("y", "let in", partial(sitting.let_in, key, True)),
            KeyBinding("n", "refuse", partial(sitting.let_in, key, False)),
        ]
    return offered


def _ballot(sitting: LiveGame) -> list[tuple[int, ...]]:
    """Each set of seats that we could vote to go on without, the likeliest first."""
    progress = sitting.progress
    singles = [(seat,) for seat in progress.seats]
    proposals = (sitting.away, *progress.votes.values(), sitting.droppable, *singles)
    return [leavers for leavers in dict.fromkeys(proposals) if sitting.may_drop(leavers)]


def _vote_is_due(sitting: LiveGame) -> bool:
    stalled = sitting.droppable and time.monotonic() - sitting.moved_at > STALLED_AFTER
    proposed = any(map(sitting.may_drop, (*sitting.progress.votes.values(), sitting.away)))
    return bool(sitting.people and (stalled or proposed))


async def _vote(sitting: LiveGame, terminal: Terminal) -> None:
    if not (ballot := _ballot(sitting)):
        raise Problem("No vote is possible: more than half of the table must stay.")
    choices = {f"Go on without {named(sitting, leavers)}": leavers for leavers in ballot}
    question = (
        "If all who stay agree, the cards are dealt again. Scores are kept, and whoever is left "
        "out cannot come back."
    )
    head = sitting.progress.head
    leavers = await terminal.show(Menu("Vote", question, {"Keep waiting": (), **choices}))
    if leavers and sitting.progress.head != head:
        raise Problem("The game has moved on, so that vote was not cast.")
    if leavers is not None:
        sitting.vote(leavers)


class ChatLine(InputDialog):
    """Takes the place of the keys, so that the game stays in sight."""

    def __init__(self) -> None:
        super().__init__("", limit=MAX_CHAT)

    def draw(self, canvas: Canvas) -> None:
        foot = canvas.part(1, canvas.height - 2)
        self._draw_field(foot, "Say: ")
        draw_keys(foot, 1, self.keys())
