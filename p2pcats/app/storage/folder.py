"""The data folder."""

import contextlib
import hashlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from p2pcats import paths
from p2pcats.app.storage.files import Stored, exists, load, read_up_to, store
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.games.rules import BadRules, Rules
from p2pcats.text import without_joiners


class Settings(Stored):
    name: str | None = None
    #: The games whose guided first game has been played.
    taught: list[str] = []  # noqa: RUF012 - msgspec copies an empty list
    #: How the full screen is drawn: "ascii", "unicode", or "auto" to ask the terminal.
    look: str = "auto"
    #: Which of the five opponents to play.
    level: int | None = None
    #: The names of those who have shared this laptop.
    guests: list[str] = []  # noqa: RUF012
    #: By game, the house rules that were last set in a waiting room.
    rules: dict[str, dict[str, Any]] = {}  # noqa: RUF012


class _Identity(Stored):
    name: str
    seed: Annotated[bytes, Meta(min_length=32, max_length=32)]


class DataFolder(Struct, frozen=True):
    path: Path

    @classmethod
    def default(cls) -> Self:
        return cls(paths.data_folder())

    @property
    def plugins(self) -> Path:
        return self.path / paths.PLUGINS

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def records(self) -> Path:
        return self.path / "records"

    @property
    def hands(self) -> Path:
        return self.path / "hands"

    @property
    def unfinished(self) -> Path:
        return self.path / "unfinished"

    def settings(self) -> Settings:
        path = self.path / "settings.json"
        return load(path, Settings) if exists(path) else Settings()

    def save_settings(self, settings: Settings) -> None:
        store(self.path / "settings.json", settings)

    def remember_name(self, name: str) -> None:
        settings = self.settings()
        settings.name = name
        self.save_settings(settings)

    def identity(self, name: str) -> bytes:
        """The seed of this name's signing key, which is made on first use."""
        # Hashed, so that no name means anything to the file system.
        stem = hashlib.sha256(without_joiners(name).casefold().encode()).hexdigest()[:32]
        path = self.path / "keys" / f"{stem}.json"
        if not exists(path):
            store(path, _Identity(name, secrets.token_bytes(32)), replace=False)
        return load(path, _Identity).seed

    def identities(self) -> Iterator[tuple[str, bytes]]:
        """Each name and its seed. A damaged file is reported only when its own name is used."""
        for path in (self.path / "keys").glob("*.json"):
            with contextlib.suppress(Problem):
                identity = load(path, _Identity)
                yield identity.name, identity.seed


def load_rules(path: Path | None, game: str) -> Rules:
    """One game's rules from the file that `--rules` names, or else the standard ones."""
    if path is None:
        return GAMES[game].rules.read({})
    from p2pcats.games.rulesfile import MAX_RULES_FILE, read_rules  # not for the first screen

    try:
        return read_rules(read_up_to(path, MAX_RULES_FILE))[game]
    except BadRules as problem:
        raise BadRules(f"{path}: {problem}") from None
