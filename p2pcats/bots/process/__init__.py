"""Runs a bot in a process of its own, within a time limit."""
