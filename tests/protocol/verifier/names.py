"""protocol/names.md. `tables` are its two tables of look-alikes."""

import unicodedata
from itertools import count

JOINERS = {0x200C, 0x200D, 0x180E}
TAGS = range(0xE0020, 0xE0080)
UNSEEN = {*JOINERS, 0x34F, 0x17B4, 0x17B5, 0x2065, *range(0x180B, 0x1810), *range(0xFE00, 0xFE10)}
UNSEEN |= {*range(0xFFF0, 0xFFF9), *range(0xE0000, 0xE1000)}
BLANK = {0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0}


def spaced(text):
    return " ".join(text.split())


def clean(text, limit):
    kept = ""
    for char in spaced(text[: 8 * limit]):
        last = ord(kept[-1:] or " ")
        joins = ord(char) in JOINERS and last > 127 and last not in JOINERS
        tags = ord(char) in TAGS and (last == 0x1F3F4 or last in TAGS)
        if joins or tags or unicodedata.category(char) not in ("Cc", "Cf", "Cs", "Co"):
            kept += char
    return spaced(kept)[:limit].strip()


def look(name, tables):
    before, after = map(str.maketrans, tables)
    text = clean(name, 200).translate(dict.fromkeys(UNSEEN) | dict.fromkeys(BLANK, " "))
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFD", text).translate(before))
    return spaced(unicodedata.normalize("NFKD", text.casefold()).translate(after))


def allowed(names, tables):
    looks = {look(name, tables) for name in names}
    return all(clean(n, 20) == n for n in names) and len(looks - {""}) == len(names)


def unused(name, taken, tables):
    base = clean(name, 20) if look(clean(name, 20), tables) else "Cat"
    tries = (f"{base[: 19 - len(str(n))].strip()} {n}" if n > 1 else base for n in count(1))
    looks = [look(other, tables) for other in taken]
    return next(name for name in tries if look(name, tables) not in looks)


def shown(names, tables):
    cleans = [name for name in names if clean(name, 20) == name]
    settled = {n: n for n in cleans if all(look(char, tables) for char in n.replace(" ", ""))}
    for name in [*cleans, *names]:
        if name not in settled:
            settled[name] = unused(name, settled.values(), tables)
    return [settled[name] for name in names]
