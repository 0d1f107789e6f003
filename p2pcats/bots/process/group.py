"""Starts a process that cannot outlive this one, and neither can the processes that it starts."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class ProcessGroup:
        """Windows ends a job's processes when its last handle closes, however we exit."""

        def __init__(self, command: list[str], env: dict[str, str], cwd: Path | None) -> None:
            self.process = subprocess.Popen(
                command, env=env, cwd=cwd, stdin=PIPE, stdout=PIPE, stderr=PIPE,
                creationflags=subprocess.CREATE_NO_WINDOW,
            )  # fmt: skip
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            handle = wintypes.HANDLE(self.process._handle)  # type: ignore[attr-defined]
            _kernel.AssignProcessToJobObject(self._job, handle)

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)
            self.process.kill()

        def reap(self) -> None:
            self.process.wait()
            _kernel.CloseHandle(self._job)

else:

    class ProcessGroup:
        """The process leads a new session, out of reach of the terminal and its Ctrl-C.

        A shell waits on a pipe from us and kills the session's group when that closes. No thread
        inside the process could, since a bot that spins in C holds the interpreter's lock.
        """

        def __init__(self, command: list[str], env: dict[str, str], cwd: Path | None) -> None:
            self.process = subprocess.Popen(
                command,
                env=env,
                cwd=cwd,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
            )
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", f"read line; kill -s KILL -- -{self.process.pid}"],
                stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True,
            )  # fmt: skip

        def kill(self) -> None:
            # macOS refuses to signal a group that holds only zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self._guard.kill()

        def reap(self) -> None:
            """Call after `kill`, and never `kill` again: the id may now be someone else's."""
            self._guard.communicate()
            self.process.wait()
