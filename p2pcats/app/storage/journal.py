"""An unfinished game on disk: this laptop's secrets, and all that it has signed or accepted.

Each line is a CRC-32 in hex, a space, and JSON. A line is synced before anything in it is sent,
so only the last can be half written, and nobody has seen what it held.
"""

import contextlib
import os
import secrets
import time
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from p2pcats.app.storage.files import Stored, decode, explained, try_lock, write_whole
from p2pcats.app.storage.folder import DataFolder
from p2pcats.errors import Problem
from p2pcats.table.terms import Terms

_SUFFIX = ".game"
_NOTHING_LOST = "Nothing that was sent is lost: once that is mended, run `p2pcats resume`."


class LocalSeat(msgspec.Struct):
    """A seat that this laptop runs."""

    seat: int
    identity: bytes
    secret: bytes
    #: The bot that holds the seat in its own name, or None for a person.
    bot: str | None


class JournalHeader(Stored):
    """The first line."""

    terms: bytes
    places: list[LocalSeat]
    began: float
    opener: str
    record: str | None = None
    #: The rest is for games over the network.
    link: bytes | None = None
    port: int | None = None
    code: str | None = None
    addresses: dict[int, tuple[str, int]] = {}  # noqa: RUF012 - msgspec copies an empty dict


class JournalEntry(msgspec.Struct, omit_defaults=True):
    """Each later line."""

    entries: list[bytes] = []
    addresses: dict[int, tuple[str, int]] = {}


@dataclass(frozen=True)
class Unfinished:
    path: Path
    title: str
    players: tuple[str, ...]
    mine: tuple[str, ...]
    played: float

    @property
    def when(self) -> str:
        return time.strftime("%d %b %H:%M", time.localtime(self.played))

    def __str__(self) -> str:
        return f"{self.title}: {', '.join(self.players)} ({self.when})"


class Journal:
    """Holds the game's lock from when it is opened, so that no seat is ever run twice."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained("open", path):
            self._file = path.open("r+b", buffering=0)
        try:
            self._lock()
            self._read()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, home: DataFolder, setup: JournalHeader) -> Self:
        path = home.unfinished / f"{secrets.token_hex(8)}{_SUFFIX}"
        write_whole(path, _line(setup))
        return cls(path)

    def add(self, addition: JournalEntry) -> None:
        line = _line(addition)
        with explained("save the game in", self.path, _NOTHING_LOST):
            self._file.seek(self._end)
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
            os.fsync(self._file.fileno())
        self._end += len(line)

    def close(self) -> None:
        self._file.close()

    def destroy(self) -> None:
        """Delete the secrets."""
        if self._file.closed:
            return
        with explained("delete", self.path):
            # Windows deletes only a closed file. Emptied first, it cannot be resumed in between.
            self._file.truncate(0)
            self.close()
            self.path.unlink(missing_ok=True)

    def _lock(self) -> None:
        # Whoever is listing the games holds each lock for an instant.
        for _ in range(10):
            if try_lock(self._file.fileno()):
                return
            time.sleep(0.02)
        raise Problem("That game is already open in another window.")

    def _read(self) -> None:
        with explained("read", self.path):
            self._file.seek(0)
            lines = self._file.readall().splitlines(keepends=True)
            contents = [_content(line) for line in lines]
            while contents and contents[-1] is None:
                contents.pop()
            if not contents or None in contents:
                raise Problem(f"{self.path} is damaged, and resuming could make a seat sign twice.")
            first, *later = filter(None, contents)
            self.setup = decode(first, JournalHeader, self.path)
            self._end = sum(map(len, lines[: len(contents)]))
            self._file.truncate(self._end)
        #: What the node had saved when this was opened.
        self.entries: list[bytes] = []
        for content in later:
            addition = msgspec.json.decode(content, type=JournalEntry)
            self.entries += addition.entries
            self.setup.addresses |= addition.addresses


def unfinished(home: DataFolder, names: Collection[str] = ()) -> list[Unfinished]:
    """The games, or these people's, that are not open elsewhere. The latest is first."""
    wanted = {name.casefold() for name in names}
    games = [game for game in _unfinished(home) if wanted <= {n.casefold() for n in game.mine}]
    return sorted(games, key=lambda game: game.played, reverse=True)


def _unfinished(home: DataFolder) -> Iterator[Unfinished]:
    for path in home.unfinished.glob(f"*{_SUFFIX}"):
        with contextlib.suppress(OSError), path.open("r+b") as file:
            first = file.readline()
            if not first or not try_lock(file.fileno()):
                continue
            played = os.fstat(file.fileno()).st_mtime
            try:
                setup = decode(_content(first) or b"", JournalHeader, path)
                terms = Terms(setup.terms)
            except Problem:
                # Still listed, so that resuming it says what is wrong and it can be abandoned.
                yield Unfinished(path, "A game that cannot be read", (path.name,), (), played)
                continue
            mine = tuple(terms.names[place.seat] for place in setup.places if not place.bot)
            yield Unfinished(path, terms.game.title, terms.names, mine, played)


def _line(value: msgspec.Struct) -> bytes:
    content = msgspec.json.encode(value)
    return b"%08x %s\n" % (zlib.crc32(content), content)


def _content(line: bytes) -> bytes | None:
    content = line[9:-1]
    return content if content and line == b"%08x %s\n" % (zlib.crc32(content), content) else None
