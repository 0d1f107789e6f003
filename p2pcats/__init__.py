"""Two cat card games between laptops, with no server and provably fair hands.

The public API is what docs/bot-api.md names. Every other module is private.
"""

from p2pcats.bots.bot import Bot
from p2pcats.bots.plugins.hooks import hookimpl

__all__ = ["Bot", "hookimpl"]
