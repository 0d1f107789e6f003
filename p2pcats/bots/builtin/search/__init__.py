"""The strong built-in bot, which also gives the hints."""

from p2pcats.bots.builtin.search.bot import Search, rate_moves, suggest

__all__ = ["Search", "rate_moves", "suggest"]
