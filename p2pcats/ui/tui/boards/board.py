"""What a game gives the screens: a drawing, keys, and a few sentences.

A board shows one seat's view and holds that seat's cursor. Make a new one for each seat.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from p2pcats.games import Event, IllegalMove, Move, View
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import Mood, face_of, portrait_of
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Span, Text, shortened

ViewT = TypeVar("ViewT", bound=View[Any])

BIG_COLUMNS = 110
#: How wide `Board.name_tag` can be.
NAME_COLUMNS = 22
_PANEL_ROWS = 11


@dataclass(frozen=True)
class Scene(Generic[ViewT]):
    view: ViewT
    #: What has just happened.
    events: Sequence[Event] = ()
    #: How many of the beat's cards are still face down.
    unturned: int = 0
    #: How many frames of the beat's animation are still to come.
    frames: int = 0
    #: Whether a move can be made now.
    my_turn: bool = False
    #: While everyone picks at once, the seats that have.
    picked: Collection[int] = ()
    #: By seat, why its person is not playing just now, such as "away".
    absences: Mapping[int, str] = field(default_factory=dict)
    #: In a replay there is nothing to choose, and so no cursor.
    read_only: bool = False

    @property
    def face_down(self) -> Sequence[int]:
        """The seats whose cards have yet to be turned over."""
        return self.view.seats[len(self.view.seats) - self.unturned :]

    def since(self, *kinds: type[Event]) -> Sequence[Event]:
        """The history from the latest event of one of these kinds."""
        events = self.view.events
        ages = (age for age, event in enumerate(reversed(events), 1) if isinstance(event, kinds))
        return events[-next(ages, 0) :]


@dataclass(frozen=True)
class Beat:
    """How something that happened is shown: cards turned over one by one, and then a pause."""

    seconds: float = 1.0
    cards: int = 0
    #: Frames of animation before the pause, such as the faces of a rolling die.
    frames: int = 0
    #: Whether it needs reading, so that play stops until the player has.
    stop: bool = False


class Board(ABC, Generic[ViewT]):
    scene: Scene[ViewT]

    def __init__(self, names: Sequence[str], submit: Callable[[Move], None]) -> None:
        self.names = names
        self.columns = 0
        self.big = False
        #: Whether each seat has a panel of its own rather than a line.
        self.panels = False
        #: Empty rows between the parts of the board.
        self.gap = 0
        self._submit = submit
        self._clicked: object = None

    @property
    def view(self) -> ViewT:
        return self.scene.view

    def look(self, scene: Scene[ViewT]) -> None:
        self.scene = scene

    def arrange(self, columns: int, rows: int) -> int:
        """Choose the roomiest layout that fits, and return how many rows it needs."""
        self.columns = columns
        sizes = [(True, True), (True, False)] * (columns >= BIG_COLUMNS) + [(False, False)]
        for self.big, self.panels, self.gap in [(*size, gap) for size in sizes for gap in (1, 0)]:
            if self.rows() <= rows:
                break
        return self.rows()

    def play(self, move: Move) -> None:
        self.check_turn()
        self._clicked = None
        self._submit(move)

    def check_turn(self) -> None:
        if not self.scene.my_turn:
            raise IllegalMove("Wait for your turn.")

    def clicked_again(self, thing: object) -> bool:
        """A move cannot be taken back, so the mouse makes it with a second click."""
        again, self._clicked = self._clicked == thing, thing
        return again

    def name_tag(self, seat: int, columns: int = NAME_COLUMNS) -> list[Span]:
        """A seat's name, marked if the game is waiting for it."""
        view, scene = self.view, self.scene
        if seat not in view.seats:
            return [(theme.QUIET, f"  {shortened(self.names[seat], 12)} (left)")]
        absence = scene.absences.get(seat)
        face = "" if self.panels else face_of(self.names[seat])
        note = (
            f" ({absence})" if absence else " (you)" if seat == view.seat else f" {face}".rstrip()
        )
        due = self._is_due(seat)
        name = shortened(self.names[seat], columns - 3 - len(note))
        return [
            (theme.ACCENT, "▸ " if due else "  "),
            (theme.CHOSEN if due else theme.BOLD, name),
            (theme.BAD if absence else theme.QUIET, note),
        ]

    def seat_rows(self) -> int:
        return _PANEL_ROWS if self.panels else 1 + len(self.names)

    def draw_panels(self, canvas: Canvas, draw_seat: Callable[[Canvas, int], None]) -> None:
        """Draw the seats side by side. `draw_seat` fills a panel, whose corner has a cat in it."""
        view, scene, count = self.view, self.scene, len(self.names)
        columns = min(canvas.width // count, 40)
        for seat in range(count):
            panel = canvas.part(seat * columns, 0, columns, _PANEL_ROWS)
            inside = panel.box(theme.ACCENT if self._is_due(seat) else theme.QUIET)
            inside.put(0, 0, self.name_tag(seat, inside.width))
            absent = seat in scene.absences or seat not in view.seats
            mood = Mood.SLEEPY if absent else Mood.CALM if self._is_due(seat) else Mood.GLAD
            inside.lines(
                1, 1, portrait_of(self.names[seat], mood), theme.QUIET if absent else theme.ACCENT
            )
            if seat in view.seats:
                draw_seat(inside.part(1, 1), seat)

    def _is_due(self, seat: int) -> bool:
        scene = self.scene
        busy = scene.unturned or scene.frames
        return seat in self.view.to_move and seat not in scene.picked and not busy

    def winner_mark(self, seat: int) -> Span:
        won = seat in self.view.winners and not self.scene.unturned
        return theme.CHOSEN, " ★ winner " * won

    def advise(self, move: Move) -> str:
        """Like `point_at`, for a good move. If it looks bad, the words say why it is not."""
        return self.point_at(move)

    @staticmethod
    @abstractmethod
    def beat(events: Sequence[Event]) -> Beat: ...

    @abstractmethod
    def rows(self) -> int:
        """How tall it is, given `big`, `panels` and `gap`. This should keep still during a game."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def keys(self) -> list[KeyBinding]:
        """The keys that choose and make a move."""

    @abstractmethod
    def shows_scoring(self) -> bool:
        """Whether the cards are being added up, with no hand in its usual place."""

    @abstractmethod
    def heading(self) -> str:
        """How far along the game is."""

    @abstractmethod
    def prompt(self) -> str:
        """What to do, when it is my turn."""

    @abstractmethod
    def lesson(self) -> str:
        """What a newcomer should know at this point, in three lines of 68 at most."""

    @abstractmethod
    def point_at(self, move: Move) -> str:
        """Set the cursor so that Enter makes this move, and return the move in words."""

    @abstractmethod
    def score_sheet(self, *, brief: bool = False) -> list[Text]:
        """A `brief` sheet is drawn at every frame, so it must not grow with the game."""
