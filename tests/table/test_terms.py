import msgpack
import pytest

from p2pcats.table.terms import BadTerms, Terms, check_names, unused_name
from tests.tables import make_seats

TERMS, _ = make_seats("trophy", 2)
VERSION, GAME, RULES, STARTER, (ANN, BO) = msgpack.unpackb(TERMS.raw)


def written(protocol=VERSION, game=GAME, rules=RULES, starter=STARTER, players=(ANN, BO)):
    return msgpack.packb([protocol, game, rules, starter, players])


def test_any_change_makes_another_table():
    assert Terms(written()).id == TERMS.id
    changes = [{"starter": 1}, {"players": [BO, ANN]}, {"rules": RULES | {"rounds": 9}}]
    assert len({TERMS.id, *(Terms(written(**change)).id for change in changes)}) == 4


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"protocol": 2}, "protocol 2"),
        ({"game": "poker"}, "no game called"),
        ({"rules": {"rounds": 1}}, "do not spell out"),
        ({"starter": 2}, "no seat"),
        ({"players": [ANN]}, "2 to 5 players"),
        ({"players": [ANN, ["Ann", *BO[1:]]]}, "same name or key"),
        ({"players": [ANN, ["Bo", *ANN[1:]]]}, "same name or key"),
        ({"players": [ANN, ["Bo", b"\1" + bytes(31), *BO[2:]]]}, "not a real key"),
        ({"players": [ANN, ["B" * 21, *BO[1:]]]}, "cannot be read"),
    ],
)
def test_terms_that_cannot_be_played_are_refused(change, complaint):
    with pytest.raises(BadTerms, match=complaint):
        Terms(written(**change))


def test_names_that_look_alike_are_shown_apart():
    twin = ["a\u202enn\x07", *BO[1:]]
    assert Terms(written(players=[ANN, twin])).names == ("Ann", "ann 2")
    assert unused_name("x" * 20, ["X" * 20]) == "x" * 18 + " 2"


def named(*names):
    return make_seats("trophy", len(names), names=names)[0]


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (("Ann\u200b", "Ann"), ("Ann 2", "Ann")),
        (("Ann\ufe0f", "Ann"), ("Ann\ufe0f 2", "Ann")),
        ((" Ann", "Ann", "Ann 2"), ("Ann 3", "Ann", "Ann 2")),
        (("ann", "Ann"), ("ann", "Ann")),
        (("\x07", "Cat"), ("Cat 2", "Cat")),
        (("🐈\u200d⬛\u200b", "🐈\u200d⬛"), ("🐈\u200d⬛ 2", "🐈\u200d⬛")),
    ],
)
def test_a_clean_name_keeps_its_spelling_but_no_table_starts_with_its_twin(names, shown):
    terms = named(*names)
    assert terms.names == shown
    with pytest.raises(BadTerms, match=r"seats? 1"):
        check_names(terms.players)


@pytest.mark.parametrize("name", ["Bo\u200b", "Bo ", "\x1bBo"])
def test_a_name_that_is_not_clean_is_refused_even_with_no_twin(name):
    with pytest.raises(BadTerms, match=r"seat 2, '.*', has hidden characters"):
        check_names(named("Ann", name).players)


@pytest.mark.parametrize("twin", ["\u0410nn", "\uff21nn", "\u3164"])
def test_a_name_in_other_letters_or_in_none_is_refused(twin):
    with pytest.raises(BadTerms, match=r"seats 1 and 2 cannot be told apart|seat 2, '.u3164'"):
        check_names(named("Ann", twin).players)


def test_honest_names_in_any_script_are_taken_as_they_are():
    names = ("Ann", "Ann 2", "Аня", "علی\u200cرضا", "🐈\u200d⬛")
    check_names(named(*names).players)
    assert named(*names).names == names
