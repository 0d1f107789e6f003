"""The one way in which this package says no."""


class BadProof(Exception):
    """Something received is malformed or false. Hostile input causes no other exception."""
