"""What the user has chosen for this run."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from p2pcats.app.storage.folder import DataFolder


class Options(Struct, frozen=True):
    home: DataFolder
    #: The people at this laptop's keyboard. With none and no phones, the usual name is taken.
    names: tuple[str, ...] = ()
    #: The bot that plays their seats instead.
    stand_in: str | None = None
    interface: str | None = None
    record: Path | None = None
    move_time: float = 5.0
    debug: bool = False
    drop_after: float | None = None
    spectators: Literal["ask", "allow", "refuse"] = "ask"
    #: How many seats are kept for people on phones.
    phones: int = 0
    #: Whether a program is at the keyboard. It plays one game, is asked nothing that the first
    #: release did not ask, and neither reads nor changes what is remembered for people.
    script: bool = False
