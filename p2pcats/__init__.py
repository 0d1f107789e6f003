"""Two cat card games between laptops, with no server and provably fair hands.

The public API is what docs/bot-api.md names. Every other module is private.
"""

from typing import TYPE_CHECKING

from p2pcats.bots.bot import Bot

if TYPE_CHECKING:
    from p2pcats.bots.plugins.hooks import hookimpl
else:

    def __getattr__(name):
        """Every command imports this package, and most never need pluggy."""
        if name != "hookimpl":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from p2pcats.bots.plugins.hooks import hookimpl

        return hookimpl


__all__ = ["Bot", "hookimpl"]
