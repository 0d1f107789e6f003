"""Names, chat and typed commands."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pcats.text import clean, look_alike_key, typed_words, without_joiners

BLACK_CAT = "\U0001f408\u200d\u2b1b"
HALF_SPACE = "می\u200cخواهم"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize("text", [BLACK_CAT, HALF_SPACE, SCOTLAND, "ශ්\u200dරී", "അവന്\u200d"])
def test_scripts_and_emoji_keep_their_joiners(text):
    assert clean(f"a {text} b") == f"a {text} b"


@pytest.mark.parametrize("hidden", ["\u200d", "\u200c", "\u202e", "\x1b", "\U000e0067", "\ud83d"])
def test_formatting_that_joins_nothing_is_removed(hidden):
    assert clean(f"{hidden}A{hidden}nn {hidden}") == "Ann"


_AWKWARD = st.sampled_from([*BLACK_CAT, *HALF_SPACE, *SCOTLAND, *" \n\x1b\u202e\u034fA"])


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text(_AWKWARD | st.characters(), max_size=20))
def test_a_name_is_the_same_name_after_the_first_release_has_cleaned_it(text):
    name = clean(text, 12)
    assert clean(name, 12) == name
    stripped = "".join(char for char in name if unicodedata.category(char) != "Cf")
    assert without_joiners(name) == " ".join(stripped.split())
    assert look_alike_key(stripped) == look_alike_key(name)


@pytest.mark.parametrize(
    "names",
    [
        ["Ann", "ANN", " ann ", "Ann\u200b", "A\u034fnn", "Ann\ufe0f", "Ann\u3164", "Ann\u2800"],
        ["Ann", "Аnn", "Αnn", "Ａｎｎ", "𝖠𝗇𝗇", "ΑΝΝ"],
        ["Eve", "Eνe", "Еvе"],
        ["Zoë", "Zoe\u0308", "Zoё", "Zoë\u200d"],
        ["Bo\U0001f44d", "Bo\U0001f44d\U0001f3fd"],
        ["O'Neil", "O’Neil"],
    ],
)
def test_names_that_look_alike_have_one_key(names):
    assert len({look_alike_key(name) for name in names}) == 1


def test_names_that_can_be_told_apart_have_different_keys():
    names = ["Rene", "René", "Ian", "lan", "Bo", "B0", "Amy", "Arny", "Ann B", "AnnB", "Анна"]
    names += ["Anna", "\U0001f408", BLACK_CAT]
    assert len({look_alike_key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["quit", "QUIT.", " ｑｕｉｔ！", "QUİT", "quıt", "qu\u200bit"], ["quit"]),
        (["drop 25", "Drop twenty-five", "drop #025", "drop ٢٥"], ["drop", "25"]),
        (["two twenty", "2, 20"], ["2", "20"]),
        (["20 five", "twenty 5"], ["20", "5"]),
        (["", "?", "\r\n"], []),
    ],
)
def test_a_line_gives_the_same_words_however_it_is_typed(lines, words):
    assert [typed_words(line) for line in lines] == [words] * len(lines)
