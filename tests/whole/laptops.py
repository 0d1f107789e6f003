"""Real `p2pcats` processes, each with its own data folder, on loopback or on a private LAN."""

import contextlib
import json
import os
import re
import subprocess
import time

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.records import Verified, latest_record
from tests.lan import P2PCATS
from tests.table.remembered import remembered_proofs

SHORT = '[trophy]\nrounds = 1\nturn_limit = 12\n[happy.balls]\n"1-40" = 12\n'

# Plays its last legal move, which in trophy never knocks. It stops at its second until let go.
GATED = """
import os, pathlib, time
from p2pcats import Bot, hookimpl

class Gated(Bot):
    moves = 0

    def choose(self, view):
        self.moves += 1
        home = pathlib.Path(os.environ["P2PCATS_HOME"])
        while self.moves > 1 and not (home / "go").exists():
            (home / "waiting").touch()
            time.sleep(0.05)
        return view.legal_moves[-1 if view.game == "trophy" else 0]

@hookimpl
def p2pcats_bots():
    return {"gated": Gated}
"""


def eventually(condition, explain=lambda: "it never happened", timeout=120):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return result


class Laptop:
    """With no `host`, it stays on loopback."""

    def __init__(self, folder, name, cleanup, host=None, home=None):
        self.name, self.host = name, host
        self.home = DataFolder(home or folder / name)
        self.home.plugins.mkdir(parents=True, exist_ok=True)
        (self.home.plugins / "gated.py").write_text(GATED)
        self.rules = folder / "short.toml"
        self.rules.write_text(SHORT)
        self._files = folder / f"{name}.out", folder / f"{name}.err"
        self._cleanup = cleanup

    def start(self, *arguments, bot="greedy"):
        command = [*P2PCATS, *map(str, arguments), "--json"]
        if not {"--name", "--phones", "resume"} & set(command):
            command += ["--name", self.name]
        if bot:
            command += ["--as", bot, "--move-time", "200"]
        with self._files[0].open("w") as out, self._files[1].open("w") as err:
            environment = os.environ | {"P2PCATS_HOME": str(self.home.path), "PYTHONUTF8": "1"}
            options = {"env": environment, "stdin": subprocess.PIPE, "stdout": out, "stderr": err}
            if self.host:
                self.process = self.host.start(*command, **options)
            else:
                self.process = subprocess.Popen([*command, "--interface", "127.0.0.1"], **options)
                self._cleanup.callback(_end, self.process)
        return self

    def open(self, game, seats, *flags, **how):
        """Host a short game, and return the address that it gives."""
        self.start("host", game, "--seats", seats, "--rules", self.rules, *flags, **how)
        return self.says(r"they add: (\S+)")[1]

    @property
    def said(self):
        return self._files[1].read_text("utf-8")

    def says(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.said)
            assert match or not ended, f"{self.name} left without {pattern!r}:\n{self.said}"
            return match

        return eventually(found, lambda: f"{self.name} never said {pattern!r}:\n{self.said}")

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def pauses(self):
        """Wait until the gated bot holds up the game."""
        eventually((self.home.path / "waiting").exists, lambda: self.said)

    def go_on(self):
        (self.home.path / "go").touch()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def exits(self):
        eventually(lambda: self.process.poll() is not None, lambda: self.said, timeout=200)
        assert "Traceback" not in self.said
        return self.process.returncode

    def result(self):
        assert self.exits() == 0, self.said
        return json.loads(self._files[0].read_text())


def one_result(*laptops):
    """Return the result that all of them print, having checked that each record proves it."""
    result, *others = [laptop.result() for laptop in laptops]
    assert others == [result] * len(others)
    assert (result["verdict"], bool(result["winners"])) == ("fair", True)
    with remembered_proofs():
        for laptop in laptops:
            outcome = Verified(laptop.home, latest_record(laptop.home)).outcome
            assert json.loads(json.dumps(outcome.as_json())) == result
            assert not list(laptop.home.unfinished.glob("*")), "secrets were left behind"
    return result


def _end(process):
    with contextlib.suppress(BrokenPipeError), process:
        process.kill()
