"""An entry's own working folder, and the processes that run in it."""

import os
import tempfile
from pathlib import Path

from msgspec.structs import replace

from p2pcats.bots.plugins.source import BUILT_IN, Source
from p2pcats.bots.process.client import BotProcess
from p2pcats.bots.process.timers import LoadProofTimer
from p2pcats.bots.process.watchdog import READINGS
from p2pcats.bots.tournament.files import PackedFile, unpack
from p2pcats.errors import Problem

# Otherwise each entry that uses numpy keeps a thread spinning for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workspace:
    """A temporary folder with a copy of the entry's, or empty if the entry is not a folder."""

    def __init__(self, source: Source, files: tuple[PackedFile, ...]) -> None:
        try:
            self._temporary = tempfile.TemporaryDirectory(
                prefix="p2pcats-entry-", ignore_cleanup_errors=True
            )
        except OSError as error:
            raise Problem(f"cannot make a folder for an entry: {error.strerror}") from None
        self._folder = Path(self._temporary.name).resolve()
        unpack(files, self._folder)
        self._original = str(Path(source.origin).parent) if files else "."
        #: The plugin, as it is loaded here.
        self.source = source if source == BUILT_IN else replace(source, workdir="")
        if files:
            self.source = replace(self.source, origin=str(self._folder / Path(source.origin).name))

    def start_process(self, log: Path, move_time: float) -> BotProcess:
        variables = _ONE_THREAD | os.environ.copy() | {"PWD": str(self._folder)}
        variables.pop("OLDPWD", None)
        if paths := variables.get("PYTHONPATH"):
            variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
        return BotProcess(
            log,
            folder=self._folder,
            environment=variables,
            timer=LoadProofTimer,
            tick=min(move_time, 5) / READINGS,
        )

    def with_original_paths(self, text: str) -> str:
        """A message about the copy, made to name the files that its author knows."""
        return text.replace(str(self._folder), self._original)

    def close(self) -> None:
        self._temporary.cleanup()
