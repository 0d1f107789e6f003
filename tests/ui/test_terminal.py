"""The real program, with odd terminals, keyboards and signals."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from p2pcats.ui.tui.terminal import ESCAPE_WAIT
from tests.ui.habits import trophy_hand
from tests.ui.sequences import BY_HAND, pieces, sequence

SHARED = ("play", "trophy", "--name", "Ann", "--name", "Bo")
HAND_OVER = "show my hand"


def send_noise(player, seed, *, first_cut=1, without=""):
    rng = random.Random(seed)
    for text in [*BY_HAND, *(sequence(rng) for _ in range(60))]:
        if without and without in text:
            continue
        # Only the byte after these says that they are not the Esc key and then another.
        short = text[1] in "\x1b?/"
        for piece in pieces(rng, text.encode("latin-1"), 3 if short else first_cut):
            player.send(piece)
            player.wait_until_read()
            if rng.random() < 0.05:
                time.sleep(2 * ESCAPE_WAIT)
    player.send(b"\x1bm\x1bk\x1b\r")


def in_every_frame(player, holds, last_key):
    """Check each frame, up to the answer to a key that does nothing."""

    def checked():
        assert holds(player.text), player.text
        return f"'{last_key}' does nothing" in player.text

    player.press(last_key)
    player.until(checked)


def test_no_escape_sequence_makes_a_move_or_shows_a_hand(launch):
    ann = launch(*SHARED)
    ann.see(HAND_OVER)
    send_noise(ann, 1)
    in_every_frame(ann, lambda text: HAND_OVER in text, "%")

    ann.press("m")
    ann.gone(HAND_OVER)
    hand = trophy_hand(ann)
    ann.press("k")  # so that any Enter would now knock
    send_noise(ann, 2)
    in_every_frame(ann, lambda text: HAND_OVER not in text, "&")

    ann.press("t", "that was nto", "\x1b\x7f")
    ann.see("Say: that was nto", "Say: that was ")
    send_noise(ann, 3, first_cut=2, without="200~")
    ann.press("end", "ok")
    ann.see("Say: that was ok")
    send_noise(ann, 4)
    ann.press("escape")
    in_every_frame(ann, lambda text: HAND_OVER not in text, "$")
    assert trophy_hand(ann) == hand
    assert b"Traceback" not in ann.output


def test_no_escape_sequence_is_typed_at_the_plain_prompt(launch):
    ann = launch(*SHARED, "--plain", env={"PROMPT_TOOLKIT_NO_CPR": "1"})
    ann.prints("Pass the laptop")
    ann.press(
        "say that was nto", "\x1b\x7f", "\x1bOM\x1b[27;2;13~\x1b[<1;2M\x1b\r\x1bm", "ok!", "enter"
    )
    ann.prints("says: that was ok!")


def test_every_action_is_in_reach_of_a_keyboard_with_no_latin_letters(launch):
    ann = launch(*SHARED)
    ann.see(HAND_OVER)
    ann.press("ก")  # Thai, whose layout is not known
    ann.see("Latin layout")
    ann.click(f"m  {HAND_OVER}")
    ann.see("knock")
    ann.press("й")
    ann.see("y Yes")
    ann.press("ก", "down", "enter")
    assert ann.exit_code() == 5


def test_a_terminal_with_wide_drawing_characters_gets_ascii(launch):
    ann = launch()
    ann.see("╭─")
    assert b"\x1b[6n" in ann.output
    ann.send(b"\x1b[1;7R\x1b[1;5R")
    ann.see("+-")
    assert ann.text.isascii()


def test_the_look_is_remembered(launch):
    launch("--look", "ASCII").see("+-")
    launch().see("+-")
    launch("--look", "auto").see("╭─")


# A shell's part: a job in a process group of its own, which is given the terminal.
SHELL = """
import fcntl, os, signal, subprocess, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGTTOU, signal.SIG_IGN)
foreground = lambda: os.tcsetpgrp(0, os.getpid())
job = [sys.executable, "-m", "p2pcats", *sys.argv[1:]]
sys.exit(subprocess.run(job, process_group=0, preexec_fn=foreground).returncode)
"""


@pytest.mark.parametrize("stop", ["\x1a", "SIGTSTP", "SIGSTOP"], ids=ascii)
def test_the_program_can_be_stopped_and_brought_back(launch, stop):
    import termios

    ann = launch(command=(sys.executable, "-c", SHELL))
    ann.see("What is your name?")
    [job] = psutil.Process(ann.process.pid).children()
    try:
        ann.press(stop) if stop == "\x1a" else job.send_signal(getattr(signal, stop))
        deadline = time.monotonic() + 60
        while job.status() != psutil.STATUS_STOPPED:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        if stop != "SIGSTOP":
            assert ann.modes()[3] & termios.ICANON
        ann.restore_modes()
        os.killpg(job.pid, signal.SIGCONT)
        ann.press("Zed")
        ann.see("> Zed")
        assert ann.output.count(b"?1049h") >= 2
        ann.press("ctrl-c")
        ann.exit_code()
        assert ann.is_restored()
    finally:
        if job.is_running():
            job.kill()


@pytest.mark.parametrize("mode", [(), ("--plain",)], ids=["screen", "plain"])
def test_a_closed_terminal_ends_the_program_with_no_traceback(tmp_path, mode):
    import pty

    master, slave = pty.openpty()
    command = [sys.executable, "-m", "p2pcats", *SHARED, *mode, "--interface", "127.0.0.1"]
    env = os.environ | {"P2PCATS_HOME": str(tmp_path), "TERM": "xterm"}
    streams = {"stdin": slave, "stdout": slave, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=env, start_new_session=True, **streams) as process:
        try:
            os.close(slave)
            shown = b""
            while b"laptop" not in shown:
                shown += os.read(master, 65536)
            os.close(master)
            assert b"Traceback" not in process.communicate(timeout=90)[1]
            assert process.returncode == 5
        finally:
            process.kill()
