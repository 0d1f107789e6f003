"""An entry's folder as data, so that it runs from a copy, here or on another machine."""

import stat
from dataclasses import dataclass
from pathlib import Path

from p2pcats.bots.faults import BadBot
from p2pcats.errors import Problem

MAX_BYTES = 200_000_000
MAX_FILES = 10_000
# Tools make these beside an author's work. A virtual environment is left out under any name.
_LEFT_OUT = {".git", ".hg", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store"}
_LEFT_OUT |= {"__pycache__", "__MACOSX"}


@dataclass(frozen=True)
class PackedFile:
    #: Inside the folder, with forward slashes.
    path: str
    #: None for a folder.
    data: bytes | None
    executable: bool = False


def pack(folder: Path, private: Path | None) -> tuple[PackedFile, ...]:
    """Read a folder whole, or refuse it before reading any. The folder `private` is left out."""
    try:
        found = _listing(folder, private and private.resolve())
        return tuple(
            PackedFile(
                path.relative_to(folder).as_posix(),
                None if stat.S_ISDIR(mode) else path.read_bytes(),
                bool(mode & stat.S_IXUSR),
            )
            for path, mode in found
        )
    except OSError as error:
        raise BadBot(f"cannot read {error.filename}: {error.strerror}") from None


def unpack(files: tuple[PackedFile, ...], folder: Path) -> None:
    try:
        for file in files:
            path = folder / file.path
            if file.data is None:
                path.mkdir(exist_ok=True)
            else:
                path.write_bytes(file.data)
                path.chmod(0o700 if file.executable else 0o600)
    except OSError as error:
        raise Problem(f"cannot copy an entry to {folder}: {error.strerror}") from None


def _listing(folder: Path, private: Path | None) -> list[tuple[Path, int]]:
    """Every file and folder with its mode, parents first. Links are followed."""
    found, size, unread = [], 0, [(folder, {folder.resolve()})]
    while unread:
        parent, ancestors = unread.pop()
        for path in sorted(parent.iterdir()):
            if path.name in _LEFT_OUT or not (path.is_file() or path.is_dir()):
                continue
            if path.is_dir():
                real = path.resolve()
                if real in ancestors or real == private or (path / "pyvenv.cfg").exists():
                    continue
                unread.append((path, ancestors | {real}))
            status = path.stat()
            found.append((path, status.st_mode))
            size += status.st_size
            if size > MAX_BYTES or len(found) > MAX_FILES:
                raise BadBot(
                    f"its folder holds over {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files"
                )
    return found
