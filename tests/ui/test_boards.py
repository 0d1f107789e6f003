"""The boards alone, on games dealt in memory, which reach what a real deal seldom does."""

import random
import re

import pytest

from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.happy import Cat, Play
from p2pcats.games.trophy import Card, Swap
from p2pcats.ui.tui.boards import Scene, board_for
from p2pcats.ui.tui.widgets import cats
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.frame import Frame
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.spans import width, wrapped
from tests.tables import NAMES, TABLES

HOSTILE = ("猫" * 20, "W" * 20, "👨‍👩‍👧🇫🇷❤️" * 2, "e" + "\u0301" * 19, "\x1b[31m<b>\u202eשלום")
# What is left of 80x24 under the title bar and above the keys.
SMALL, LARGE = (80, 21), (150, 40)


class Seat:
    def __init__(self, game, view, names=NAMES):
        self.game = GAMES[game]
        self.played = []
        self.board = board_for(self.game)(names[: view.players], self.played.append)
        self.look(view)

    def look(self, view):
        self.board.look(Scene(view, view.history[-1:], my_turn=bool(view.legal_moves)))

    def press(self, *names):
        for name in names:
            keys = self.board.keys()
            next(key for key in keys if name in key.names.split()).action()

    def draw(self, size=SMALL):
        self.canvas = Canvas(*size)
        history = GameLog(self.game, self.board.names)
        Frame(self.board, "the prompt", "the status", history, None).draw(self.canvas)
        return ["".join(char[:1] or "\0" for char, _ in row) for row in self.canvas.grid]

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
    top = next(y for y, line in enumerate(plain) if "Player" in line)
    for y in range(top, top + 1 + view.players):
        assert hostile[y][22:] == plain[y][22:]
    assert [y for y, line in enumerate(hostile) if "╭" in line] == [
        y for y, line in enumerate(plain) if "╭" in line
    ]
    assert not re.search("[\x1b\u202e\u200d\ufe0f]", "".join(hostile))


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
    faces = [int(n) for line in lines[:prompt] for n in re.findall(r"[│║] ?(\d+) *(?=[│║])", line)]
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
