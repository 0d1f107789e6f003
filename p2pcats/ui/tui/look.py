"""The last step of drawing: what this terminal is sent for each cell of a canvas."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import starmap

from prompt_toolkit.layout.screen import Char
from prompt_toolkit.output import Output
from prompt_toolkit.utils import get_cwidth

from p2pcats.ui.tui.widgets.spans import JOINER

# Each drawing character, then its stand-in. Lines and blocks are told from their Unicode names.
_PAIRS = '←< →> ↑^ ↓v ▸> ▶> ◀< ◂< ▲^ ▼v »> «< …~ ·. •* −- –- —- ×x ✓+ ✗x ●o ○. ░. ▒: ▀" ▄, ║#'
_SHAPES = "♥& ★* ♣% ◆$ ♠@ ■#"
# Large numerals are drawn with these, and would all look alike if each were a plus.
_HEAVY_CORNERS = "┏. ┓. ┗' ┛' ┣| ┫|"
_STAND_INS = {pair[0]: pair[1] for pair in f"{_PAIRS} {_SHAPES} {_HEAVY_CORNERS}".split()}

# Terminals set up for Chinese, Japanese or Korean may give these two cells each.
_DRAWING_SAMPLE = "─●★"
_EMOJI_SAMPLE = f"\U0001f408{JOINER}\u2b1b"
# Their fonts lack round corners and stars.
_BARE_CONSOLES = re.compile(r"linux|vt\d+|cons25")

_Cell = tuple[str, str]


def stand_in(char: str) -> str | None:
    """The ASCII for a drawing character, or None if it is not one."""
    if char in _STAND_INS:
        return _STAND_INS[char]
    if "\u2580" <= char <= "\u259f":
        return "#"
    if not "\u2500" <= char <= "\u257f":
        return None
    name = set(unicodedata.name(char).split())
    if "DIAGONAL" in name:
        return "/\\X"[ord(char) - 0x2571]
    if "AND" in name:
        return "#" if "DOUBLE" in name else "+"
    if name & {"VERTICAL", "UP", "DOWN"}:
        return ":" if "DASH" in name else "|"
    return "." if "DASH" in name else "=" if "DOUBLE" in name else "-"


class Look:
    """`choice` is "ascii", "unicode", or "auto" to go by what the terminal can show."""

    def __init__(self, choice: str, output: Output) -> None:
        self._output = output
        self._encoding = output.encoding()
        self._automatic = choice not in ("ascii", "unicode")
        can_draw = _encodable("".join(_STAND_INS), self._encoding)
        bare = _BARE_CONSOLES.fullmatch(os.environ.get("TERM", ""))
        self._ascii = choice == "ascii" or (self._automatic and bool(bare or not can_draw))
        self._joins_emoji = False
        self._samples: list[str] = []

    @property
    def ascii_only(self) -> bool:
        return self._ascii

    def measure(self) -> None:
        """Ask how wide the terminal draws some samples. It may answer late, or never."""
        # prompt-toolkit never asks on Windows, but a console that takes escape sequences answers.
        answers = self._output.responds_to_cpr or hasattr(self._output, "vt100_output")
        if answers and not self._ascii:
            self._samples = [_DRAWING_SAMPLE, _EMOJI_SAMPLE]
            for sample in self._samples:
                self._output.write_raw(f"\r{sample}\x1b[6n\r\x1b[K")

    def measured(self, columns: int) -> None:
        """Take the terminal's next answer."""
        sample = self._samples.pop(0) if self._samples else None
        if sample == _DRAWING_SAMPLE:
            # A terminal that does not read UTF-8 draws up to three bytes for each.
            self._ascii = self._automatic and len(sample) < columns <= 3 * len(sample)
        elif sample == _EMOJI_SAMPLE:
            self._joins_emoji = columns == 2

    def chars(self, row: Sequence[_Cell]) -> Iterator[Char]:
        if self._joins_emoji and any(JOINER in text for text, _ in row):
            row = _join_emoji(row)
        if self._ascii:
            return (_ascii_char(text, style, self._encoding) for text, style in row)
        return starmap(_char, row)


def _join_emoji(row: Sequence[_Cell]) -> list[_Cell]:
    """A canvas has room for each part. Put them all in the first one's, and blank the rest."""
    row = list(row)
    for x in reversed(range(len(row) - 3)):
        (first, style), (second, _) = row[x], row[x + 2]
        if first.endswith(JOINER) and _is_emoji(first) and _is_emoji(second):
            row[x] = first + second, style
            row[x + 2 : x + 4] = [(" ", style)] * 2
    return row


def _is_emoji(text: str) -> bool:
    return bool(text) and unicodedata.category(text[0]) == "So" and get_cwidth(text[0]) == 2


@lru_cache(maxsize=8192)
def _char(text: str, style: str) -> Char:
    # Some terminals pull whatever follows a joiner into its cell, so one goes out only where the
    # script needs it: Arabic, and those of India and Sri Lanka.
    char = Char(text if "\u0600" <= text < "\u0e00" else text.rstrip(JOINER), style)
    if JOINER in text:
        char.width = get_cwidth(text[0])
    return char


@lru_cache(maxsize=8192)
def _ascii_char(text: str, style: str, encoding: str) -> Char:
    if drawing := stand_in(text[:1]):
        return _char(drawing, style)
    return _char(text if _encodable(text, encoding) else "?" * get_cwidth(text[0]), style)


def _encodable(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text
