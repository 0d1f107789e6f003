"""Lets a program in any language play, over JSON lines. docs/bot-api.md gives the format.

    p2pcats arena happy "plugins/program.py:command=node plugins/tiny.js" random

To make an entry of it, copy this file into the program's folder as `bot.py`, and give `command` a
default. A folder runs in itself, so that can be just "node tiny.js".
"""

import json
import shlex
import subprocess
import sys
import weakref
from contextlib import suppress

from p2pcats import Bot, hookimpl
from p2pcats.games import Move, View

MAX_REPLY = 10_000


class Program(Bot):
    """Asks another program for each move."""

    def __init__(self, command: str) -> None:
        self.command = command
        self.start()

    def start(self) -> None:
        """Its standard error is ours, and so goes to the bot's log."""
        words = self.command if sys.platform == "win32" else shlex.split(self.command)
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # A game that is abandoned never reaches `on_end`.
        self.stop = weakref.finalize(self, stop, self.process)

    def choose(self, view: View) -> Move:
        if not self.stop.alive:
            self.start()
        try:
            return self.ask(view)
        except BaseException:
            self.stop()  # or a late line would be taken for the answer to the next question
            raise

    def on_end(self, view: View) -> None:
        if self.stop.alive:
            with suppress(subprocess.TimeoutExpired):
                self.process.communicate(self.request(view), timeout=self.move_time / 2)
        self.stop()

    def request(self, view: View) -> bytes:
        seed, limit = self.rng.getrandbits(31), self.move_time
        request = {"seed": seed, "move_time": limit, "view": json.loads(view.to_json())}
        return json.dumps(request).encode() + b"\n"

    def ask(self, view: View) -> Move:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):  # it has exited, which reading will show
            self.process.stdin.write(self.request(view))
            self.process.stdin.flush()
        line = self.process.stdout.readline(MAX_REPLY)
        if not line:
            raise EOFError(f"the program exited with code {self.process.wait()} and no move")
        try:
            text = " ".join(json.loads(line)["move"].lower().split())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f'expected {{"move": "..."}}, not {line[:60]!r}') from None
        for move in view.legal_moves:
            if str(move) == text:
                return move
        raise ValueError(f"{text!r} is not one of legal_moves")


def stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:  # which closes its pipes, and waits for it
        process.kill()


@hookimpl
def p2pcats_bots() -> dict[str, type[Bot]]:
    return {"program": Program}
