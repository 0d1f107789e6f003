"""What the user has chosen for this run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2pcats.app.storage.folder import DataFolder


@dataclass(frozen=True)
class Options:
    home: DataFolder
    #: The people at this laptop. Needed before sitting down, but not to watch or resume.
    names: tuple[str, ...] = ()
    #: The bot that plays their seats instead.
    stand_in: str | None = None
    interface: str | None = None
    record: Path | None = None
    move_time: float = 5.0
    debug: bool = False
    drop_after: float | None = None
    spectators: Literal["ask", "allow", "refuse"] = "ask"
