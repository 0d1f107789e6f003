"""Finds tables and moves bytes between them, as `protocol/network.md` specifies."""
