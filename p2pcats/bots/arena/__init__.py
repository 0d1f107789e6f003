"""Plays many seeded games in memory, and measures the bots.

A game depends only on the plan and its own number, and results are counted in order of number.
That is why a seed gives the same figures however the games are shared out.
"""
