"""Reads a BOT as people type it, and turns its options into keyword arguments."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args, get_type_hints

from p2pcats.bots.bot import Bot
from p2pcats.bots.faults import BadBot
from p2pcats.text import clean, listed

# Only a colon before `key=` separates, so a drive letter's stays where it is.
_OPTION = re.compile(r":(?=[^\W\d][\w-]*=)")
_MAX_COMMAS = 16  # in one path
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_READERS: dict[object, tuple[Callable[[str], object], str]] = {
    bool: (lambda text: _TRUTH[text.lower()], "true or false"),
    int: (int, "a whole number"),
    float: (float, "a number"),
    Path: (lambda text: Path(text).expanduser(), "a path"),
    str: (str, "text"),
}


def split(spec: str) -> tuple[str, dict[str, str]]:
    """Split "bot.py:depth=2" into the name or path, and the options."""
    pieces = _OPTION.split(spec.strip())
    count = next((n for n in range(len(pieces), 1, -1) if _exists(":".join(pieces[:n]))), 1)
    target, pairs = ":".join(pieces[:count]), pieces[count:]
    if not target or (":" in target and not is_path(target)):
        raise BadBot(f"cannot read '{clean(spec)}': write a bot as NAME or NAME:key=value")
    options: dict[str, str] = {}
    for pair in pairs:
        key, _, value = pair.partition("=")
        key = key.replace("-", "_")
        if key in options:
            raise BadBot(f"'{clean(spec)}' gives the option {key} twice")
        options[key] = value
    return target, options


def split_list(text: str) -> list[str]:
    """Split "a,b" into BOTs, except at a comma in the path of a file or folder that exists."""
    pieces, specs, start = text.split(","), [], 0
    while start < len(pieces):
        ends = range(min(start + _MAX_COMMAS + 1, len(pieces)), start + 1, -1)
        end = next((n for n in ends if _has_commas_in_paths(",".join(pieces[start:n]))), start + 1)
        specs.append(",".join(pieces[start:end]).strip())
        start = end
    return [spec for spec in specs if spec]


def is_path(target: str) -> bool:
    """Whether it can only be a file or a folder. A bare name may yet turn out to be a folder."""
    if target.lower().endswith(".py") or "/" in target or os.sep in target:
        return True
    return not re.fullmatch(r"[\w-]+", target) and _exists(target)


def _has_commas_in_paths(spec: str) -> bool:
    target, *pairs = _OPTION.split(spec.strip())
    parts = [target, *(pair.partition("=")[2] for pair in pairs)]
    return all(_exists(part) for part in parts if "," in part)


def _exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))


def parameters(bot: type[Bot]) -> dict[str, inspect.Parameter]:
    """The options that a bot names."""
    return {
        name: each
        for name, each in inspect.signature(bot).parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def arguments(name: str, bot: type[Bot], options: Mapping[str, str]) -> dict[str, Any]:
    """Convert each option to the type of its annotation, or else of its default."""
    known = parameters(bot)
    open_ended = inspect.getfullargspec(bot.__init__).varkw and bot.__init__ is not Bot.__init__
    for key in options:
        if key not in known and not open_ended:
            advice = f"it takes {listed([*known])}" if known else "it takes none"
            raise BadBot(f"{name} has no option '{key}'; {advice}")
    for key, each in known.items():
        if each.default is each.empty and key not in options:
            raise BadBot(f"{name} needs the option {key}: add :{key}=VALUE")
    kinds: dict[str, Any] = {key: type(each.default) for key, each in known.items()}
    # A default of 1 does not say that 0.5 is wrong.
    kinds |= {key: int | float for key, kind in kinds.items() if kind is int}
    with suppress(NameError):  # an annotation that only a type checker can resolve
        kinds |= get_type_hints(bot.__init__)
    return {key: _convert(f"{name}'s {key}", text, kinds.get(key)) for key, text in options.items()}


def _convert(option: str, text: str, annotation: object) -> object:
    allowed = get_args(annotation) or (annotation,)
    if type(None) in allowed and text.lower() == "none":
        return None
    kinds = [kind for kind in _READERS if kind in allowed]
    if not kinds and text.lower() in ("true", "false"):
        kinds = [bool]
    for kind in kinds or [int, float, str]:
        with suppress(KeyError, ValueError):
            return _READERS[kind][0](text)
    raise BadBot(f"{option} must be {_READERS[kinds[-1]][1]}, not '{clean(text)}'")
