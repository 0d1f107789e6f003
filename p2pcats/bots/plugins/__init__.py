"""Finds and loads the plugins that provide bots."""
