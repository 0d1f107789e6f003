"""Reading keys and clicks from a terminal, for the full screen and the plain mode alike."""
