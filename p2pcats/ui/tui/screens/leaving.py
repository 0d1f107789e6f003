"""Leaving a game that is not over, or letting a bot play for a while."""

from functools import partial
from typing import Literal, TypeAlias

from msgspec.structs import replace

from p2pcats.app import GameSnapshot, Person, Session, requests
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.dialogs import Confirm, Dialog, Menu
from p2pcats.ui.tui.widgets.keys import KeyBinding

_Way: TypeAlias = Literal["for now", "bot", "for good"]


async def ask_to_leave(
    game: GameSnapshot, session: Session, terminal: Terminal
) -> requests.Leave | None:
    """Return None if the player stays, perhaps with a bot playing for them."""
    if not game.unfinished:
        return requests.Leave()
    playing = _at_the_keyboard(session, bot_plays=False)
    match await terminal.show(_LeaveDialog(networked=game.networked, offer_bot=bool(playing))):
        case "for now":
            return requests.Leave()
        case "bot":
            await _hand_over(session, terminal, playing, wanted=True)
        case "for good":
            others = " The others are told at once, and it counts as a forfeit." * game.networked
            warning = f"You cannot come back to this game.{others}"
            if await terminal.show(Confirm("Leave for good?", warning, mood=Mood.PUZZLED)):
                return requests.Leave(for_good=True)
    return None


def take_back_keys(session: Session, terminal: Terminal) -> list[KeyBinding]:
    resting = _at_the_keyboard(session, bot_plays=True)
    take_back = partial(_hand_over, session, terminal, resting, wanted=False)
    return [KeyBinding("r", "take my seat back", take_back)] if resting else []


def _at_the_keyboard(session: Session, *, bot_plays: bool) -> list[Person]:
    people = session.snapshot.people
    return [person for person in people if person.token is None and person.bot_plays == bot_plays]


async def _hand_over(
    session: Session, terminal: Terminal, people: list[Person], *, wanted: bool
) -> None:
    person: Person | None = people[0]
    if people[1:]:
        title = "Let a bot play" if wanted else "Take a seat back"
        person = await terminal.show(Menu(title, "Whose seat?", {p.name: p for p in people}))
    if person:
        session.send(requests.LetBotPlay(wanted, person.id))


class _LeaveDialog(Dialog[_Way | None]):
    """Enter stays, so that a key pressed once too often undoes nothing."""

    def __init__(self, *, networked: bool, offer_bot: bool) -> None:
        words = ["The game is saved. The lobby, or `p2pcats resume`, brings you back to it."]
        if networked:
            words.append("Until then, the others must wait or vote.")
        super().__init__("Leave the game?", *words, mood=Mood.PUZZLED)
        self._ways: dict[str, tuple[_Way, str]] = {
            "y": ("for now", "Yes, and I will be back"),
            "b": ("bot", "Let a bot play for me, until I take my seat back"),
            "g": ("for good", "I am leaving for good"),
        }
        if not offer_bot:
            del self._ways["b"]

    def keys(self) -> list[KeyBinding]:
        ways = [
            KeyBinding(key, "", partial(self.finish, way)) for key, (way, _) in self._ways.items()
        ]
        return [*ways, KeyBinding("n escape enter", "no, keep playing", partial(self.finish, None))]

    def letter_keys(self) -> list[KeyBinding]:
        """The ways to leave have rows of their own here, but need their labels in a menu."""
        labels = {key: label for key, (_, label) in self._ways.items()}
        return [replace(key, label=labels.get(key.name, key.label)) for key in self.keys()]

    def draw(self, canvas: Canvas) -> None:
        room = self._open(canvas, len(self._ways))
        for y, (key, (way, label)) in enumerate(self._ways.items()):
            room.put(0, y, [(theme.ACCENT, key), ("", f" {label}")])
            room.part(0, y, rows=1).on_click(partial(self.finish, way))
