"""What each record was found to prove, kept so that it need not be verified again.

The records are the only truth. This file can be deleted, damaged, or impossible to write, and
all that is lost is time.
"""

import hashlib
import os
import zlib
from collections.abc import Collection
from contextlib import suppress
from typing import Literal, TypeAlias

import msgspec

from p2pcats.app.storage.files import Stored, load, store
from p2pcats.app.storage.folder import DataFolder
from p2pcats.errors import Problem

# Raise this when the same record would get another finding, as after a fix to the referee.
VERIFIER = 1


class CachedOutcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """The fields of a finished game's JSON, and what a headline may call a cheat."""

    game: str
    players: tuple[str, ...]
    scores: tuple[int | None, ...]
    winners: tuple[str, ...]
    dropped: tuple[str, ...]
    digest: str
    verdict: Literal["fair", "cheated", "unfinished"]
    culprit: str | None = None
    culprit_seat: int | None = None
    culprit_key: str | None = None
    reason: str | None = None
    accused: str | None = None


#: What verifying a record gave: its result, or a sentence on how it is damaged.
Finding: TypeAlias = CachedOutcome | str


class _CacheFile(Stored):
    verifier: int
    #: From a file's stamp to the hash of its content, which saves reading it.
    hashes: dict[str, str]
    #: From that hash to its finding, which saves verifying a file that was only moved or copied.
    findings: dict[str, Finding]
    checksum: int = 0

    def true_checksum(self) -> int:
        return zlib.crc32(msgspec.json.encode([self.hashes, self.findings]))


def file_stamp(name: str, status: os.stat_result) -> str:
    """Differs whenever a file has changed. An edit can keep the mtime, but not a Unix ctime."""
    return f"{name!a} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def content_hash(record: bytes) -> str:
    return hashlib.sha256(record).hexdigest()


class HistoryCache:
    def __init__(self, home: DataFolder) -> None:
        self._path = home.path / "history-cache.json"
        self._file = _CacheFile(VERIFIER, {}, {})
        with suppress(Problem, UnicodeError):
            stored = load(self._path, _CacheFile)
            if (stored.verifier, stored.checksum) == (VERIFIER, stored.true_checksum()):
                self._file = stored
        self._saved = self._file.true_checksum()

    def by_stamp(self, stamp: str) -> Finding | None:
        return self.by_hash(self._file.hashes.get(stamp, ""))

    def by_hash(self, hashed: str) -> Finding | None:
        return self._file.findings.get(hashed)

    def add(self, stamp: str, hashed: str, finding: Finding) -> None:
        self._file.hashes[stamp] = hashed
        self._file.findings[hashed] = finding

    def keep_only(self, stamps: Collection[str]) -> None:
        """Forget the records that were deleted or changed."""
        file = self._file
        file.hashes = {stamp: hashed for stamp, hashed in file.hashes.items() if stamp in stamps}
        wanted = set(file.hashes.values())
        file.findings = {hashed: f for hashed, f in file.findings.items() if hashed in wanted}

    def save(self) -> None:
        self._file.checksum = self._file.true_checksum()
        if self._file.checksum != self._saved:
            with suppress(Problem):
                store(self._path, self._file)
                self._saved = self._file.checksum
