"""The boards alone, on games dealt in memory, which reach what a real deal seldom does."""

import random
import re
from types import SimpleNamespace

import pytest

from p2pcats.app import LogLine
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Cat, Play, Rolled
from p2pcats.games.trophy import Card, Moved, Swap
from p2pcats.ui.tui.boards import Scene, board_for
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.frame import Frame, Speech
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.ranking import draw_ranking
from p2pcats.ui.tui.widgets.spans import width, wrapped
from tests.tables import NAMES, TABLES

HOSTILE = ("猫" * 20, "W" * 20, "👨‍👩‍👧🇫🇷❤️" * 2, "e" + "\u0301" * 19, "\x1b[31m<b>\u202eשלום")
# What is left of 80x24 under the title bar and above the keys.
SMALL, LARGE = (80, 21), (150, 40)


def lines_of(canvas):
    return ["".join(char[:1] or "\0" for char, _ in row) for row in canvas.grid]


class Seat:
    def __init__(self, game, view, names=NAMES):
        self.game = GAMES[game]
        self.played = []
        self.board = board_for(self.game)(names[: view.players], self.played.append)
        self.history = GameLog(self.game, self.board.names)
        self.look(view)

    def look(self, view):
        self.board.look(Scene(view, view.history[-1:], my_turn=bool(view.legal_moves)))

    def press(self, *names):
        for name in names:
            keys = self.board.keys()
            next(key for key in keys if name in key.names.split()).action()

    def draw(self, size=SMALL, speech=None):
        self.canvas = Canvas(*size)
        Frame(self.board, "the prompt", "the status", self.history, speech).draw(self.canvas)
        return lines_of(self.canvas)

    def click(self, pattern):
        lines = self.draw()
        y, found = [(y, m) for y, line in enumerate(lines) if (m := re.search(pattern, line))][-1]
        self.canvas.clicked(found.start() + 1, y)()


def start(game, players, seed=0, rules=None):
    rules = GAMES[game].rules.read(rules or {})
    return GAMES[game].match(players, random.Random(seed), rules, 0)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_move_can_be_made_and_every_moment_fits_80x24(game, players):
    match = start(game, players, players, {"turn_limit": 10} if game == "trophy" else {})
    seats = [Seat(game, match.view(number)) for number in range(players)]
    rng = random.Random(1)
    while not match.over:
        seat, move = seats[match.turn], rng.choice(match.legal_moves)
        seat.look(match.view(match.turn))
        for _ in range(2):
            text = "\n".join(seat.draw())
            assert "the prompt" in text
            assert "the status" in text
            assert "…" not in re.sub("Discards.*", "", text)
            assert width(seat.board.prompt()) <= 72
            assert len(wrapped(seat.board.lesson(), 78 - cats.INDENT)) <= 3
            seat.board.point_at(move)
        seat.press("enter")
        assert seat.played.pop() == move
        match.play(move)

    watcher = Seat(game, match.view(None))
    for size in (SMALL, LARGE):
        text = "\n".join(watcher.draw(size))
        assert text.count("★ winner") == len(match.winners)
        for name, score in zip(NAMES, match.scores, strict=False):
            assert re.search(rf"{name} .*( {score} point|\n.*total {score} )", text)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_no_name_moves_anything_else(game, size):
    view = start(game, GAMES[game].players[-1]).view(0)
    plain, hostile = (Seat(game, view, names).draw(size) for names in (NAMES, HOSTILE))
    top = next(y for y, line in enumerate(plain) if NAMES[0] in line)
    if size == SMALL:
        assert [line[22:] for line in hostile[: top + view.players]] == [
            line[22:] for line in plain[: top + view.players]
        ]
    else:
        assert re.sub("[^│]", " ", hostile[top]) == re.sub("[^│]", " ", plain[top])
        assert hostile[top + 1 : top + 10] == plain[top + 1 : top + 10]
    assert [y for y, line in enumerate(hostile) if "╭" in line] == [
        y for y, line in enumerate(plain) if "╭" in line
    ]
    assert not re.search("[\x1b\u202e\ufe0f]", "".join(hostile))


@pytest.mark.parametrize("size", [SMALL, (100, 27), LARGE])
@pytest.mark.parametrize("cards", [0, 10, 11, 22, 23, 40])
def test_a_hand_of_any_size_is_all_in_sight_and_in_reach(size, cards):
    match = start("happy", 4, seed=1)
    assert Cat() in match.legal_moves
    match._state.hands = [list(range(1, cards + 1)), [], [], []]
    for place, move in enumerate([*map(Play, range(1, cards + 1)), Cat()]):
        seat = Seat("happy", match.view(0))
        seat.press(*["right"] * place, "enter")
        assert seat.played == [move]

    lines = Seat("happy", match.view(0)).draw(size)
    prompt = next(y for y, line in enumerate(lines) if "the prompt" in line)
    hand = lines[next(y for y, line in enumerate(lines) if "Bag:" in line) : prompt]
    faces = [int(n) for line in hand for n in re.findall(r"[│║] ?(\d+) *(?=[│║])", line)]
    assert faces == list(range(1, cards + 1))
    assert "the status" in lines[prompt + 1]


