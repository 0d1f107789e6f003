"""The first release, taken from git history, to measure today's code against."""

import atexit
import importlib
import io
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import p2pcats.bots

COMMIT = "5f4fff6"


def extracted(parent: str, name: str) -> Path:
    """A temporary folder that holds the first release's `name`, from its folder `parent`."""
    command = ["git", "archive", "--format=zip", f"{COMMIT}:{parent}", name]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Path(folder)


@cache
def first_search() -> type[p2pcats.Bot]:
    """Its `search` bot, playing by today's rules."""
    # Today's package has no module of that name.
    p2pcats.bots.__path__.append(str(extracted("p2pcats/bots", "search")))
    return importlib.import_module("p2pcats.bots.search").Search
