"""An unfinished game on disk: this laptop's secrets, and all that it has signed or accepted.

Each line is a CRC-32 in hex, a space, and JSON. A line is synced before anything in it is sent,
so only the last can be half written, and nobody has seen what it held. Any other damage may hide
something that was sent, so it is reported to the node as lost and is never cut off.
"""

import contextlib
import os
import secrets
import time
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Self

import msgspec

from p2pcats.app.snapshots import Unfinished
from p2pcats.app.storage.files import (
    Stored,
    decode,
    explained,
    sync,
    try_lock,
    when_released,
    write_whole,
)
from p2pcats.app.storage.folder import DataFolder
from p2pcats.errors import Problem
from p2pcats.table.terms import Terms

_SUFFIX = ".game"
_NOTHING_LOST = "Nothing that was sent is lost: once that is mended, run `p2pcats resume`."


class UnreadableJournal(Problem):
    """Its first line cannot be used, so the game can only be set aside."""


class LocalSeat(msgspec.Struct):
    """A seat that this laptop runs."""

    seat: int
    identity: bytes
    secret: bytes
    #: The bot that holds the seat in its own name, or None for a person.
    bot: str | None
    #: Set for a person on a phone.
    token: str | None = None
    bot_plays: bool = False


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
    hints: bool = True
    #: The waiting room to go back to: its id, the link that ran it, and its packed results.
    room: bytes | None = None
    host: bytes | None = None
    results: bytes | None = None


class JournalEntry(msgspec.Struct, omit_defaults=True):
    """Each later line."""

    entries: list[bytes] = []
    addresses: dict[int, tuple[str, int]] = {}
    #: By seat, a new `token` and `bot_plays`.
    people: dict[int, tuple[str | None, bool]] = {}
    #: The last line of a game that is kept only for the sake of others.
    over: bool = False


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

    def add(self, entry: JournalEntry) -> None:
        line = _line(entry)
        with explained("save the game in", self.path, _NOTHING_LOST):
            self._file.seek(self._end)
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
            sync(self._file.fileno())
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
            when_released(lambda: self.path.unlink(missing_ok=True))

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
            data = self._file.readall()
            *lines, tail = data.split(b"\n")
            self._end = len(data) - len(tail)
            # Zeros may stand where whole lines were, and a last line may lack only its line end.
            if b"\0" in tail or _content(tail[:-1]):
                lines.append(tail)
                self._end = len(data) + self._file.write(b"\n")
            first, *later = [_content(line) for line in lines] or [None]
            if first is None:
                raise UnreadableJournal(
                    f"{self.path} is damaged where this laptop's secrets were, so the game cannot "
                    "go on. `p2pcats resume --abandon` sets it aside."
                )
            try:
                self.setup = decode(first, JournalHeader, self.path)
                Terms(self.setup.terms)
            except Problem as problem:
                raise UnreadableJournal(str(problem)) from None
            self._file.truncate(self._end)
        #: What the node had saved when this was opened, and whether some of that may be missing.
        self.entries: list[bytes] = []
        self.lost = None in later
        for content in filter(None, later):
            entry = msgspec.json.decode(content, type=JournalEntry)
            self.entries += entry.entries
            self.setup.addresses |= entry.addresses
            for place in self.setup.places:
                if place.seat in entry.people:
                    place.token, place.bot_plays = entry.people[place.seat]


def unfinished(home: DataFolder, names: Collection[str] = ()) -> list[Unfinished]:
    """The games, or these people's, that are not open elsewhere. The likeliest is first."""
    wanted = {name.casefold() for name in names}
    games = [game for game in _unfinished(home) if wanted <= {n.casefold() for n in game.mine}]
    return sorted(games, key=lambda game: (game.over, -game.played))


def _unfinished(home: DataFolder) -> Iterator[Unfinished]:
    with explained("list", home.unfinished):
        paths = list(home.unfinished.glob(f"*{_SUFFIX}"))
    for path in paths:
        with contextlib.suppress(OSError):
            with path.open("r+b") as file:
                if not try_lock(file.fileno()):
                    continue
                file.seek(0)
                first, status = file.readline(), os.fstat(file.fileno())
                file.seek(max(0, status.st_size - len(_OVER)))
                over = file.read() == _OVER
            if first:
                yield _described(path, first, status.st_mtime, over)
            else:
                path.unlink()  # `destroy` was interrupted


def _described(path: Path, first: bytes, played: float, over: bool) -> Unfinished:
    try:
        setup = decode(_content(first.removesuffix(b"\n")) or b"", JournalHeader, path)
        terms = Terms(setup.terms)
    except Problem:
        # Still listed, so that resuming it says what is wrong and it can be abandoned.
        return Unfinished(path, "A game that cannot be read", (path.name,), (), played)
    mine = tuple(terms.names[place.seat] for place in setup.places if not place.bot)
    return Unfinished(path, terms.game.title, terms.names, mine, played, over)


def _line(value: msgspec.Struct) -> bytes:
    content = msgspec.json.encode(value)
    return b"%08x %s\n" % (zlib.crc32(content), content)


def _content(line: bytes) -> bytes | None:
    """The JSON of a line, given without its line end, if its checksum is right."""
    content = line[9:]
    return content if content and line == b"%08x %s" % (zlib.crc32(content), content) else None


_OVER = _line(JournalEntry(over=True))
