"""Moves as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pcats.games import IllegalMove
from p2pcats.games.happy import Cat, Discard, Play, Take, Tile
from p2pcats.games.trophy import Knock, Swap
from tests.games.scripted import HAPPY, TROPHY, Happy, cards, trophy

SWAP = Swap(*cards("r3 b5"))


def swapping():
    hands = ["r2 r3 y2 y3 g2 g3 b2 b3 p4", "r6 y6 g6 b6 p7 o7 t7 p5 o5"]
    return TROPHY, trophy(hands, "b5 t1 t2 t3 t4 o8 y1 b1 p1").view(0)


def happy_at(*steps):
    game = Happy([1, 11, 21, 31, 37], [2, 12, 22, 32, 39])
    for step, *details in steps:
        getattr(game, step)(*details)
    return HAPPY, game.view(0)


ROLL = ("roll", 4, "red", "red", "blue", "green")
SWAPPING = swapping()
PICKING = happy_at(ROLL)
TAKING = happy_at(ROLL, ("pick", 21, 2))
KEEPING = happy_at(ROLL, ("pick", "cat", 2))
TILING = happy_at(("roll", "?", "ball", "key"))


@pytest.mark.parametrize(
    ("position", "move", "lines"),
    [
        (SWAPPING, SWAP, ["swap r3 b5", "Swap Red 3 for blue 5", " R3  B5\r\n", "r3b5", "s 3r,5b"]),
        (SWAPPING, SWAP, ["b5 r3", "swap\tred 3\u00a0with the blue 5."]),
        (SWAPPING, SWAP, ["ｓｗａｐ\u3000ｒ３\u3000ｂ５", "red three for blue five", "r٣ b۵"]),
        (PICKING, Play(37), ["thirty-seven", "Play Thirty Seven!", "３７", "#37"]),
        (TAKING, Take(("red", "red")), ["two red", "2x red", "red 2", "red x2", "2 × RED."]),
        (TAKING, Take(("blue", "red")), ["red 1, blue 1", "one red and a blue"]),
        (SWAPPING, Knock(), ["k", "K", "knock", " Knock! ", "pass"]),
        (PICKING, Play(37), ["37", "play 37", " Card 37\r", "037"]),
        (PICKING, Cat(), ["cat", "CAT", "c", "play the cat"]),
        (TAKING, Take(("red", "red")), ["take red red", "Red, Red", "rr", "r r", "2 reds"]),
        (TAKING, Take(("blue", "red")), ["take red and blue", "BR", "1 blue 1 red ball"]),
        (KEEPING, Discard(3), ["keep 4", "4", "discard 3", "K 4", "d3"]),
        (TILING, Tile("key"), ["key", "Take the KEY", "mouse", "k"]),
    ],
)
def test_a_move_is_understood_however_it_is_typed(position, move, lines):
    game, view = position
    assert [game.read_move(line, view) for line in lines] == [move] * len(lines)


@pytest.mark.parametrize(
    ("position", "line", "reason"),
    [
        (SWAPPING, "swap r8 b5", "red 8 is not in the hand"),
        (SWAPPING, "swap r3 b8", "blue 8 is not in the pool"),
        (SWAPPING, "swap g1 b5", "there is no green 1"),
        (SWAPPING, "swap x3 b5", "'x' is not a colour"),
        (SWAPPING, "swap r3", "type a swap such as"),
        (SWAPPING, "declare", "not a Purrfect Hand"),
        (PICKING, "38", "38 is not in the hand"),
        (PICKING, "red", "one of your numbers, or 'cat'"),
        (TAKING, "red", "exactly 2 balls"),
        (TAKING, "1 red 2", "take 2 balls, such as"),
        (TAKING, "yellow red", "on the table are blue, green, red, red"),
        (KEEPING, "keep 9", "9 was not just drawn"),
        (TILING, "card", "the tiles are ball, key"),
    ],
)
def test_a_wrong_move_gets_the_reason(position, line, reason):
    game, view = position
    with pytest.raises(IllegalMove, match=reason):
        game.read_move(line, view)


_WORDS = ["swap", "r3", "b5", "red", "2", "37", "keep", "9" * 5000, "²", "٣", "cat", "\x1b[2J"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from([SWAPPING, PICKING, TAKING, KEEPING, TILING]),
    st.lists(st.sampled_from(_WORDS) | st.text(max_size=4), max_size=5).map(" ".join),
)
def test_any_line_gives_a_legal_move_or_a_printable_reason(position, line):
    game, view = position
    try:
        assert game.read_move(line, view) in view.legal_moves
    except IllegalMove as refusal:
        assert str(refusal).isprintable()
