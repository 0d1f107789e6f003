"""How the points add up: when the colour cards are turned over, and on the score sheet."""

from p2pcats.games.happy import Ended, HappyView, Took
from p2pcats.games.happy.box import MOUSE_POINTS
from p2pcats.text import counted
from p2pcats.ui.tui.boards.board import Board
from p2pcats.ui.tui.boards.cards import draw_back, draw_face
from p2pcats.ui.tui.boards.happy.pieces import ball_counts, draw_heap
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.cats import MOUSE
from p2pcats.ui.tui.widgets.spans import Text, padded, shortened


def won(view: HappyView, seat: int | None) -> list[str]:
    """A seat's balls, in the order that it won them."""
    took = (event for event in view.events if isinstance(event, Took) and event.seat == seat)
    return [ball for event in took for ball in event.balls]


def draw_showdown(canvas: Canvas, board: Board[HappyView], ended: Ended) -> None:
    view = board.view
    canvas.put(1, 0, "That was the last ball! The secret colours are…", theme.BOLD)
    pitch = min(6, (canvas.height - 1) // len(view.seats))
    for number, seat in enumerate(view.seats):
        if board.big:
            draw_heap(canvas.part(80, 1 + number * pitch, 30, pitch - 1), won(view, seat))
        row = canvas.part(1, 1 + number * pitch + max(0, pitch - 4), rows=3)
        row.put(0, 1, shortened(board.names[seat], 14), theme.BOLD)
        card, sums = row.part(15, 0, 10), row.part(27, 1)
        x = sums.put(
            0,
            0,
            [*ball_counts(view.balls[seat]), (theme.ACCENT, f" {MOUSE * (view.mouse == seat):7}")],
        )
        if seat in board.scene.face_down:
            draw_back(card)
        elif colour := ended.colours[seat]:
            draw_face(card, [colour], theme.COLOURS[colour].filled)
            points = counted(ended.points[seat] or 0, "point")
            sums.put(x, 0, [(theme.BOLD, f"{points} "), board.winner_mark(seat)])
            sums.put(0, 1, _working(board, seat), theme.QUIET)


def sheet(board: Board[HappyView]) -> list[Text]:
    view = board.view
    lines: list[Text] = [[(theme.ACCENT, "Points: the most wins")]]
    for seat in view.seats:
        lines.append(
            [(theme.BOLD, f"{padded(board.names[seat], 20)} "), *ball_counts(view.balls[seat])]
        )
        lines.append([("", " " * 21), ("", _working(board, seat))])
    discards = ", ".join(map(str, sorted(view.discards))) or "none"
    bag = [("", f"{'In the bag':21}"), *ball_counts(view.bag)]
    key = f"A ball is 1 point, one of your colour 1 more, and the mouse {MOUSE_POINTS}."
    return [*lines, "", bag, f"Discards: {discards}", "", [(theme.QUIET, key)]]


def _working(board: Board[HappyView], seat: int) -> str:
    view = board.view
    colour = view.colour if seat == view.seat else None
    for event in view.events[-1:]:
        if isinstance(event, Ended) and seat not in board.scene.face_down:
            colour = event.colours[seat]
    balls = view.balls[seat]
    count, bonus = sum(balls.values()), balls[colour] if colour else 0
    mouse = MOUSE_POINTS * (view.mouse == seat)
    working = counted(count, "ball") + f" + {mouse} for the mouse" * bool(mouse)
    if colour is None:
        return f"{working} + ? for a secret colour"
    return f"{working} + {bonus} for {colour} = {count + mouse + bonus}"
