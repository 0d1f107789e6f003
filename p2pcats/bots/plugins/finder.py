"""Finds plugins, and the bot that a BOT means, without running a plugin's code in this process."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path

from p2pcats.bots.faults import BadBot, Fault
from p2pcats.bots.plugins import spec
from p2pcats.bots.plugins.hooks import PROJECT
from p2pcats.bots.plugins.loader import About, PluginContents, survey
from p2pcats.bots.plugins.source import BUILT_IN, Source, main_file, read_source
from p2pcats.bots.process.client import BotProcess, Lost
from p2pcats.bots.process.driver import BotConfig
from p2pcats.bots.process.server import BotServer
from p2pcats.text import clean, listed

#: Less than a bot has to load, because every other plugin's listing waits for it.
LIST_TIME = 10.0
_AT_ONCE = 4


def sources(plugins: Path) -> tuple[list[Source], dict[str, Fault]]:
    """Every plugin, and by origin the files that cannot be read."""
    found, unreadable = [BUILT_IN], {}
    for path in sorted(plugins.glob("[!._]*")):
        try:
            if path.suffix.lower() == ".py" or main_file(path):
                found.append(read_source(path))
        except BadBot as problem:
            unreadable[str(path)] = Fault(str(problem))
    for point in sorted(entry_points(group=PROJECT), key=lambda point: (point.name, point.value)):
        package = f"{point.dist.name} {point.dist.version}" if point.dist else point.name
        target = point.value.partition("[")[0].replace(" ", "")
        found.append(Source(point.name, f"{package} ({target})", target))
    return found, unreadable


def probe(source: Source, seconds: float, log: Path | None = None) -> PluginContents:
    """List a plugin's bots, from a process that imports no other plugin."""
    if source is BUILT_IN:
        return survey(source)
    with BotProcess(log) as process:
        return probe_in(process, source, seconds)


def probe_in(process: BotProcess, source: Source, seconds: float) -> PluginContents:
    try:
        return process.ask(PluginContents, seconds, BotServer.survey, source)
    except Lost as lost:
        return PluginContents(fault=lost.fault)


def catalogue(plugins: Path) -> tuple[list[tuple[About, str]], list[tuple[str, Fault]]]:
    """Every bot that a name reaches, with its origin, and by origin whatever is wrong."""
    found, unreadable = sources(plugins)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        probed = threads.map(lambda source: probe(source, LIST_TIME), found)
        listings = dict(zip(found, probed, strict=True))
    bots, faults = [], list(unreadable.items())
    for source, listing in listings.items():
        if listing.fault:
            faults.append((source.origin, listing.fault))
        for about in listing.bots:
            rivals = _by_claim(found, about.name)
            owner = next(each for each in rivals if _named(listings[each], about.name))
            if owner == source:
                bots.append((about, source.origin))
            else:
                taken = f"the name {about.name} is taken ({owner.origin})"
                faults.append((source.origin, Fault(taken)))
    return bots, faults


def find(
    text: str, plugins: Path, look: Callable[[Source], PluginContents]
) -> tuple[BotConfig, About]:
    """The bot that `text` means. Its plugin is the last that `look` is asked about."""
    target, options = spec.split(text)
    if spec.is_path(target):
        source, about = _only_bot(target, look)
    else:
        source, about = _registered(target, plugins, look)
    return BotConfig(source, about.name, tuple(options.items())), about


def _only_bot(path: str, look: Callable[[Source], PluginContents]) -> tuple[Source, About]:
    source = read_source(Path(path).expanduser())
    listing = look(source)
    if listing.fault:
        raise BadBot(f"{path} failed to load: {listing.fault.summary}")
    if len(listing.bots) > 1:
        names = listed([about.name for about in listing.bots])
        raise BadBot(f"{path} registers {names}; a file given by path must register exactly one")
    return source, listing.bots[0]


def _registered(
    name: str, plugins: Path, look: Callable[[Source], PluginContents]
) -> tuple[Source, About]:
    if about := _named(survey(BUILT_IN), name):
        return BUILT_IN, about
    found, faults = sources(plugins)
    known: list[str] = []
    for source in _by_claim(found, name):
        listing = survey(source) if source is BUILT_IN else look(source)
        if about := _named(listing, name):
            return source, about
        known += [about.name for about in listing.bots]
        if listing.fault:
            faults[source.origin] = listing.fault
    if os.path.isdir(name):
        return _only_bot(name, look)
    advice = [f"no bot is called '{clean(name)}'; there are {listed(sorted(set(known)))}"]
    if os.path.isfile(f"{name}.py"):
        advice.append(f"For the file here, write {name}.py")
    advice += [f"{origin} failed to load: {fault.summary}" for origin, fault in faults.items()]
    raise BadBot(".\n".join(advice))


def _by_claim(found: list[Source], name: str) -> list[Source]:
    """Who gets a name. Likely owners come early, so that other plugins are rarely imported."""
    word = name.encode(errors="replace")
    return sorted(found, key=lambda s: (s is not BUILT_IN, s.name != name, word not in s.code))


def _named(listing: PluginContents, name: str) -> About | None:
    return next((about for about in listing.bots if about.name == name), None)
