"""The bots that take part in a run: checking that each can start, and naming them apart."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from p2pcats.bots.debugging import prints_to_stderr
from p2pcats.bots.faults import BadBot
from p2pcats.bots.plugins.finder import find, probe_in
from p2pcats.bots.plugins.loader import About, PluginContents, survey
from p2pcats.bots.plugins.source import BUILT_IN, Source
from p2pcats.bots.plugins.spec import split
from p2pcats.bots.process import client
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import Answer, BotConfig, seated
from p2pcats.bots.process.server import BotServer
from p2pcats.text import clean, look_alike_key

_MAX_QUALIFIER = 40


@dataclass(frozen=True)
class Entrant:
    spec: str
    config: BotConfig
    about: About

    def digest(self) -> str:
        """Changes when the bot's options or file do, or the version of its package."""
        source, options = self.config.source, ascii(split(self.spec)[1]).encode()
        return hashlib.sha256(options + (source.code or source.origin.encode())).hexdigest()


def enter(spec: str, plugins: Path, log: Path, move_time: float, debug: bool = False) -> Entrant:
    """Find a bot and make one, so that a mistake is reported before any game is played."""
    if debug:
        with prints_to_stderr():
            config, about = find(spec, plugins, survey)
            seated(config, "", move_time, debug)
        return Entrant(spec, config, about)
    with ExitStack() as stack:
        processes: list[BotProcess] = []

        def look(source: Source) -> PluginContents:
            stack.close()
            processes.append(stack.enter_context(BotProcess(log)))
            return probe_in(processes[-1], source, client.LOAD_TIME)

        config, about = find(spec, plugins, look)
        if config.source is BUILT_IN and config.options:
            look(BUILT_IN)
        if processes:  # the last has the bot's plugin loaded
            check_starts(processes[-1], config, move_time)
    return Entrant(spec, config, about)


def check_starts(process: BotProcess, config: BotConfig, move_time: float) -> None:
    try:
        process.ask(Answer, client.LOAD_TIME, BotServer.seat, config, "", move_time)
    except Lost as lost:
        raise BadBot(f"{config.name} could not start: {lost}") from None


def unique_names(entrants: Sequence[Entrant]) -> list[str]:
    """The bots' own names. Those that look alike get what sets them apart: "mine (ann)"."""
    choices = [_longer_names(entrant) for entrant in entrants]
    uses = Counter(key for names in choices for key in set(map(look_alike_key, names)))
    taken: set[str] = set()
    unique = []
    for names in choices:
        name = base = next((each for each in names if uses[look_alike_key(each)] == 1), names[0])
        number = 1
        while look_alike_key(name) in taken:
            number += 1
            name = f"{base} {number}"
        taken.add(look_alike_key(name))
        unique.append(name)
    return unique


def _longer_names(entrant: Entrant) -> list[str]:
    name, source = entrant.about.name, entrant.config.source
    options = [f"{key}={value}" for key, value in split(entrant.spec)[1].items()]
    qualifiers = [", ".join(options)]
    if not source.target:
        file = Path(source.origin)
        place = file.parent.name if file.stem in ("bot", name) else file.stem
        qualifiers = [place, *qualifiers, ", ".join([place, *options]), file.parent.name]
    return [name, *(f"{name} ({clean(each, _MAX_QUALIFIER)})" for each in qualifiers if each)]
