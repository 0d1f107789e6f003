"""The first release's `search` bot, taken from git history, to play against by today's rules."""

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


@cache
def first_search() -> type[p2pcats.Bot]:
    command = ["git", "archive", "--format=zip", f"{COMMIT}:p2pcats/bots", "search"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    p2pcats.bots.__path__.append(folder)  # today's package has no module of that name
    return importlib.import_module("p2pcats.bots.search").Search
