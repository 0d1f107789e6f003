"""Check that an ordinary install needs no compiler, on each system and Python that we support.

    python -m scripts.check_wheels

An installer takes the newest release of each dependency, even if it has no wheel for the system.
So this resolves as usual, then asks for a wheel of exactly those releases. It uses the registry.
"""

import itertools
import subprocess
import sys
import tomllib
from pathlib import Path

PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)
_PYTHON = "Programming Language :: Python :: "


def resolve(requirements: str, *flags: str) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header", *flags]
    done = subprocess.run(command, input=requirements, capture_output=True, text=True, check=True)
    return done.stdout


def main() -> int:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    pythons = [each.removeprefix(_PYTHON) for each in project["classifiers"] if _PYTHON in each]
    failures = 0
    for platform, python in itertools.product(PLATFORMS, pythons):
        target = "--python-platform", platform, "--python-version", python
        try:
            pinned = resolve("\n".join(project["dependencies"]), *target)
            resolve(pinned, *target, "--only-binary", ":all:")
        except subprocess.CalledProcessError as error:
            failures += 1
            print(f"{platform}, Python {python}: FAILED\n{error.stderr}")
        else:
            print(f"{platform}, Python {python}: wheels only")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
