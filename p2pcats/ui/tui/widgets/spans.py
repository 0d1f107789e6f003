"""Text measured in terminal cells, so that no name or chat can push a panel out of place."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from prompt_toolkit.utils import get_cwidth

from p2pcats.text import FLAG_LETTERS

#: A style, and words that are never read as markup.
Span: TypeAlias = tuple[str, str]
Text: TypeAlias = str | Sequence[Span]

JOINER, _NON_JOINER = "\u200d", "\u200c"
_NEVER_DRAWN = frozenset({"Cc", "Cf", "Cs", "Co", "Me", "Zl", "Zp"})
# Terminals disagree about the width of what these modify: emoji variants and skin tones.
_MODIFIERS = frozenset(map(chr, [*range(0xFE00, 0xFE10), *range(0x1F3FB, 0x1F400)]))
_MOST_IN_A_CELL = 4


@lru_cache(maxsize=4096)
def cells(words: str) -> tuple[str, ...]:
    """What goes in each cell. The second cell of a wide character is empty."""
    row: list[str] = []
    for char in words.translate(FLAG_LETTERS):
        joins = char in (JOINER, _NON_JOINER) and not "".join(row[-2:])[-1:].isascii()
        if char in _MODIFIERS or (unicodedata.category(char) in _NEVER_DRAWN and not joins):
            continue
        if size := get_cwidth(char):
            row += [char, ""][:size]
        elif row:
            base = -1 if row[-1] else -2
            row[base] = (row[base] + char)[:_MOST_IN_A_CELL]
    return tuple(row)


def spans(text: Text, style: str = "") -> Sequence[Span]:
    return [(style, text)] if isinstance(text, str) else text


def width(text: Text) -> int:
    return sum(len(cells(words)) for _, words in spans(text))


def head(words: str, room: int) -> str:
    """As much of the start as fits."""
    row = cells(words)
    room = max(room, 0)
    splits_one = 0 < room < len(row) and not row[room]
    return "".join(row[: room - splits_one])


def tail(words: str, room: int) -> str:
    """As much of the end as fits."""
    return "".join(cells(words)[-room:]) if room > 0 else ""


def shortened(name: str, room: int) -> str:
    """Cut from the middle, because names that clash differ only by the number at their end."""
    return name if width(name) <= room else f"{head(name, room - 3)}…{tail(name, 2)}"


def padded(words: str, room: int) -> str:
    words = shortened(words, room)
    return words + " " * (room - width(words))


@lru_cache(maxsize=2048)
def wrapped(words: str, room: int) -> tuple[str, ...]:
    """Break at spaces, and anywhere in a word too long for a line, such as a Chinese sentence."""
    room = max(room, 2)
    lines = [""]
    for word in ("".join(cells(word)) for word in words.split()):
        joined = f"{lines[-1]} {word}".lstrip()
        if width(joined) > room >= width(word):
            lines.append(word)
            continue
        while width(joined) > room:
            lines[-1] = head(joined, room)
            joined = joined.removeprefix(lines[-1]).lstrip()
            lines.append("")
        lines[-1] = joined
    return tuple(lines)


def flowed(paragraphs: Sequence[Text], room: int) -> list[Text]:
    """Wrap whatever is in one style. A line of several spans was laid out by its maker."""
    lines: list[Text] = []
    for paragraph in map(spans, paragraphs):
        if len(paragraph) == 1:
            style, words = paragraph[0]
            lines += [[(style, line)] for line in wrapped(words, room)]
        else:
            lines.append(paragraph)
    return lines
