"""The strong built-in bot, which also gives the hints."""

from p2pcats.bots.builtin.search.bot import Search, suggest

__all__ = ["Search", "suggest"]
