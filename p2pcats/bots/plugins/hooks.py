"""The one hook that plugins implement."""

from collections.abc import Mapping

import pluggy

from p2pcats.bots.bot import Bot

PROJECT = "p2pcats"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def p2pcats_bots() -> Mapping[str, type[Bot]]:  # type: ignore[empty-body]
    """Return this plugin's bot classes, by the names that people will type."""
