"""Joins a table to people, bots, links and the disk."""
