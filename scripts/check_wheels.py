"""Check that an ordinary install needs no compiler, on each system and Python that we support.

    make wheels

An installer takes the newest release of each dependency, even if it has no wheel for the system.
So this resolves as usual, then asks for a wheel of exactly those releases. It uses the registry.
"""

import itertools
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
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


def fault(requirements: str, platform: str, python: str) -> str:
    """Why an install there would need more than wheels, or nothing."""
    target = "--python-platform", platform, "--python-version", python
    try:
        resolve(resolve(requirements, *target), *target, "--no-deps", "--only-binary", ":all:")
    except subprocess.CalledProcessError as error:
        return str(error.stderr)
    return ""


def main() -> int:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    requirements = "\n".join(project["dependencies"])
    pythons = [each.removeprefix(_PYTHON) for each in project["classifiers"] if _PYTHON in each]
    targets = list(itertools.product(PLATFORMS, pythons))
    with ThreadPoolExecutor(len(PLATFORMS)) as pool:
        faults = list(pool.map(lambda target: fault(requirements, *target), targets))
    for (platform, python), why in zip(targets, faults, strict=True):
        print(f"{platform}, Python {python}: {why or 'wheels only'}")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