def test_a_swap_that_makes_a_purrfect_hand_is_announced_and_declared():
    match = start("trophy", 2)
    reds = [Card("red", number) for number in (1, 4, 5, 7, 8)]
    eights = [Card(colour, 8) for colour in ("yellow", "green", "blue")]
    match._state.hands[0] = [*reds, *eights, Card("teal", 2)]
    match._state.pool[0] = Card("purple", 8)
    seat = Seat("trophy", match.view(0))
    seat.press("left", "enter")
    text = "\n".join(seat.draw())
    assert all(words in text for words in ("Costs 10 now", "After swap 0 ▼", "Purrfect Hand!"))
    assert text.count("free") == 5
    seat.press("enter")
    assert seat.played == [Swap(Card("teal", 2), Card("purple", 8), declare=True)]

    match._state.history.append(Moved(0, seat.played[0]))
    seat.look(match.view(1))
    assert re.search(
        "Ann has a Purrfect Hand!.*\n.*the biggest baddest cat", "\n".join(seat.draw())
    )


@pytest.mark.parametrize("game", GAMES)
def test_a_move_out_of_turn_is_refused_with_a_reason(game):
    match = start(game, 2, seed=1)
    seat = Seat(game, match.view(0))
    seat.board.look(Scene(match.view(0), my_turn=False))
    with pytest.raises(IllegalMove, match="Wait for your turn"):
        seat.press("enter")
    assert seat.played == []


def test_a_card_is_played_by_a_second_click_and_a_ball_can_be_put_back():
    rules = {"balls": {"1-40": 2}}
    match = next(m for n in range(99) if len((m := start("happy", 2, n, rules)).view(0).table) == 5)
    highest = max(match.view(0).hand)
    seat = Seat("happy", match.view(0))
    seat.click(rf"[│║] {highest}")
    assert seat.played == []
    seat.click(rf"[│║] {highest}")
    assert seat.played == [Play(highest)]

    match.play(seat.played.pop())
    match.play(Cat())
    match.play(match.legal_moves[0])
    seat.look(match.view(0))
    seat.click("▄▄▄")
    assert seat.board.prompt() == "Take 1 more ball!"
    seat.click("▄▄▄")
    assert seat.board.prompt() == "Take 2 balls!"
    seat.press("left", "enter", "enter")
    assert seat.played[0] in match.legal_moves


def test_cards_that_are_still_face_down_give_nothing_away():
    match = start("trophy", 3, rules={"rounds": 1, "turn_limit": 1})
    match.play(match.legal_moves[0])
    seat = Seat("trophy", match.view(None))
    seat.board.look(Scene(match.view(None), unturned=1))
    text = "\n".join(seat.draw(LARGE))
    assert text.count("total ") == 2
    assert "winner" not in text
    assert "Round 1:" not in text


@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_every_ball_that_was_won_is_in_a_heap(size):
    match, rng = start("happy", 2), random.Random(0)
    while sum(match.view(None).bag.values()) > 8:
        match.play(match.legal_moves[0] if match.turn else rng.choice(match.legal_moves))
    view = match.view(None)
    seat = Seat("happy", view)
    seat.draw(size)
    for colour in view.bag:
        ball = "●", theme.COLOURS[colour].paint
        won = sum(balls[colour] for balls in view.balls)
        assert sum(row.count(ball) for row in seat.canvas.grid) == won > 0


def test_a_rolling_die_moves_and_gives_nothing_away():
    views = {(view := start("happy", 2, seed).view(None)).die: view for seed in range(30)}
    films = set()
    for view in views.values():
        seat, film = Seat("happy", view), []
        for frames in range(seat.board.beat([Rolled(0, view.die)]).frames, 0, -1):
            seat.board.look(Scene(view, frames=frames))
            film.append("\n".join(seat.draw()).partition("Discards")[2])
        assert len(set(film)) > 3
        films.add(tuple(film))
    assert len(views) > len(films) == 1


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_chat_can_be_read_whole_beside_the_guide(game, players, size):
    seat = Seat(game, start(game, players).view(0))
    guide = Speech(cats.Mood.CALM, [seat.board.lesson()], can_wait=True)
    seat.history.hear([LogLine(1, "Bo", "Good luck!")])
    seat.history.tell(seat.board.view.history * 50)
    text = "\n".join(seat.draw(size, guide))
    assert "Bo says: Good luck!" in text
    assert " ".join(seat.board.lesson().split()[:5]) in text

    seat.history.hear([LogLine(2, "Bo", "purr " * 39 + "end")])
    text = "\n".join(seat.draw(size, guide))
    assert (text.count("purr"), text.count("end")) == (39, 1)


@pytest.mark.parametrize(("best", "order"), [("Bo", "Bo Ann Di Ed"), ("Ed", "Ed Ann Di Bo")])
@pytest.mark.parametrize("size", [(80, 13), (120, 29)])
def test_the_ranking_starts_from_the_winner_and_equal_scores_share_a_place(best, order, size):
    outcome = SimpleNamespace(players=NAMES[:5], scores=(12, 9, None, 12, 30), winners=(best,))
    draw_ranking(canvas := Canvas(*size), outcome, None)
    text = "\n".join(lines_of(canvas))
    places = zip(("1st", "2nd", "2nd", "4th"), order.split(), strict=True)
    assert re.findall(r"(\d\w\w)  (\w+)", text) == list(places)
    assert re.search("Cy +left", text)
    assert "…" not in text
