"""Turns the characters that a terminal sends into keys and clicks, with no I/O.

prompt-toolkit's parser types out any escape sequence that it does not know or that arrives slowly.
This one finds where a sequence ends from its syntax (ECMA-48, and xterm's exceptions to it), and
drops those that it does not know. No sequence gives a letter, Enter or Esc.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

ESC = "\x1b"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
#: Alt with some keys looks like the start of a sequence, so most are given up after this long.
GIVE_UP_AFTER = 2.0
_MAX_SEQUENCE = 64
_MAX_PASTE = 4096

_UNFINISHED = re.compile(
    r"""\x1b\x1b?(
        \[ (?!\d+\$\Z) [ -?]*  # CSI, in which rxvt alone ends some keys with a dollar
      | \[\[                   # the Linux console's function keys
      | [NO] [0-9;]*           # SS2 and SS3
      | [ -/]+ | \?            # other escapes, and the VT52's keypad
    )?""",
    re.VERBOSE,
)
# The old mouse reports end with a fixed number of bytes, of any value.
_AWAITS_BYTE = re.compile(r"\x1b\x1b?\[(M.{0,2}|t.?|T.{0,5})", re.DOTALL)
# OSC, DCS, APC, PM and SOS run until BEL or ESC \.
_STRING = re.compile(r"\x1b\x1b?[]P_^X]")
_AFTER_ESC = "[NO]P_^X\\"
# The one-byte forms of those, which are not valid UTF-8 and so may arrive as surrogate escapes.
_EIGHT_BIT = {chr(base + ord(char)): char for char in _AFTER_ESC for base in (0x40, 0xDC40)}

_MOUSE = re.compile(r"\x1b\[(?:(<?)(\d+);(\d+);(\d+)([Mm])|M(.)(.)(.))", re.DOTALL)
_CURSOR = re.compile(r"\x1b\[(\d+);(\d+)R")
_LEFT_BUTTON, _WHEEL = 0, {64: "scroll-up", 65: "scroll-down"}
_CONTROLS = {"\r": "enter", "\n": "enter", "\b": "backspace", "\x7f": "backspace", "\t": "tab"}


class DecodedKey(Struct, frozen=True):
    #: A lower-case character, or a name such as "enter", "c-w", "alt-b" or "paste".
    name: str
    #: What it types, if anything.
    text: str = ""


class Click(Struct, frozen=True):
    x: int
    y: int


class CursorReport(Struct, frozen=True):
    x: int
    y: int


Event: TypeAlias = DecodedKey | Click | CursorReport


class Decoder:
    def __init__(self) -> None:
        self._pending = ""
        #: Whether a pending ESC is no longer a possible key press, but may still begin a sequence.
        self._spent = False
        self._paste: str | None = None
        self._high_surrogate = ""
        self._fed_at = 0.0

    def feed(self, text: str, now: float) -> list[Event]:
        if not text:
            return []
        in_csi = (self._pending + text).lstrip(ESC).startswith("[")
        if now - self._fed_at > GIVE_UP_AFTER and not in_csi:
            self._pending, self._spent = "", False
        self._fed_at = now
        return [event for char in self._characters(text) for event in self._take(char)]

    def flush(self) -> list[Event]:
        """Call when nothing has come for a moment: a pending ESC was the Esc key."""
        if self._spent or not self._pending or self._pending.strip(ESC):
            return []
        presses, self._pending, self._spent = len(self._pending), ESC, True
        return [DecodedKey("escape")] * presses

    def _characters(self, text: str) -> Iterator[str]:
        """Windows sends an emoji as two surrogates, perhaps in two reads."""
        for char in text:
            high, self._high_surrogate = self._high_surrogate, ""
            if "\ud800" <= char <= "\udbff":
                self._high_surrogate = char
            elif high and "\udc00" <= char <= "\udfff":
                yield (high + char).encode("utf-16", "surrogatepass").decode("utf-16")
            else:
                yield char

    def _take(self, char: str) -> Iterator[Event]:
        if self._paste is not None:
            self._paste = _capped(self._paste + char, _MAX_PASTE)
            if self._paste.endswith(PASTE_END):
                yield DecodedKey("paste", self._paste.removesuffix(PASTE_END))
                self._paste = None
            return
        before, spent = self._pending, self._spent
        self._pending, self._spent = "", False
        if spent and char not in _AFTER_ESC:
            before = ""
        if char == "\x03":
            yield DecodedKey("c-c")
        elif char == ESC:
            if before == ESC * 2:
                yield DecodedKey("escape")
            self._pending = ESC if before.strip(ESC) or not before else ESC * 2
            self._spent = bool(_STRING.fullmatch(before))
        elif _AWAITS_BYTE.fullmatch(before):
            yield from self._extend(before + char)
        elif char in _EIGHT_BIT:
            yield from self._extend(ESC + _EIGHT_BIT[char])
        elif _STRING.fullmatch(before):
            self._pending = "" if char == "\a" else before
        elif before and (" " <= char <= "~" or not before.strip(ESC)):
            yield from self._extend(before + char)
        else:
            yield from _plain_key(char)

    def _extend(self, sequence: str) -> Iterator[Event]:
        if any(kind.fullmatch(sequence) for kind in (_UNFINISHED, _AWAITS_BYTE, _STRING)):
            self._pending = _capped(sequence, _MAX_SEQUENCE)
        elif sequence.endswith(PASTE_START):
            self._paste = ""
        elif not sequence.startswith(ESC * 2):
            yield from _meaning(sequence)
        elif _MOUSE.fullmatch(sequence[1:]):  # Esc was pressed while the mouse moved
            yield from (DecodedKey("escape"), *_meaning(sequence[1:]))
        else:  # Alt with an arrow, as rxvt and macOS send it
            yield from _with_alt(_meaning(sequence[1:]))


def _capped(text: str, limit: int) -> str:
    """Drop from near the end, as the start and the very end say what it is."""
    return text if len(text) <= limit else text[: limit - 8] + text[-8:]


def _plain_key(char: str) -> Iterator[DecodedKey]:
    if char in _CONTROLS:
        yield DecodedKey(_CONTROLS[char])
    elif char < " ":
        yield DecodedKey(f"c-{chr(ord(char) + 64).lower()}")
    elif not ("\x80" <= char <= "\x9f" or "\ud800" <= char <= "\udfff"):
        yield DecodedKey("space" if char == " " else char.lower(), char)


def _with_alt(events: Iterator[Event]) -> Iterator[DecodedKey]:
    return (DecodedKey(f"alt-{event.name}") for event in events if isinstance(event, DecodedKey))


def _meaning(sequence: str) -> Iterator[Event]:
    known = ANSI_SEQUENCES.get(sequence)
    if mouse := _MOUSE.fullmatch(sequence):
        yield from _mouse(mouse)
    elif cursor := _CURSOR.fullmatch(sequence):
        yield CursorReport(int(cursor[2]) - 1, int(cursor[1]) - 1)
    elif isinstance(known, tuple):
        yield DecodedKey(f"alt-{known[-1].value}")
    elif known is None and len(sequence) == 2:
        yield from _with_alt(_plain_key(sequence[1]))
    elif known not in (None, Keys.ControlM, Keys.Ignore):
        yield DecodedKey(known.value.strip("<>"))


def _mouse(report: re.Match[str]) -> Iterator[Event]:
    if report[5]:
        button, x, y = map(int, report.group(2, 3, 4))
        button -= 0 if report[1] else 32
    else:
        button, x, y = (ord(byte) % 0x100 - 32 for byte in report.group(6, 7, 8))
    if report[5] == "m":  # a release
        return
    if button == _LEFT_BUTTON:
        yield Click(x - 1, y - 1)
    elif button in _WHEEL:
        yield DecodedKey(_WHEEL[button])
