"""Text from people: made safe to show, compared as names, and read as commands."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

MAX_NAME = 20
MAX_CHAT = 200
MAX_TYPED = 200

# Controls, invisible formatting (which includes the direction marks), surrogates, private use.
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Co"})
# The formatting that writing needs: the non-joiner and the joiner (Persian, Indic scripts, emoji)
# and Mongolian's vowel separator. Tags spell the flags of regions, after a black flag.
_JOINERS = "\u200c\u200d\u180e"
_TAGS = "".join(map(chr, range(0xE0020, 0xE0080)))
_BLACK_FLAG = "\U0001f3f4"

# What `clean` may keep although it draws nothing, or only a gap. Screens leave out skin tones too.
_INVISIBLE = re.compile(
    f"[{_JOINERS}\u034f\u17b4\u17b5\u180b-\u180f\u2065\ufe00-\ufe0f\ufff0-\ufff8"
    "\U000e0000-\U000e0fff\U0001f3fb-\U0001f3ff]"
)
#: Terminals disagree about the width of a flag, so screens draw its country's two letters.
FLAG_LETTERS = {0x1F1E6 + number: ord("A") + number for number in range(26)}
_BLANK = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")

# Letters of other scripts, mostly Cyrillic and Greek, that are drawn like a Latin letter in either
# case. The first table is for those whose two cases resemble different letters.
_BEFORE_FOLDING = str.maketrans("νυϲϹ‘’ʼ‐–—−", "vucC'''----")
_AFTER_FOLDING = str.maketrans(
    "аαɑвβсԁеεɡнһηіιӏıјϳкκмμνоοօрρԛѕтτԝхχуүυζ",
    "aaabbcdeeghhhiiiijjkkmmnoooppqsttwxxyyyz",
)

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}


def clean(text: str, limit: int = MAX_CHAT) -> str:
    """Return `text` as one line of at most `limit` characters that cannot steer a terminal."""
    kept = [" "]
    for char in " ".join(text[: limit * 8].split()):
        if unicodedata.category(char) not in _UNSAFE or _joins(kept[-1], char):
            kept.append(char)
    return " ".join("".join(kept).split())[:limit].rstrip()


def _joins(previous: str, char: str) -> bool:
    if char in _TAGS:
        return previous == _BLACK_FLAG or previous in _TAGS
    return char in _JOINERS and not previous.isascii() and previous not in _JOINERS


def without_joiners(name: str) -> str:
    """A cleaned name as the first release spells it, on its screens and in its files."""
    return clean("".join(char for char in name if char not in _JOINERS + _TAGS))


@lru_cache(maxsize=256)
def look_alike_key(name: str) -> str:
    """Equal for names that cannot be told apart. For comparing only: never show or store it.

    It ignores case, width, invisible characters, and which script a Latin-looking letter is from.
    Accents count, and ASCII names are equal only if they differ in nothing but case and spacing.
    """
    visible = _BLANK.sub(" ", _INVISIBLE.sub("", clean(name)))
    drawn = "".join(c for c in visible.translate(FLAG_LETTERS) if unicodedata.category(c) != "Me")
    letters = unicodedata.normalize("NFD", drawn).translate(_BEFORE_FOLDING)
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", letters).casefold())
    return " ".join(folded.translate(_AFTER_FOLDING).split())


def typed_words(line: str) -> list[str]:
    """Split a typed command or move into lower-case words and numbers in ASCII digits.

    Case, width, accents and punctuation are ignored: "Red 3, for B5!" is red, 3, for, b, 5, and
    "Twenty-five" is 25.
    """
    letters = unicodedata.normalize("NFKD", clean(line, MAX_TYPED)).casefold().replace("ı", "i")
    bare = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    words: list[str] = []
    previous = ""
    for word in re.findall(r"[^\W\d_]+|\d+", bare):
        if _NUMBERS.get(previous, 0) >= 20 and 0 < _NUMBERS.get(word, 0) < 10:
            words[-1] = str(_NUMBERS[previous] + _NUMBERS[word])
        else:
            words.append(str(int(word) if word.isdecimal() else _NUMBERS.get(word, word)))
        previous = word
    return words


def listed(words: list[str] | tuple[str, ...]) -> str:
    """Join words as a sentence would: "Ann, Bo and Cy"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listed_seats(names: Sequence[str], seats: Iterable[int]) -> str:
    return listed([names[seat] for seat in seats])


def counted(count: int, noun: str) -> str:
    """Return "1 ball" or "3 balls"."""
    return f"{count} {noun}" + "s" * (count != 1)
