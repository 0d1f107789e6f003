"""The other laptops, as a game's screen shows them: absences, votes and spectators."""

from collections.abc import Iterable, Iterator
from functools import partial

from p2pcats.app import GameSnapshot, Session, requests
from p2pcats.errors import Problem
from p2pcats.text import listed
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.dialogs import Menu
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Text, shortened


def named(game: GameSnapshot, seats: Iterable[int]) -> str:
    return listed([shortened(game.names[seat], 20) for seat in seats])


def news(game: GameSnapshot) -> Iterator[Text]:
    """Whatever needs a person's attention, the most pressing first."""
    for _, name in game.knocking[:1]:
        yield [(theme.BOLD, f"{name} asks to watch. Let them in? Press y or n.")]
    for number, alert in enumerate(game.alerts):
        yield [("" if number else theme.BAD, alert)]
    if game.vote_due:
        how = "Press v to vote to go on" if game.left else "You can wait, or press v to vote"
        yield f"{how}. All who stay must agree."


def keys(game: GameSnapshot, session: Session, terminal: Terminal) -> list[KeyBinding]:
    offered = [KeyBinding("v", "vote" * game.vote_due, partial(_vote, game, session, terminal))]
    for key, _ in game.knocking[:1]:
        offered += [
            KeyBinding("y", "let in", partial(session.send, requests.AnswerSpectator(key, True))),
            KeyBinding("n", "refuse", partial(session.send, requests.AnswerSpectator(key, False))),
        ]
    return offered


async def _vote(game: GameSnapshot, session: Session, terminal: Terminal) -> None:
    if not game.ballot:
        raise Problem("No vote is possible: more than half of the table must stay.")
    choices = {f"Go on without {named(game, leavers)}": leavers for leavers in game.ballot}
    question = (
        "If all who stay agree, the cards are dealt again. Scores are kept, and whoever is left "
        "out cannot come back."
    )
    leavers = await terminal.show(Menu("Vote", question, {"Keep waiting": (), **choices}))
    if leavers is not None:
        session.send(requests.Vote(game.turn, leavers))
