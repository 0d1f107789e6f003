"""How the built-in bots play Cat Ass Trophy."""
