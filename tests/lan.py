"""A private LAN for tests, made of Linux network namespaces that no packet can leave.

    with Lan(2) as lan:
        ann, bo = lan.hosts                      # at 10.77.0.1 and 10.77.0.2, on eth0
        game = ann.start(*P2PCATS, "host", "trophy", "--seats", "2", stdout=subprocess.PIPE)
        bo.unplug()

The namespaces have no names. Each is held by a process that waits on a pipe from this one, so
parallel tests cannot collide, and there is nothing on disk to clean up.
"""

import contextlib
import os
import signal
import subprocess
import sys
import time

import pytest

P2PCATS = (sys.executable, "-m", "p2pcats")


class Namespace:
    def __init__(self, lan, unshare):
        self._lan = lan
        holder = lan._spawn(
            [*unshare, "--net", "sh", "-c", "echo ready; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (said := holder.stdout.readline()) != "ready\n":
            raise OSError(said.strip())
        self.pid = holder.pid
        user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
        self.enter = ["nsenter", f"--target={self.pid}", "--net", *user]

    def start(self, *command, **options):
        """Return a `Popen` whose pid is the command's own. It is killed with the LAN."""
        return self._lan._spawn([*self.enter, *map(str, command)], **options)

    def run(self, *command, input=None, timeout=60, **options):
        """Return the standard output of a command that must succeed."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(*command, text=True, **pipes, **options)
        output, errors = process.communicate(input, timeout)
        if process.returncode:
            raise OSError(f"{command} exited with {process.returncode}: {errors}")
        return output

    def ip(self, *commands):
        self.run("ip", "-batch", "-", input="\n".join(commands) + "\n")


class Host(Namespace):
    def __init__(self, lan, number):
        super().__init__(lan, [*lan.switch.enter, "unshare"])
        self._port = f"port{number}"
        lan.switch.ip(
            f"link add {self._port} type veth peer name eth0 netns {self.pid}",
            f"link set {self._port} master switch up",
        )
        self.ip("link set lo up", "link set eth0 up")
        self.move_to(f"10.77.0.{number}")

    def unplug(self):
        self._lan.switch.ip(f"link set {self._port} down")

    def plug_in(self):
        self._lan.switch.ip(f"link set {self._port} up")

    def move_to(self, address):
        """Swap every address on eth0 for this one, as a new DHCP lease does."""
        self.ip("address flush dev eth0", f"address add {address}/24 broadcast + dev eth0")
        self.address = address

    def filter(self, *rules):
        """Add nftables rules for what comes in."""
        lines = [
            "add table ip test",
            "add chain ip test incoming { type filter hook input priority 0; }",
            *(f"add rule ip test incoming {rule}" for rule in rules),
        ]
        self.run("nft", "-f", "-", input="\n".join(lines) + "\n")

    def lose(self, percent):
        """Drop this share of the packets that arrive."""
        self.filter(f"iifname eth0 numgen random mod 100 < {percent} drop")

    def block_incoming(self):
        """Let in only answers, as a laptop's stateful firewall does."""
        self.filter("iifname eth0 ct state != { established, related } drop")

    def block(self, other):
        """Stop all traffic between this host and `other`, at their present addresses."""
        self.filter(f"ip saddr {other.address} drop")
        other.filter(f"ip saddr {self.address} drop")

    def clear_filters(self):
        self.run("nft", "flush", "ruleset")


class Lan:
    """Skips the test where namespaces cannot be made, except in CI, where it fails."""

    def __init__(self, size):
        self._size = size
        self._processes = []

    def __enter__(self):
        try:
            self._build()
        except BaseException as error:
            self.__exit__()
            if not isinstance(error, OSError):
                raise
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"network namespaces cannot be made here: {error}")
        return self

    def __exit__(self, *_):
        while self._processes:
            process = self._processes.pop()
            # Each leads a group of its own, so that whatever it started goes with it.
            reused = process.returncode is not None and os.path.exists(f"/proc/{process.pid}")
            if not reused:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(BrokenPipeError), process:
                pass

    def _build(self):
        if sys.platform != "linux":
            raise OSError("they need Linux")
        user = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
        self.switch = Namespace(self, ["unshare", *user])
        self.switch.ip("link add switch type bridge", "link set switch up")
        self.hosts = [Host(self, number) for number in range(1, self._size + 1)]
        # The kernel can take a second to notice a new cable, and drops packets until then.
        deadline = time.monotonic() + 10
        while self.switch.run("bridge", "link").count("state forwarding") < self._size:
            if time.monotonic() > deadline:
                raise OSError("the bridge does not forward")
            time.sleep(0.05)

    def _spawn(self, command, **options):
        process = subprocess.Popen(command, start_new_session=True, **options)
        self._processes.append(process)
        return process
