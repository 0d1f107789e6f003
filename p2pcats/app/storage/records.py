"""Records on disk: keeping them, verifying them, and going through them again."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from p2pcats.app.profile import Profile
from p2pcats.app.snapshots import Moment
from p2pcats.app.storage import friends
from p2pcats.app.storage.files import Stored, load, read_up_to, store, write_whole
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.history import NAME_TIME, SUFFIX, record_paths, remember_result
from p2pcats.app.storage.journal import JournalHeader
from p2pcats.errors import Problem
from p2pcats.games import View
from p2pcats.games.luck import LuckSection
from p2pcats.games.state import State
from p2pcats.progress import OnProgress, ignore_progress
from p2pcats.table.comparison import Comparison, compare
from p2pcats.table.explain import explain
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome
from p2pcats.table.record import MAX_RECORD, Damaged, read_record, write_record
from p2pcats.table.referee import Referee
from p2pcats.table.seat import knowing
from p2pcats.table.terms import BadTerms, Terms, check_names, fingerprint
from p2pcats.text import clean, listed_seats

__all__ = ["Damaged", "Replay", "Verified", "keep_record", "latest_record"]


class _Hands(Stored):
    """The faces that a seat saw, each under the hex of its sealed card's first point."""

    faces: dict[str, int]


def keep_record(home: DataFolder, setup: JournalHeader, node: Node) -> Path:
    """Write the record and, apart from it, the hands of the people here. Return its path."""
    terms, dealer = node.referee.terms, node.referee.dealer
    for place in setup.places:
        if not place.bot:
            faces = {
                held.card.a.hex(): int(node.seats[place.seat].face(dealer, slot))
                for slot, held in dealer.slots.items()
                if held.holder == place.seat
            }
            store(_hands_path(home, terms, place.seat), _Hands(faces))
    when = time.strftime(NAME_TIME, time.gmtime(setup.began))
    path = home.records / f"{when}-{terms.game.name}-{terms.id[:4].hex()}{SUFFIX}"
    record = write_record(node.referee)
    write_whole(path, record)
    remember_result(home, path, record, Outcome.of(node.referee))
    if setup.record:
        path = Path(setup.record)
        write_whole(path, record)
    return path


def latest_record(home: DataFolder) -> Path:
    records = record_paths(home)
    if not records:
        raise Problem(f"There is no record in {home.records} yet. Play a game, or name a file.")
    return max(records, key=lambda path: path.stat().st_mtime_ns)


@dataclass(frozen=True)
class Signer:
    name: str
    fingerprint: str
    #: Whether this machine holds the key.
    mine: bool
    status: friends.Status


class Verified:
    """A record that has been checked. Making one raises `Damaged` if the file is."""

    def __init__(
        self, home: DataFolder, path: Path, on_progress: OnProgress = ignore_progress
    ) -> None:
        self._referee = referee = read_record(read_up_to(path, MAX_RECORD), on_progress=on_progress)
        terms = referee.terms
        self.outcome = Outcome.of(referee)
        keys = [player.key for player in terms.players]
        seats = friends.look_up(home, terms.names, keys)
        self.signers = [
            Signer(name, fingerprint(key), seat.status == "mine", seat.status)
            for name, key, seat in zip(terms.names, keys, seats, strict=True)
        ]
        self.house_rules = terms.rules.changes(len(self.signers))
        self.signatures = sum(1 for _ in referee.since(0))
        #: Sentences on what could mislead a reader of this record.
        self.warnings = [seat.sentence for seat in seats if seat.status == "changed"]
        try:
            check_names(terms.players)
        except BadTerms as problem:
            self.warnings.append(f"Warning: {problem}. Go by the seats and the keys.")
        self.one_laptop = len({player.link for player in terms.players}) == 1

    def explanation(self) -> Iterator[str]:
        return explain(self._referee)

    def luck(self) -> list[LuckSection]:
        terms = self._referee.terms
        return terms.game.luck(terms.game.view(self._referee.dealer.state, None), terms.names)

    @staticmethod
    def compare(records: Mapping[str, "Verified"]) -> Comparison:
        return compare({name: verified._referee for name, verified in records.items()})


class Replay:
    """A checked record as a sequence of moments, from my seat if I have its hands."""

    def __init__(
        self,
        home: DataFolder,
        path: Path,
        name: str | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> None:
        self._states: list[State] = []
        self._referee = read_record(read_up_to(path, MAX_RECORD), self._keep_state, on_progress)
        terms = self._referee.terms
        self.game, self.names, self.rules = terms.game, terms.names, terms.rules
        self.outcome = Outcome.of(self._referee)
        if not self._states:
            self._states.append(terms.start())

        seats = [s for s in range(len(self.names)) if _hands_path(home, terms, s).exists()]
        wanted = clean(name or Profile(home).name or "").casefold()
        named = [seat for seat in seats if self.names[seat].casefold() == wanted]
        if name and not named:
            kept = listed_seats(self.names, seats) or "nobody"
            raise Problem(f"This laptop has no hand of {clean(name)}'s here, only that of {kept}.")
        #: Whose hand is shown, or None for a spectator's view.
        self.seat = next(iter(named or seats), None)
        self._faces: dict[int, int] = {}
        #: Why a hand that was kept is not shown.
        self.trouble: str | None = None
        if self.seat is not None:
            try:
                self._faces = _read_faces(_hands_path(home, terms, self.seat), self._referee)
            except Problem as problem:
                self.seat, self.trouble = None, f"{problem} The game is shown without that hand."

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, number: int) -> Moment:
        """`views[seat]` is the one to show."""
        number = range(len(self))[number]
        state = self._states[number]
        public = self.game.view(state, None)
        views: dict[int | None, View[Any]] = {None: public, self.seat: public}
        # Somebody else's record may go on past the last hand that was seen here.
        if self.seat is not None and self._faces.keys() >= set(state.face_down(self.seat)):
            views[self.seat] = self.game.view(knowing(state, self.seat, self._faces), self.seat)
        before = len(self._states[number - 1].history) if number else 0
        return Moment(views, state.history[before:])

    def _keep_state(self, referee: Referee) -> None:
        state = referee.dealer.state
        if len(state.history) > (len(self._states[-1].history) if self._states else 0):
            self._states.append(state.copy())


def _read_faces(path: Path, referee: Referee) -> dict[int, int]:
    """By slot, the faces that a seat saw."""
    seen, faces = load(path, _Hands).faces, {}
    for slot, held in referee.dealer.slots.items():
        if (face := seen.get(held.card.a.hex())) is not None:
            if face not in held.shuffle.faces:
                raise Problem(f"{path} is damaged: it has a card that is not in the deck.")
            faces[slot] = face
    return faces


def _hands_path(home: DataFolder, terms: Terms, seat: int) -> Path:
    return home.hands / f"{terms.id.hex()}-{seat}.json"
