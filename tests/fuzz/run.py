"""Fuzz our readers with atheris: `python -m tests.fuzz.run [--seconds N] [TARGET ...]`.

Each target runs for the given time, in a process of its own, and opens no socket. An input that
fails is left in the current folder as `crash-TARGET-...`; `--replay FILE TARGET` runs it again.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["p2pcats", "tomllib"], enable_loader_override=False):
    from tests.fuzz.targets import TARGETS


def fuzz(name, seconds, corpus):
    target = TARGETS[name]
    for number, seed in enumerate(target.seeds()):
        Path(corpus, f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=20000", "-verbosity=0"]
    flags += ["-print_final_stats=1", f"-artifact_prefix=crash-{name}-"]
    atheris.JournalHeader([sys.argv[0], corpus, *flags], target.read)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60, help="for each target (default: 60)")
    parser.add_argument("--replay", type=Path, metavar="FILE")
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.seconds < 1 or not set(options.targets) <= set(TARGETS):
        parser.error(f"give at least 1 second, and targets among: {', '.join(TARGETS)}")

    failed = []
    for name in options.targets or TARGETS:
        if options.replay:
            TARGETS[name].read(options.replay.read_bytes())
        elif options.corpus:
            fuzz(name, options.seconds, options.corpus)
        else:
            print(f"== {name}", flush=True)
            # libFuzzer never returns, so the corpus is this process's to clear away.
            with tempfile.TemporaryDirectory() as corpus:
                flags = ["--seconds", str(options.seconds), "--corpus", corpus]
                if subprocess.run(
                    [sys.executable, "-m", "tests.fuzz.run", *flags, name]
                ).returncode:
                    failed.append(name)
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
