"""Keyboards that do not type Latin letters. A terminal says what was typed, never which key."""

import unicodedata

_QWERTY = "qwertyuiopasdfghjklzxcvbnm"
# What the same keys type on the commonest layout for each script. A space is a key that types
# ASCII or two letters there, and so cannot be told.
_LAYOUTS = {
    "Russian": "йцукенгшщзфывапролдячсмить",
    "Ukrainian": "йцукенгшщзфівапролдячсмить",
    "Greek": " ςερτυθιοπασδφγηξκλζχψωβνμ",
    "Hebrew": "  קראטוןםפשדגכעיחלךזסבהנמצ",
    "Arabic": "ضصثقفغعهخحشسيبلاتنمئءؤر ىة",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
}
_LATIN = {
    typed: key for layout in _LAYOUTS.values() for typed, key in zip(layout, _QWERTY, strict=True)
} | {"؟": "?", "\u3000": "space"}


def latin_key(name: str) -> str:
    """The key that a US keyboard has in the same place, or else the name in its narrow form."""
    if name.isdecimal():
        return str(int(name))
    return _LATIN.get(name) or unicodedata.normalize("NFKC", name)
