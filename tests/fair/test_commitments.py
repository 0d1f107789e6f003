from collections import Counter

import pytest

from p2pcats.fair import commit, digest, pick

CONTEXT = digest("context")


def test_a_commitment_depends_on_context_value_and_salt():
    openings = [
        (CONTEXT, b"cat", b"salt"),
        (digest("elsewhere"), b"cat", b"salt"),
        (CONTEXT, b"dog", b"salt"),
        (CONTEXT, b"cat", b"pepper"),
        (CONTEXT, b"cats", b"alt"),
    ]
    assert len({commit(*opening) for opening in openings}) == len(openings)


def test_a_pick_depends_on_the_context_and_on_every_value_in_its_place():
    draws = [
        (CONTEXT, [b"a", b"b"]),
        (digest("elsewhere"), [b"a", b"b"]),
        (CONTEXT, [b"b", b"a"]),
        (CONTEXT, [b"a", b"c"]),
        (CONTEXT, [b"c", b"b"]),
        (CONTEXT, [b"ab"]),
    ]
    assert len({pick(*draw, [2**64]) for draw in draws}) == len(draws)


def test_one_honest_value_makes_two_dice_uniform_and_independent():
    rolls = Counter(
        pick(CONTEXT, [bytes(32), digest("honest", i), bytes(32)], [6, 6]) for i in range(7200)
    )
    assert set(rolls) == {(a, b) for a in range(6) for b in range(6)}
    # Chi-squared with 35 degrees of freedom passes 66.6 once in a thousand.
    assert sum((seen - 200) ** 2 / 200 for seen in rolls.values()) < 66.6


def test_a_pick_has_no_modulo_bias():
    # Without rejection, half of the picks would land in the lowest third of this range.
    third = 2**254
    picks = pick(CONTEXT, [b"value"], [3 * third] * 3000)
    assert 900 < sum(number < third for number in picks) < 1100


def test_a_choice_of_one_needs_no_luck():
    assert pick(CONTEXT, [b"value"], [1]) == (0,)


@pytest.mark.parametrize("bound", [0, -1, 2**256 + 1])
def test_an_impossible_bound_is_the_callers_mistake(bound):
    with pytest.raises(ValueError, match="cannot pick"):
        pick(CONTEXT, [b"value"], [bound])
