import pytest

from p2pcats.net.words import WORDS, new_code, spoken, tidy_code


def test_there_is_a_word_for_every_byte_and_none_begins_another():
    assert len(set(WORDS)) == len(WORDS) == 256
    assert not [(a, b) for a in WORDS for b in WORDS if a != b and b.startswith(a)]
    assert spoken(b"\x00\xff\x01\x02", 3) == "acorn-zebra-actor"


def test_new_codes_are_three_words_and_differ():
    codes = {new_code() for _ in range(20)}
    assert len(codes) > 10
    for code in codes:
        assert len(code.split("-")) == 3
        assert tidy_code(code) == code


@pytest.mark.parametrize(
    "typed", ["Otter Banjo COMET", "otterbanjocomet", " ot-ter--banjo comet\n"]
)
def test_case_spaces_and_hyphens_do_not_matter(typed):
    assert tidy_code(typed) == "otter-banjo-comet"


def test_a_code_of_other_words_is_tidied_alike():
    assert tidy_code("Otter my Cat") == tidy_code("otter-mycat") != tidy_code("otter")
