"""Standard streams that are closed, full or in another encoding, and Windows's arguments."""

import os
import subprocess
import sys

import pytest

from p2pcats.cli import expand_paths, streams

PLAY = ("play", "trophy", "--bots", "greedy", "--rules", "short.toml", "--interface", "127.0.0.1")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "short.toml").write_text("[trophy]\nrounds = 1\nturn_limit = 2\n")

    def shell(line, *arguments, **env):
        command = ["sh", "-c", line, "sh", sys.executable, "-m", "p2pcats", *arguments]
        env = os.environ | {"P2PCATS_HOME": str(tmp_path / "home")} | env
        done = subprocess.run(command, cwd=tmp_path, env=env, input=b"", capture_output=True)
        assert b"Traceback" not in done.stdout + done.stderr
        return done

    return shell


@posix
def test_closed_streams_are_like_empty_ones(shell):
    assert shell('"$@" <&-', *PLAY, "--name", "Ann").returncode == 5
    assert shell('"$@" <&- >&- 2>&-', "--version").returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_game_is_finished_and_recorded_though_its_output_is_lost(shell, tmp_path):
    done = shell('"$@" >/dev/full', *PLAY, "--name", "Ann", "--as", "greedy")
    assert done.stderr == b"Error: Cannot write to standard output: No space left on device.\n"
    assert done.returncode == 1
    assert len(list(tmp_path.glob("home/records/*.p2pcats"))) == 1


@posix
def test_a_pipe_is_written_as_utf_8_whatever_the_locale(shell):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "Zoë 猫".encode() in shell('echo "say Zoë 猫" | "$@"', *PLAY, **locale).stdout


@posix
def test_on_windows_the_null_device_is_not_a_person_typing(monkeypatch):
    # Like NUL there, this is an ordinary file to Python, and says that it is a terminal.
    master, slave = os.openpty()
    with open(master), open(slave) as null, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", null)
        patch.setattr(sys, "platform", "win32")
        with streams.guarded():
            assert not sys.stdin.isatty()


def test_on_windows_paths_are_expanded_and_names_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PET", "cat")
    for name in ("a.p2pcats", "b.p2pcats"):
        (tmp_path / name).touch()
    assert [*expand_paths(["verify", "*.p2pcats", "$PET"])] == [
        "verify",
        "a.p2pcats",
        "b.p2pcats",
        "cat",
    ]
    names = ["join", "*", "--name", "*", "--name=$PET"]
    assert [*expand_paths(names)] == names
