"""From the characters that a terminal sends to keys and clicks."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pcats.ui.keyboard.decoder import GIVE_UP_AFTER, Click, DecodedKey, Decoder
from p2pcats.ui.tui.widgets.layouts import latin_key
from tests.ui.sequences import BY_HAND, sequence

K, ESCAPE = DecodedKey("k", "k"), DecodedKey("escape")


def decoded(*pieces, pause=0.3):
    decoder, events = Decoder(), []
    for number, piece in enumerate(pieces):
        events += decoder.feed(piece, number * pause) + decoder.flush()
    return events


@pytest.mark.parametrize(
    ("sent", "events"),
    [
        (
            "K \r\x7f\x17",
            [
                DecodedKey("k", "K"),
                DecodedKey("space", " "),
                *map(DecodedKey, ["enter", "backspace", "c-w"]),
            ],
        ),
        ("\x1b[A\x1bOB\x1b[Z\x1b[1;5D", [*map(DecodedKey, ["up", "down", "s-tab", "c-left"])]),
        ("\x1b\x7f\x1bm\x1b\r", [*map(DecodedKey, ["alt-backspace", "alt-m", "alt-enter"])]),
        ("\x1b\x1b[D\x1b[1;3D", [DecodedKey("alt-left")] * 2),
        ("\x1b", [ESCAPE]),
        ("\x1b\x1b\x1b", [ESCAPE] * 3),
        ("\x1b\x1b[<35;1;1M", [ESCAPE]),
        ("\x1b[<0;5;7M\x1b[<0;5;7m\x1b[32;5;7M\x1b[M %'", [Click(4, 6)] * 3),
        ("\x1b[<64;1;1M\x1b[Ma!!", [DecodedKey("scroll-up"), DecodedKey("scroll-down")]),
        ("\x1b[200~a\x1b[Ab\r\x1b[201~k", [DecodedKey("paste", "a\x1b[Ab\r"), K]),
        ("\x1b[M#\xe9\x1b[M#mmk", [K]),  # two bytes of a report made one character
        ("\x1b]stuck\x03k", [DecodedKey("c-c"), K]),
        ("\udc9b1;2m\udcffk", [K]),
        (f"\x1b[<1;{'1' * 9000};1Mk", [K]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_sent_gives_these_events(sent, events):
    assert decoded(sent) == events


def test_an_emoji_sent_as_two_surrogates_is_one_key():
    assert decoded("\ud83d\udc9b") == decoded("\ud83d", "\udc9b") == [DecodedKey("💛", "💛")]


def test_no_sequence_gives_a_letter_or_enter_wherever_it_is_cut():
    rng = random.Random(1)
    for sent in [*BY_HAND, *(sequence(rng) for _ in range(400))]:
        *meant, last = decoded(sent + "k")
        assert last == K, sent
        for key in (event for event in meant if isinstance(event, DecodedKey)):
            assert len(key.name) > 1 and key.name not in ("enter", "space", "escape"), sent
        for cut in range(1, len(sent)):
            # A lone ESC and then silence is all that the Esc key sends too.
            if sent[:cut].strip("\x1b"):
                assert decoded(sent[:cut], sent[cut:], "k") == [*meant, K], (sent, cut)
            elif sent[1] in "[O]P_^X":
                assert decoded(sent[:cut], sent[cut:], "k") == [ESCAPE, *meant, K], sent


def test_alt_with_a_key_that_begins_a_sequence_does_not_leave_the_keyboard_dead():
    assert decoded("\x1b]", "k", pause=GIVE_UP_AFTER + 1) == [K]
    assert decoded("\x1b", "P", pause=GIVE_UP_AFTER + 1) == [ESCAPE, DecodedKey("p", "P")]
    assert decoded("\x1b[", "\r") == [DecodedKey("enter")]


def test_the_end_of_a_mouse_report_is_never_too_late():
    assert decoded("\x1b", "[<35;4", "1;3M", pause=60) == [ESCAPE]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.text("\x1b\x1b[[<;01MmOP]\\~R$\x9b\ud83d\udc31é\0", max_size=8), max_size=5))
def test_ctrl_c_works_after_anything(junk):
    assert decoded(*junk, "\x03")[-1] == DecodedKey("c-c")


@pytest.mark.parametrize(
    ("typed", "key"), [("лκלنㅏｋ", "k"), ("йضㅂ", "q"), ("？؟", "?"), ("３٣", "3")]
)
def test_other_layouts_give_the_key_in_the_same_place(typed, key):
    assert {latin_key(char) for char in typed} == {key}
