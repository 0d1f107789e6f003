import json
import textwrap
import time

import psutil
import pytest
from click.testing import CliRunner

from p2pcats.cli import main

PLUGIN = """\
import os, subprocess, sys, time
from pathlib import Path
from p2pcats import Bot, hookimpl

class Mine(Bot):
{body}

@hookimpl
def p2pcats_bots():
    return {{{name!r}: Mine}}
"""
FIRST = """
def choose(self, view):
    return view.legal_moves[0]
"""


def figures(results):
    return {key: value for key, value in results.items() if key != "timing"}


class Author:
    """Someone with an empty folder and an empty data folder."""

    def __init__(self, root):
        self.folder = root / "work"
        self.plugins = root / "home" / "plugins"
        self.logs = root / "home" / "logs"
        self.folder.mkdir()
        self.plugins.mkdir(parents=True)

    def write(self, body=FIRST, name="mine", path=None):
        path = path or self.folder / f"{name}.py"
        body = textwrap.indent(textwrap.dedent(body), "    ")
        path.write_text(PLUGIN.format(body=body, name=name))
        return str(path)

    def run(self, *words, code=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *words, code=0):
        return json.loads(self.run(*words, "--json", code=code).stdout)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def spinning_bot(self):
        """A bot that starts a process, writes both ids down, and then holds the GIL for good."""
        return self.write("""
            def choose(self, view):
                helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
                Path("ids.new").write_text(f"{os.getpid()} {helper.pid}")
                os.replace("ids.new", "ids")
                sum(range(10**10))
        """)

    def spinners(self):
        self.until((self.folder / "ids").exists)
        return [int(pid) for pid in (self.folder / "ids").read_text().split()]

    def all_end(self, pids):
        def ended(pid):
            try:
                return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.until(lambda: all(map(ended, pids)))
        return True


@pytest.fixture
def author(tmp_path, monkeypatch):
    author = Author(tmp_path)
    monkeypatch.setenv("P2PCATS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # numpy's idle threads spin in every bot process
    monkeypatch.chdir(author.folder)
    return author
