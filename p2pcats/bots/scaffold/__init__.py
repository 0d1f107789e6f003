"""Writes the files that a new bot starts from."""

import keyword
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from string import Template

from p2pcats.bots.plugins.loader import load
from p2pcats.bots.plugins.source import BUILT_IN
from p2pcats.bots.scaffold import templates
from p2pcats.errors import Problem
from p2pcats.games import Game
from p2pcats.text import MAX_NAME, clean


def scaffold(name: str, folder: Path, package: bool, games: Sequence[Game]) -> list[Path]:
    """Write a bot and its test, and return their paths, the bot's first. Nothing is overwritten."""
    if not re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", name, re.ASCII) or len(name) > MAX_NAME:
        raise Problem(
            f"'{clean(name)}' cannot name a bot: use up to {MAX_NAME} letters, digits, - and _, "
            "starting with a letter"
        )
    if name in load(BUILT_IN):
        raise Problem(f"{name} is a built-in bot; choose another name")
    stem, bot = name.replace("-", "_"), templates.bot_text(games)
    if package:
        module, folder = f"p2pcats_{stem.lower()}", folder / name
        files = {f"{module}/__init__.py": bot, "pyproject.toml": templates.PROJECT}
    else:
        module, files = stem, {f"{stem}.py": bot}
    files[f"test_{stem}.py"] = templates.test_text(games)
    paths = {folder / path: text for path, text in files.items()}
    for path in paths:
        if path.exists():
            raise Problem(f"{path} already exists; choose another name, or move it")
    if not package and (keyword.iskeyword(stem) or stem in sys.modules or find_spec(stem)):
        raise Problem(f"Python already uses the name {stem}; choose another")
    kind = stem.title().replace("_", "")
    if kind in templates.imported_names(games) or keyword.iskeyword(kind):
        kind = f"My{kind}"
    for path, text in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            code = Template(text).substitute(name=name, module=module, kind=kind)
            path.write_text(code, encoding="utf-8")
        except OSError as error:
            raise Problem(f"cannot write {path}: {error.strerror}") from None
    return list(paths)
