"""Files that are whole or absent, and that only their owner can read."""

import contextlib
import errno
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from p2pcats.errors import Problem

FORMAT = 1
_DRAFT = ".draft-"
#: A draft that is older than this belongs to no running process.
_DRAFT_LIFE = 600.0


class StorageError(Problem):
    """A file could not be used. `cause` names no path, so it can be told to other laptops."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


class Stored(msgspec.Struct, kw_only=True):
    """A JSON file of ours. Fields may be added with defaults; anything else needs a new format."""

    format: int = FORMAT


StoredT = TypeVar("StoredT", bound=Stored)


@contextlib.contextmanager
def explained(doing: str, path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or str(error)
        raise StorageError(f"Cannot {doing} {path}: {cause}. {advice}".rstrip(), cause) from None


def read_up_to(path: Path, limit: int) -> bytes:
    """Read one byte past `limit` at most, so that the caller can refuse a larger file."""
    with explained("read", path), path.open("rb") as file:
        return file.read(limit + 1)


def check_writable(path: Path) -> None:
    """Raise a `Problem` if `write_whole` would fail, or would replace a device or a pipe."""
    with explained("write", path):
        folder = path.absolute().parent
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise Problem(f"Cannot write {path}: {folder} is not a folder that can be written.")
        if path.is_symlink() or (path.exists() and not path.is_file()):
            raise Problem(f"Cannot write {path}: it is not an ordinary file.")


def exists(path: Path) -> bool:
    with explained("look for", path):
        return path.exists()


def write_whole(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Write and sync a file. Without `replace`, one that is already there wins."""
    with explained("write", path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=_DRAFT)
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                sync(descriptor)
            if replace:
                when_released(lambda: os.replace(draft, path))
            else:
                with contextlib.suppress(FileExistsError):
                    os.link(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
        _sync_folder(path.parent)


def remove_old_drafts(folder: Path) -> None:
    """Delete what `write_whole` left here and one level down, when a process was killed."""
    with contextlib.suppress(OSError):
        for draft in (*folder.glob(f"{_DRAFT}*"), *folder.glob(f"*/{_DRAFT}*")):
            if time.time() - draft.stat().st_mtime > _DRAFT_LIFE:
                draft.unlink()


def when_released(change: Callable[[], object]) -> None:
    """Replace or delete a file, which Windows refuses while a virus scanner has it open."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            change()
            return
        time.sleep(0.1)
    change()


def sync(descriptor: int) -> None:
    """Return once the drive has what was written."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        # There, fsync leaves it in the drive's cache. Some file systems can do no better.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def store(path: Path, value: Stored, *, replace: bool = True) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n", replace=replace)


def load(path: Path, kind: type[StoredT]) -> StoredT:
    with explained("read", path):
        return decode(path.read_bytes(), kind, path)


def decode(data: bytes, kind: type[StoredT], path: Path) -> StoredT:
    try:
        if msgspec.json.decode(data, type=Stored).format > FORMAT:
            raise Problem(f"{path} was written by a newer p2pcats. Upgrade to open it.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Problem(f"{path} is damaged ({error}). Restore it, or move it away.") from None


if sys.platform == "win32":
    import msvcrt

    def try_lock(descriptor: int) -> bool:
        # Windows locks keep readers out too, so lock a byte that the file will never have.
        os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _sync_folder(folder: Path) -> None:
        """Windows cannot open a folder, and NTFS journals its entries."""

else:
    import fcntl

    def try_lock(descriptor: int) -> bool:
        """Take a lock that lasts until the file is closed or the process dies."""
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _sync_folder(folder: Path) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
