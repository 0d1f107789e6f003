"""What a bot's failure looks like to the people at the table, and to its author."""

import traceback
from pathlib import Path

from msgspec import Struct

from p2pcats.errors import Problem
from p2pcats.text import clean

_KIT = Path(__file__).parent
_MAX_DETAIL = 8000


class BadBot(Problem):
    """A bot that cannot be found, loaded or seated."""


class Fault(Struct, frozen=True):
    #: One safe line that follows the bot's name: "raised KeyError: 3".
    summary: str
    #: The traceback, if there is one.
    detail: str = ""


def fault_from(error: BaseException) -> Fault:
    """Describe an exception from a plugin, with a traceback that starts in the plugin's code."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and _is_plumbing(report.stack[0].filename):
        del report.stack[0]
    summary = f"raised {type(error).__name__}: {report}".removesuffix(": ")
    if report.stack:
        place = report.stack[-1]
        for frame in report.stack:
            if frame.filename == report.stack[0].filename:
                place = frame
        summary = f"{clean(summary, 140)} ({Path(place.filename).name}, line {place.lineno})"
    return Fault(clean(summary), printable("".join(report.format())))


def authors_frames(dump: str) -> str:
    """A stack dump from faulthandler, without the frames of the kit."""
    frames = dump.splitlines(keepends=True)
    return printable("".join(f for f in frames if str(_KIT) not in f and '"<string>"' not in f))


def printable(text: str) -> str:
    """The end of a bot's output, with its lines kept but nothing that could steer a terminal."""
    return "".join(char for char in text[-_MAX_DETAIL:] if char.isprintable() or char == "\n")


def _is_plumbing(filename: str) -> bool:
    folder = Path(filename).parent
    in_kit = folder in (_KIT, _KIT / "plugins", _KIT / "process")
    return in_kit or folder.name in ("pluggy", "importlib") or filename.startswith("<")
