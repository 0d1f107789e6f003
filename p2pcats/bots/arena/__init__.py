"""Plays seeded games between bots in memory, keeps them, and measures the bots.

A game depends only on its fixture, and results are counted in order of number. That is why a seed
gives the same figures however the games are shared out.
"""

from p2pcats.bots.arena.saved import Decision, SavedGame, read_games
from p2pcats.bots.arena.scripting import load_bot, play

__all__ = ["Decision", "SavedGame", "load_bot", "play", "read_games"]
