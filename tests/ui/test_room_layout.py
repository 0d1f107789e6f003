"""The waiting room at its fullest, which a real table seldom reaches."""

import re

import pytest

from p2pcats.app import LogLine, Member, RoomSnapshot, Snapshot, Standing
from p2pcats.games import GAMES
from p2pcats.ui.tui.screens.room_layout import RoomLayout
from p2pcats.ui.tui.widgets.canvas import Canvas
from tests.tables import NAMES
from tests.ui.test_boards import HOSTILE, lines_of

SIZES = [(80, 22), (160, 46)]
#: No two cards in a row show the same, which makes the longest list there is.
ODD_BOX = {"balls": {str(card): 1 + card % 4 for card in range(1, 41)}, "tiles": {"key": 2}}


def draw(size, names):
    game = GAMES["happy"]
    rules, names = game.rules.read(ODD_BOX), names[:4]
    room = RoomSnapshot(
        game=game,
        rules=rules,
        house_rules=tuple(rules.changes(4)),
        seats=4,
        members=tuple(Member(bytes([n]), name, False, not n) for n, name in enumerate(names)),
        starter=bytes([1]),
        hints=True,
        opener=names[1],
        is_opener=False,
        awaits_start=False,
        networked=True,
        words="maple otter drum lake",
        code=None,
        addresses=(),
        standings=tuple(Standing(n + 1, name, 12 - n, 40, n % 2) for n, name in enumerate(names)),
        watching=False,
        spectators=("Flo",),
        warnings=("One laptop holds most seats.",),
        changes=(),
    )
    snapshot = Snapshot("waiting", names[:1], room=room, log=(LogLine(1, "Flo", "Good luck!"),))
    RoomLayout(snapshot, "", "", None, print, {}).draw(canvas := Canvas(*size))
    return lines_of(canvas)


@pytest.mark.parametrize("size", SIZES)
def test_all_the_terms_the_standings_and_the_chat_are_in_sight(size):
    text = "\n".join(draw(size, NAMES))
    assert re.findall(r"\b(\d+):(?= )", text.partition("How to play")[0]) == [
        str(card) for card in range(1, 41)
    ]
    assert re.findall(r"(\w+) +won (\d+) of 40", text) == [
        (name, str(12 - n)) for n, name in enumerate(NAMES[:4])
    ]
    wanted = "2 key tiles", "goes first", "on, for everyone", "most seats", "Watching: Flo", "luck!"
    assert [words for words in wanted if words not in text] == []
    assert "…" not in text


@pytest.mark.parametrize("size", SIZES)
def test_no_name_moves_anything_else(size):
    def landmarks(lines):
        pattern = r"won \d+|goes first|another laptop|House rules|[│╭]"
        return [(y, m.start()) for y, line in enumerate(lines) for m in re.finditer(pattern, line)]

    hostile = draw(size, HOSTILE)
    assert landmarks(hostile) == landmarks(draw(size, NAMES))
    assert not re.search("[\x1b\u202e]", "".join(hostile))
