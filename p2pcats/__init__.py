"""Two cat card games between laptops, with no server and provably fair hands."""

from p2pcats.bots.bot import Bot
from p2pcats.bots.hooks import hookimpl

__all__ = ["Bot", "hookimpl"]
