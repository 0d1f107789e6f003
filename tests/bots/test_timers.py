import contextlib
import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from p2pcats.bots.process import timers, waiting
from p2pcats.bots.process.output_log import OutputLog
from p2pcats.bots.process.timers import LoadProofTimer, WallTimer

SPIN = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: pass"


@contextlib.contextmanager
def running(code):
    with subprocess.Popen([sys.executable, "-SEc", code]) as process:
        try:
            yield process.pid
        finally:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()


@pytest.mark.parametrize("states_are_known", {psutil.LINUX, False})
@pytest.mark.parametrize(
    "code",
    [
        "import time; time.sleep(60)",
        SPIN,
        f"import subprocess, sys; subprocess.run([sys.executable, '-SEc', {SPIN!r}])",
    ],
    ids=["asleep", "computing", "in a child"],
)
def test_sleeping_and_computing_both_use_up_time(author, monkeypatch, states_are_known, code):
    monkeypatch.setattr(psutil, "LINUX", states_are_known)
    with running(code) as pid:
        began, timer = time.monotonic(), LoadProofTimer(pid, 0.02)
        author.until(lambda: timer.read() > 0.15)
        assert time.monotonic() - began > 0.15


@pytest.mark.parametrize("kind", [WallTimer, LoadProofTimer])
def test_a_night_with_the_lid_closed_is_not_the_bots_time(monkeypatch, kind):
    with running("import time; time.sleep(60)") as pid:
        timer = kind(pid, 0.1)
        monkeypatch.setattr(timers, "monotonic", lambda: time.monotonic() + 30_000)
        assert timer.read() < 2


def test_on_windows_the_main_thread_never_blocks_on_a_pipe(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(threading, "main_thread", threading.current_thread)
    assert waiting.interruptibly(threading.current_thread) is not threading.current_thread()
    with pytest.raises(ZeroDivisionError):
        waiting.interruptibly(lambda: 1 / 0)


def test_a_native_crash_on_windows_shows_its_stack():
    dump = 'Windows fatal exception: access violation\n\n  File "C:\\mine.py", line 9 in choose\n'
    log, (readable, writable) = OutputLog(None), os.pipe()
    os.write(writable, f"thinking\n{dump}".replace("\n", "\r\n").encode())
    os.close(writable)
    log.copy(open(readable, "rb"))  # noqa: SIM115
    assert log.stack_dump() == dump
