"""Real Chromium, with a phone's screen and touch, on a host of a private LAN."""

import contextlib
import os
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SMALL = {"width": 360, "height": 640}
PATIENCE_MS = 120_000
# The first is the same engine with no windows or toolbars to draw, and so is much cheaper.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextlib.contextmanager
def chromium_on(host, folder):
    """Playwright talks to it through pipes, which reach into the host's namespace."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        missing("there is no Chromium on the PATH")
    launcher = folder / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*host.enter, program])} "$@"\n')
    launcher.chmod(0o700)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--no-proxy-server"]
        with playwright.chromium.launch(executable_path=launcher, args=flags) as browser:
            yield browser


def new_phone(browser, **options):
    """A browser of its own: it shares no storage with any other."""
    usual = {"viewport": SMALL, "is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
    context = browser.new_context(**usual | options)
    context.set_default_timeout(PATIENCE_MS)
    return context


def serious_faults(page, only=None):
    """What axe finds in the page as it stands."""
    if not AXE.exists():
        missing("axe is not installed: run `npm install`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        (fault["id"], node["html"], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
