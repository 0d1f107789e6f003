"""How the built-in bots play Happy Cats."""
