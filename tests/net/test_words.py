import re

import pytest

from p2pcats.net.words import WORDS, code_password, new_code, spoken, tidy_code


def test_there_is_a_word_for_every_byte_and_none_begins_another():
    assert len(set(WORDS)) == len(WORDS) == 256
    assert not [(a, b) for a in WORDS for b in WORDS if a != b and b.startswith(a)]
    assert spoken(b"\x00\xff\x01\x02", 3) == "acorn-zebra-actor"


def test_new_codes_differ_and_are_digits_unlike_the_table_words():
    codes = {new_code() for _ in range(20)}
    assert len(codes) > 10
    for code in codes:
        assert re.fullmatch("[0-9]{4}-[0-9]{4}", code)
        assert tidy_code(code) == code


@pytest.mark.parametrize("typed", ["0827-1936", " 08 27 19 36\n", "０８２７－１９３６", "٠٨٢٧١٩٣٦"])
def test_a_code_is_proved_as_the_bare_digits_that_the_first_release_makes_of_it(typed):
    assert (tidy_code(typed), code_password(typed)) == ("0827-1936", "08271936")


@pytest.mark.parametrize(
    "typed", ["Otter Banjo COMET", "otterbanjocomet", " ot-ter--banjo comet\n"]
)
def test_the_first_releases_codes_are_read_in_any_case_and_spacing(typed):
    assert tidy_code(typed) == code_password(typed) == "otter-banjo-comet"


def test_a_code_of_other_words_is_tidied_alike():
    assert tidy_code("Otter my Cat") == tidy_code("otter-mycat") != tidy_code("otter")
