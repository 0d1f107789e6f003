"""The base of every failure that is explained to the user instead of shown as a traceback."""


class Problem(Exception):
    """An expected failure. Its text names the cause and, where there is one, the next step."""
