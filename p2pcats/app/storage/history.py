"""The games in the records folder, and who usually wins them."""

import re
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from p2pcats.app.storage.files import explained, read_up_to
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.history_cache import (
    CachedOutcome,
    Finding,
    HistoryCache,
    content_hash,
    file_stamp,
)
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.progress import OnProgress, ignore_progress
from p2pcats.text import listed, look_alike_key

if TYPE_CHECKING:
    from p2pcats.table.outcome import Outcome

SUFFIX = ".p2pcats"
#: How a record's name begins: when its game began, in UTC.
NAME_TIME = "%Y-%m-%d-%H%M%S"
# How many seconds of verifying a killed process can lose.
_SAVE_INTERVAL = 5


@dataclass(frozen=True)
class PastGame:
    record: Path
    began: float
    result: CachedOutcome

    @property
    def title(self) -> str:
        return GAMES[self.result.game].title

    @property
    def when(self) -> str:
        return time.strftime("%d %b %Y %H:%M", time.localtime(self.began))

    @property
    def ending(self) -> str:
        """Such as "Ann won". A name proves nothing, so show a cheat's with `result.reason`."""
        result = self.result
        if result.verdict == "cheated":
            return f"{result.accused} cheated"
        return f"{listed(result.winners)} won" if result.verdict == "fair" else "Unfinished"

    @property
    def scoreline(self) -> str:
        """Such as "Ann (12), Bo (30)", or only the names if there is no final score."""
        result = self.result
        if result.verdict != "fair":
            return ", ".join(result.players)
        scores = zip(result.players, result.scores, strict=True)
        return ", ".join(f"{name} ({'dropped' if n is None else n})" for name, n in scores)

    def as_json(self) -> dict[str, Any]:
        began = datetime.fromtimestamp(self.began, UTC).isoformat(timespec="seconds")
        fields = msgspec.to_builtins(msgspec.structs.replace(self.result, accused=None))
        return {"record": str(self.record), "began": began, **fields}


@dataclass(frozen=True)
class UnreadableRecord:
    record: Path
    reason: str


@dataclass
class WinCount:
    name: str
    wins: int = 0
    played: int = 0

    def __str__(self) -> str:
        return f"{self.wins} of {self.played} ({self.wins / self.played:.0%})"


@dataclass
class _RecordFile:
    path: Path
    began: float
    size: int
    stamp: str
    #: None until it has been read.
    finding: Finding | None


class GameHistory:
    """Making one is quick, and lists the records that were verified before.

    `read_new` verifies the rest. While it runs on one thread, another may read the lists.
    """

    def __init__(self, home: DataFolder) -> None:
        self._cache = HistoryCache(home)
        files = [self._look_at(path) for path in record_paths(home)]
        self._files = sorted(files, key=lambda file: (file.began, file.stamp), reverse=True)

    @property
    def games(self) -> list[PastGame]:
        """Newest first."""
        return [
            PastGame(file.path, file.began, file.finding)
            for file in self._files
            if isinstance(file.finding, CachedOutcome)
        ]

    @property
    def unreadable(self) -> list[UnreadableRecord]:
        return [
            UnreadableRecord(file.path, file.finding)
            for file in self._files
            if isinstance(file.finding, str)
        ]

    @property
    def unread(self) -> int:
        return sum(file.finding is None for file in self._files)

    def read_new(self, on_progress: OnProgress = ignore_progress) -> None:
        """Verify each record that is new or has changed, the newest first."""
        unread = [file for file in self._files if file.finding is None]
        done, total = 0, sum(file.size for file in unread) or 1
        save_at = time.monotonic() + _SAVE_INTERVAL

        def within_a_file(part: int, whole: int) -> None:
            on_progress(done + file.size * part // whole, total)

        try:
            for file in unread:
                try:
                    file.finding = self._read(file, within_a_file)
                except Problem as problem:
                    # Not cached: a permission or an upgrade can mend it without changing it.
                    file.finding = str(problem)
                done += file.size
                on_progress(done, total)
                if time.monotonic() > save_at:
                    self._cache.save()
                    save_at = time.monotonic() + _SAVE_INTERVAL
            self._cache.keep_only({file.stamp for file in self._files})
        finally:
            self._cache.save()

    def _look_at(self, path: Path) -> _RecordFile:
        try:
            with explained("read", path):
                status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Problem("It is not an ordinary file.")
        except Problem as problem:
            return _RecordFile(path, 0, 0, "", str(problem))
        began = _time_in(path.name) or status.st_mtime
        stamp = file_stamp(path.name, status)
        return _RecordFile(path, began, status.st_size, stamp, self._cache.by_stamp(stamp))

    def _read(self, file: _RecordFile, on_progress: OnProgress) -> Finding:
        # Imported here, so that a history with nothing new opens without the cryptography.
        from p2pcats.table.outcome import Outcome
        from p2pcats.table.record import MAX_RECORD, Damaged, read_record

        data = read_up_to(file.path, MAX_RECORD)
        hashed = content_hash(data)
        if (finding := self._cache.by_hash(hashed)) is None:
            try:
                finding = _result_of(Outcome.of(read_record(data, on_progress=on_progress)))
            except Damaged as damage:
                finding = f"It is damaged: {damage}."
        self._cache.add(file.stamp, hashed, finding)
        return finding


def win_counts(games: list[PastGame]) -> dict[str, list[WinCount]]:
    """By game, each name's wins in fair games, the most first. A shared win counts for each.

    Two records of one game count once. A name is spelt as in its first game in the list.
    """
    counts: dict[str, dict[str, WinCount]] = {name: {} for name in GAMES}
    fair = {game.result.digest: game.result for game in games if game.result.verdict == "fair"}
    keys = {name: look_alike_key(name) for name in {n for r in fair.values() for n in r.players}}
    for result in fair.values():
        for name in result.players:
            count = counts[result.game].setdefault(keys[name], WinCount(name))
            count.played += 1
            count.wins += name in result.winners
    return {
        game: sorted(each.values(), key=lambda count: (-count.wins, count.played, count.name))
        for game, each in counts.items()
        if each
    }


def record_paths(home: DataFolder) -> list[Path]:
    return list(home.records.glob(f"*{SUFFIX}"))


def remember_result(home: DataFolder, path: Path, record: bytes, outcome: "Outcome") -> None:
    """Spare the history from verifying a record that was checked as it was played."""
    cache = HistoryCache(home)
    with suppress(OSError):
        cache.add(file_stamp(path.name, path.stat()), content_hash(record), _result_of(outcome))
        cache.save()


def _result_of(outcome: "Outcome") -> CachedOutcome:
    return msgspec.convert(outcome, CachedOutcome, from_attributes=True)


def _time_in(name: str) -> float | None:
    """A copied folder may lose its files' times, but not their names."""
    if start := re.match(r"(2\d{3}-\d\d-\d\d)-(\d{6})", name):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{start[1]}T{start[2]}Z").timestamp()
    return None
