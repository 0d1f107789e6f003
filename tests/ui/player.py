"""Someone at a terminal: the real program on a pseudo-terminal, read back through an emulator."""

import contextlib
import fcntl
import itertools
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from functools import cached_property
from pathlib import Path

import pyte

from p2pcats.ui.tui.terminal import ESCAPE_WAIT_IN_TEXT

KEYS = {
    "enter": "\r",
    "space": " ",
    "escape": "\x1b",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "ctrl-c": "\x03",
}
PATIENCE = 90
_RESET = b"\x1b[0m"


class Player:
    """`command` replaces `python -m p2pcats`. Only on a private LAN may `interface` be given."""

    def __init__(
        self, home, *arguments, size=(80, 24), env=(), command=None, interface="127.0.0.1"
    ):
        self.home = home
        self.screen = pyte.Screen(*size)
        self.output = bytearray()
        self._seen, self._whole, self._news = 0, False, threading.Event()
        self._arrivals = []
        self._escaped = False
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = pty.openpty()
        self._set_size(*size)
        self._modes_before = self.modes()
        if arguments[:1] not in [("replay",), ("history",)]:
            arguments = (*arguments, "--interface", interface)
        inherited = {k: v for k, v in os.environ.items() if not re.match("NO_COLOR|PROMPT_", k)}
        settings = {"P2PCATS_HOME": str(home), "TERM": "xterm-256color", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [*(command or (sys.executable, "-m", "p2pcats")), *map(str, arguments)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            cwd=Path(__file__).parents[2],
            env=inherited | settings | dict(env),
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._hang_up()
        os.close(self._master)

    def _hang_up(self):
        if self._slave is not None:
            os.close(self._slave)
            self._slave = None
            self._reader.join(PATIENCE)

    def kill(self):
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    # Input.

    def press(self, *keys):
        """What comes straight after Esc would be taken for the same key with Alt, so it waits."""
        for escape, run in itertools.groupby(keys, lambda key: key == "escape"):
            if self._escaped:
                self.wait_until_read()
                time.sleep(ESCAPE_WAIT_IN_TEXT + 0.2)
            self._escaped = escape
            self.send("".join(KEYS.get(key, key) for key in run).encode())

    def send(self, data):
        os.write(self._master, data)

    def wait_until_read(self):
        deadline = time.monotonic() + PATIENCE
        while select.select([self._slave], [], [], 0)[0]:
            assert time.monotonic() < deadline, "The program has stopped reading keys."
            time.sleep(0.001)

    def paste(self, text):
        self.press(f"\x1b[200~{text}\x1b[201~")

    def click(self, words, below=0):
        """Click on the last place where these words are, or some rows below it."""
        self.see(words)
        y = max(y for y, line in enumerate(self.lines) if words in line)
        self.click_at(self.lines[y].rindex(words), y + below)

    def click_at(self, x, y):
        self.press(*(f"\x1b[<0;{x + 1};{y + 1}{end}" for end in "Mm"))

    def resize(self, columns, rows):
        self.look()
        self._set_size(columns, rows)
        self.screen.resize(rows, columns)
        self._whole = False
        self.process.send_signal(signal.SIGWINCH)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    # Output.

    @cached_property
    def lines(self):
        """One character for each cell, so that an index is a column."""
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return [
            "".join(row[x].data[:1] or "\0" for x in range(self.screen.columns)) for row in rows
        ]

    @property
    def text(self):
        return "\n".join(self.lines).replace("\0", "")

    @property
    def bells(self):
        return self.output.count(b"\a", 0, self._seen)

    @property
    def heard_at(self):
        """When the last byte of the frame on show arrived, by `time.perf_counter`."""
        return next(when for size, when in self._arrivals if size >= self._seen)

    def _read_output(self):
        """On a thread, because a program whose output is not read stops dead."""
        with contextlib.suppress(OSError):
            while data := os.read(self._master, 65536):
                self._arrivals.append((len(self.output) + len(data), time.perf_counter()))
                self.output += data
                self._news.set()

    def _next_frame(self):
        """prompt-toolkit ends a frame by going to the corner and resetting the attributes."""
        while (end := self.output.find(_RESET, self._seen)) >= 0:
            self._stream.feed(bytes(self.output[self._seen : end + len(_RESET)]))
            self._seen = end + len(_RESET)
            self.__dict__.pop("lines", None)
            self._whole = (self.screen.cursor.x, self.screen.cursor.y) == (0, 0)
            if self._whole:
                return True
        return False

    def until(self, condition, wanted="a condition"):
        """Go frame by frame to the first in which `condition()` holds, however briefly shown."""
        deadline = time.monotonic() + PATIENCE
        while not (self._whole and (found := condition())):
            while not self._next_frame():
                assert time.monotonic() < deadline, f"Expected {wanted}:\n{self.text}"
                self._news.wait(0.1)
                self._news.clear()
        return found

    def look(self):
        """Skip to the latest frame, and return its text."""
        while self._next_frame():
            pass
        return self.until(lambda: self.text)

    def see(self, *choices):
        """Wait until one of these is on the screen, and return the first that is."""

        def seen():
            text = self.text
            return next((choice for choice in choices if choice in text), None)

        return self.until(seen, choices)

    def prints(self, words):
        """Wait for output that comes in lines, not frames."""
        deadline = time.monotonic() + PATIENCE
        while words.encode() not in self.output:
            assert time.monotonic() < deadline, f"Expected {words!r}:\n{self.output.decode()}"
            time.sleep(0.02)

    def find(self, pattern):
        return self.until(lambda: re.search(pattern, self.text), pattern)

    def gone(self, words):
        self.until(lambda: words not in self.text, f"no more {words!r}")

    def exit_code(self):
        code = self.process.wait(PATIENCE)
        self._modes_after = self.modes()
        self._hang_up()
        return code

    @property
    def last_words(self):
        """What was printed after the screen was given back."""
        after = self.output.rpartition(b"\x1b[?1049l")[2].decode()
        return re.sub(r"\x1b\[[?0-9]*[a-zA-Z]", "", after)

    def is_restored(self):
        """Whether each mode that the screen set was unset again by the time it exited."""
        last = self.output.rfind
        pairs = [(b"?1049h", b"?1049l"), (b"?1000h", b"?1000l"), (b"?25l", b"?25h")]
        undone = all(0 <= last(set_up) < last(undo) for set_up, undo in pairs)
        return undone and self._modes_after == self._modes_before

    def modes(self):
        return termios.tcgetattr(self._slave)

    def restore_modes(self):
        """As a shell does when its job stops."""
        termios.tcsetattr(self._slave, termios.TCSANOW, self._modes_before)
