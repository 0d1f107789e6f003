"""Decides which entries can play. One that cannot is rejected with the reason, and stops nobody."""

import glob
import hashlib
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from p2pcats.bots.arena.entrants import Entrant, check_starts
from p2pcats.bots.arena.plan import MAX_BOTS
from p2pcats.bots.faults import BadBot
from p2pcats.bots.plugins.finder import find, probe_in
from p2pcats.bots.plugins.loader import NAME, PluginContents
from p2pcats.bots.plugins.source import BUILT_IN, MAIN_FILE, Source, main_file
from p2pcats.bots.process import client
from p2pcats.bots.process.driver import BotConfig
from p2pcats.bots.process.pool import ProcessPool
from p2pcats.bots.process.waiting import result_of
from p2pcats.bots.tournament.files import PackedFile, pack
from p2pcats.bots.tournament.workspace import Workspace
from p2pcats.errors import Problem
from p2pcats.text import clean

_MAX_REASON = 500


@dataclass(frozen=True)
class Entry(Entrant):
    #: Its folder as it was when the tournament began. Empty if it is not a folder.
    files: tuple[PackedFile, ...]
    log_name: str

    def digest(self) -> str:
        digest = hashlib.sha256(super().digest().encode())
        for file in self.files:
            digest.update(f"{file.path!a} {len(file.data or b'')}\n".encode())
            digest.update(file.data or b"")
        return digest.hexdigest()


@dataclass(frozen=True)
class Rejected:
    spec: str
    reason: str


def expand(specs: Sequence[str], out: Path | None) -> list[str]:
    """Expand `entries/*` where no shell has. A lone folder with no `bot.py` holds the entries."""
    if len(specs) == 1 and os.path.isdir(specs[0]) and not main_file(Path(specs[0])):
        specs = [os.path.join(glob.escape(specs[0]), "*")]
    expanded = []
    for spec in specs:
        matches = sorted(glob.glob(spec)) if "*" in spec and not os.path.exists(spec) else []
        expanded += matches or [spec]
    entries = [spec for spec in expanded if not _is_generated(spec, out)]
    if len(entries) > MAX_BOTS:
        raise Problem(f"a tournament has at most {MAX_BOTS} entries, not {len(entries)}")
    return entries


@dataclass(frozen=True)
class Admission:
    game: str
    seats: int
    move_time: float
    plugins: Path
    logs: Path
    #: Holds the seed, so it is never copied with an entry that it lies in.
    out: Path | None

    def decide(self, specs: Sequence[str], jobs: int) -> tuple[list[Entry], list[Rejected]]:
        with ThreadPoolExecutor(jobs) as threads, closing(ProcessPool()) as pool:
            futures = [threads.submit(self._verdict, pool, *each) for each in enumerate(specs, 1)]
            verdicts = [result_of(future) for future in futures]
        entries = [each for each in verdicts if isinstance(each, Entry)]
        return entries, [each for each in verdicts if isinstance(each, Rejected)]

    def _verdict(self, pool: ProcessPool, number: int, spec: str) -> Entry | Rejected:
        pool.check_open()
        stem = re.sub(r"[^\w-]+", "-", Path(spec).name.removesuffix(".py"))[:40]
        log_name = f"{number}-{stem}.log"
        with closing(_TrialLoad(self, pool, number, self.logs / log_name)) as trial:
            try:
                if os.path.isfile(spec) and Path(spec).suffix.lower() not in (".py", ""):
                    raise BadBot("it is neither a .py file nor a folder; unpack any archive first")
                config, about = find(spec, self.plugins, trial.survey)
                if not NAME.fullmatch(about.name):
                    raise BadBot(f"'{clean(about.name, 40)}' cannot name a bot")
                about.check(self.game, self.seats)
                options = [(key, _reachable(text, trial.files)) for key, text in config.options]
                config = replace(config, options=tuple(options))
                trial.check_starts(config)
                return Entry(spec, config, about, trial.files, log_name)
            except BadBot as problem:
                reason = trial.with_original_paths(str(problem))
                if reason.startswith(f"{spec} "):
                    reason = "it" + reason.removeprefix(spec)
                return Rejected(spec, clean(reason, _MAX_REASON))


class _TrialLoad:
    """The last plugin that was surveyed, loaded just as it will be in a game."""

    def __init__(self, admission: Admission, pool: ProcessPool, number: int, log: Path) -> None:
        self._admission = admission
        self._pool = pool
        self._number = number
        self._log = log
        self._open = ExitStack()
        self.files: tuple[PackedFile, ...] = ()

    def survey(self, source: Source) -> PluginContents:
        self.close()
        folder = _own_folder(source)
        self.files = pack(folder, self._admission.out) if folder else ()
        self._workspace = self._open.enter_context(closing(Workspace(source, self.files)))
        start = partial(self._workspace.start_process, self._log, self._admission.move_time)
        self._process, _ = self._pool.take(self._number, start)
        self._open.callback(self._pool.discard, self._number, self._process)
        return probe_in(self._process, self._workspace.source, client.LOAD_TIME)

    def check_starts(self, config: BotConfig) -> None:
        if config.source is BUILT_IN:  # `find` needed no process for it
            if not config.options:
                return
            self.survey(BUILT_IN)
        copy = replace(config, source=self._workspace.source)
        check_starts(self._process, copy, self._admission.move_time)

    def with_original_paths(self, text: str) -> str:
        return self._workspace.with_original_paths(text) if self.files else text

    def close(self) -> None:
        self._open.close()
        self.files = ()


def _own_folder(source: Source) -> Path | None:
    """The folder that is the entry. `ann/bot.py` means `ann`, unless the command runs inside it."""
    if source.workdir:
        return Path(source.workdir)
    file = Path(source.origin)
    is_main = not source.target and file.name.lower() == MAIN_FILE
    return file.parent if is_main and not Path.cwd().is_relative_to(file.parent.resolve()) else None


def _reachable(option: str, files: tuple[PackedFile, ...]) -> str:
    """An option that names a file here must still find it from the entry's working folder."""
    own = any(file.path == Path(option).as_posix() for file in files)
    return os.path.abspath(option) if os.path.isfile(option) and not own else option


def _is_generated(spec: str, out: Path | None) -> bool:
    """Whether a `*` took in what Python or this command made beside the entries."""
    is_out = out is not None and os.path.abspath(spec) == os.path.abspath(out)
    return Path(spec).name in ("__pycache__", "__MACOSX") or (is_out and not main_file(Path(spec)))
