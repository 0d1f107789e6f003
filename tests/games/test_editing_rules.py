"""House rules changed by typing, as in a waiting room."""

import pytest

from p2pcats.games import GAMES
from p2pcats.games.rules import BadRules

TROPHY, HAPPY = (GAMES[name].rules.read({}) for name in ("trophy", "happy"))
REAL_BOX = {"balls": {"1-8": 5, "9-10": 4, "11-16": 3, "17": 1, "18-20": 3, "21-30": 2, "31-40": 1}}


@pytest.mark.parametrize(
    ("rules", "key", "typed", "written"),
    [
        (TROPHY, "rounds", "3", {"rounds": 3}),
        (TROPHY, " Rounds", " 3 Rounds.\r\n", {"rounds": 3}),
        (TROPHY, "turn_limit", "12", {"turn_limit": 12}),
        (HAPPY, "balls", "1-8: 5, 17: 1", REAL_BOX),
        (HAPPY, "balls", "Cards 1 to 8 = 5 balls and 17 1", REAL_BOX),
        (HAPPY, "tiles", "3 ball, 0 key", {"tiles": {"ball": 3, "key": 0}}),
        (HAPPY, "tiles", "Balls: 3; keys=0", {"tiles": {"ball": 3, "key": 0}}),
    ],
)
def test_a_typed_rule_is_the_same_as_in_a_file_and_can_be_put_back(rules, key, typed, written):
    edited = rules.edited(key, typed)
    assert edited == rules.read(written) == rules.read(edited.written()) != rules
    assert edited.edited(key, "Standard") == rules


def test_what_is_shown_for_a_rule_can_be_typed_for_it():
    box = HAPPY.read(REAL_BOX | {"tiles": {"card": 1}})
    typed = HAPPY
    for rule in box.editable():
        typed = typed.edited(rule.key, rule.value)
    assert typed == box


@pytest.mark.parametrize(
    ("rules", "key", "typed", "reason"),
    [
        (TROPHY, "rounds", "0", "from 1 to 100"),
        (TROPHY, "rounds", "2.5", "from 1 to 100"),
        (TROPHY, "rounds", "", "from 1 to 100"),
        (TROPHY, "balls", "3", "The rules are rounds and turn_limit"),
        (HAPPY, "balls", "41: 2", "A card must be a number from 1 to 40"),
        (HAPPY, "balls", "1-8: 4, 17", "a card or a range"),
        (HAPPY, "balls", "7: 0", "from 1 to 48"),
        (HAPPY, "balls", "1: 2, " * 100, "longer than 400"),
        (HAPPY, "tiles", "0 ball", "ball tiles must be a number from 1"),
        (HAPPY, "tiles", "2 mice", "The kinds are ball, card and key"),
    ],
)
def test_a_rule_that_cannot_be_read_is_refused_with_the_reason(rules, key, typed, reason):
    with pytest.raises(BadRules, match=reason):
        rules.edited(key, typed)
