"""The folder that `--out` names. A run adds its games as they finish, and carries on from them."""

import mmap
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec

from p2pcats.app.storage.files import Stored, explained, load, store, try_lock, write_whole
from p2pcats.bots.arena.plan import Fixture, Plan
from p2pcats.bots.arena.saved import GAMES_FILE, SavedGame, read_games
from p2pcats.bots.arena.spreadsheet import STANDINGS_FILE, Rows, as_csv
from p2pcats.errors import Problem
from p2pcats.text import clean, listed

_RUN_FILE = "run.json"
_ELSEWHERE = "Choose another folder for --out."
_SETTINGS = {
    "command": "command",
    "game": "game",
    "seats": "--seats",
    "seed": "--seed",
    "rules": "--rules",
    "move_time": "--move-time",
    "opponents": "--against",
}


class _Run(Stored):
    """All that decides a run's games, except how many there are."""

    command: str
    game: str
    seats: int
    seed: int
    rules: dict[str, Any]
    move_time: float
    #: Each bot's digest by its name, in order. The last `opponents` of them are `--against`.
    bots: dict[str, str]
    opponents: int


def seed_of_run(folder: Path) -> int | None:
    """The seed of the run that this folder holds, if it holds one."""
    path = folder / _RUN_FILE
    return load(path, _Run).seed if os.path.exists(path) else None


class ResultsFolder:
    """Opening one never loses a game: the results of any other run are refused."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.path = folder
        self._plan = plan
        self._games = folder / GAMES_FILE

    def __enter__(self) -> Self:
        with explained("write to", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            self._check_no_strangers()
            self._file = self._games.open("a+b")
            try:
                if not try_lock(self._file.fileno()):
                    raise Problem(f"Another run is writing to {self.path}. {_ELSEWHERE}")
                self._check_same_run()
                self._cut_torn_line()
            except BaseException:
                self._file.close()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        with explained("write", self._games):
            self._file.close()

    def earlier_games(self, fixtures: Iterator[Fixture]) -> Iterator[SavedGame]:
        """The games already played. Each takes its fixture from `fixtures`."""
        for saved, fixture in zip(read_games(self._games), fixtures, strict=False):
            players = [self._plan.names[bot] for bot in fixture.lineup]
            if (saved.number, saved.players, saved.deal) != (fixture.number, players, fixture.deal):
                raise Problem(
                    f"{self._games} has another game where game {fixture.number} of this run "
                    f"should be, so the run cannot carry on. {_ELSEWHERE}"
                )
            yield saved

    def add(self, saved: SavedGame) -> None:
        with explained("write", self._games, "The same command carries on from the last game."):
            self._file.write(msgspec.json.encode(saved) + b"\n")
            self._file.flush()

    def write_sheets(self, sheets: Mapping[str, Rows]) -> None:
        for name, rows in sheets.items():
            write_whole(self.path / name, as_csv(rows))

    def _check_no_strangers(self) -> None:
        if not (self.path / _RUN_FILE).exists():
            for path in (self._games, self.path / STANDINGS_FILE):
                if path.exists() and path.stat().st_size:
                    raise Problem(f"{path} exists, with no {_RUN_FILE} beside it. {_ELSEWHERE}")

    def _check_same_run(self) -> None:
        plan, path = self._plan, self.path / _RUN_FILE
        run = _Run(
            plan.command,
            plan.game,
            plan.seats,
            plan.seed,
            plan.rules.spelled(plan.seats),
            plan.move_time,
            {name: bot.digest() for name, bot in zip(plan.names, plan.entrants, strict=True)},
            len(plan.against),
        )
        if not self._games.stat().st_size:
            store(path, run)
        elif changes := _differences(load(path, _Run), run):
            raise Problem(
                f"{self.path} holds the games of another run: {listed(changes)}. "
                "To carry on with that run, undo this. For a new one, choose another --out."
            )

    def _cut_torn_line(self) -> None:
        if self._games.stat().st_size:
            with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as text:
                end = text.rfind(b"\n") + 1
            self._file.truncate(end)


def _differences(old: _Run, new: _Run) -> list[str]:
    changes = [
        f"the {label} is not the same"
        for field, label in _SETTINGS.items()
        if getattr(old, field) != getattr(new, field)
    ]
    for name in old.bots | new.bots:
        if old.bots.get(name) != new.bots.get(name):
            how = "has changed" if name in old.bots else "is new"
            changes.append(f"{clean(name)} {how if name in new.bots else 'is missing'}")
    if not changes and list(old.bots) != list(new.bots):
        changes.append("the bots are in another order")
    return changes
