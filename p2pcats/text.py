"""Other people's words, made safe to show."""

import unicodedata

MAX_NAME = 20
MAX_CHAT = 200

# Controls, invisible formatting (which includes the direction marks), surrogates, private use.
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Co"})


def clean(text: str, limit: int = MAX_CHAT) -> str:
    """Return `text` as one line of at most `limit` characters that cannot steer a terminal."""
    line = " ".join(text[: limit * 8].split())
    kept = "".join(char for char in line if unicodedata.category(char) not in _UNSAFE)
    return " ".join(kept.split())[:limit].rstrip()


def listed(words: list[str] | tuple[str, ...]) -> str:
    """Join words as a sentence would: "Ann, Bo and Cy"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Return "1 ball" or "3 balls"."""
    return f"{count} {noun}" + "s" * (count != 1)
