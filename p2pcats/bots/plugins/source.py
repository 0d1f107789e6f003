"""Where a plugin's code comes from: a file, a folder with a `bot.py`, or an entry point."""

import os
from pathlib import Path

from msgspec import Struct

from p2pcats.bots.faults import BadBot

MAIN_FILE = "bot.py"


class Source(Struct, frozen=True):
    """A plugin that has not been imported."""

    #: The file's stem, the folder's name, or the entry point's name.
    name: str
    #: Where it is from, for people: a file's path, or a package and its version.
    origin: str
    #: An entry point's "module" or "module:object". Empty for a file.
    target: str = ""
    #: A file's text. It travels with the job, so edits and other machines change nothing.
    code: bytes = b""
    #: The folder that it runs in. Empty for wherever the program runs.
    workdir: str = ""


BUILT_IN = Source("p2pcats", "built in", "p2pcats.bots.builtin.plugin")


def read_source(path: Path) -> Source:
    """A `.py` file, or a folder that holds a `bot.py`."""
    try:
        if not path.is_dir():
            return Source(path.stem, str(path.absolute()), code=path.read_bytes())
        folder = path.resolve()
        if file := main_file(folder):
            return Source(folder.name, str(file), code=file.read_bytes(), workdir=str(folder))
        # An unpacked archive often adds a level.
        inner = next((each for each in sorted(path.iterdir()) if main_file(each)), None)
    except OSError as error:
        raise BadBot(f"cannot read {path}: {error.strerror}") from None
    raise BadBot(f"{path} has no {MAIN_FILE}" + (f"; there is one in {inner}" if inner else ""))


def main_file(folder: Path) -> Path | None:
    """The folder's `bot.py`, in any letter case."""
    names = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []
    found = [name for name in names if name.lower() == MAIN_FILE]
    return folder / max(found) if found else None  # lower case sorts last
