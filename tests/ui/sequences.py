"""Escape sequences that a terminal may send, none of which asks for a move."""

import string
from itertools import pairwise

FINALS = "".join(map(chr, range(0x40, 0x7F)))
BY_HAND = [
    "\x1bOM",  # the keypad's Enter
    "\x1b?M",  # the same on a VT52
    "\x1b[27;2;13~",  # Shift+Enter
    "\x1b[109;5u",  # Ctrl+M in the kitty protocol
    "\x1b[<35;41;3M",  # the mouse moves
    "\x1b[<0;-1;5m",  # it is let go outside the window
    "\x1b[<1;2M",
    "\x1b[;;M",
    "\x1b[MCmk",
    "\x1b[M\xffkm",
    "\x1b[[A",
    "\x1b[3$",
    "\x1b[?2026;2$y",
    "\x1b[I",
    "\x1b/Z",
    "\x1b\x1b[3~",
    "\x1b]11;rgb:0000/0000/0000\x07",
    "\x1bP>|tmux 3.3\x1b\\",
    "\x1b[200~mk\r\x1b[201~",
    "\x9b1;2m",
]


def sequence(rng):
    def some(alphabet, most):
        return "".join(rng.choices(alphabet, k=rng.randint(0, most)))

    # A bare M, t or T takes more bytes, and [ is the Linux console's.
    final = rng.choice(FINALS.translate(dict.fromkeys(map(ord, "MtT["))))
    numbers = ";".join(str(rng.randrange(1, 200)) for _ in range(rng.randint(1, 3)))
    button = rng.randrange(1, 200)  # any but the left
    return rng.choice(
        [
            rng.choice(BY_HAND),
            f"\x1b[{some('<=>?', 1)}{some('0123456789;:', 2)}{some(' !*', 1)}{final}",
            f"\x1b[{numbers}{rng.choice('~um')}",
            f"\x1b[<{button};{numbers}{rng.choice('Mm')}",
            f"\x1b[M{chr(32 + button % 90 + 1)}{rng.choice(FINALS)}{rng.choice(FINALS)}",
            f"\x1bO{some('2345', 1)}{rng.choice(FINALS)}",
            f"\x1b{rng.choice(']P_^X')}{some(string.printable, 100)}\x1b\\",
        ]
    )


def pieces(rng, data, first=1):
    """`data`, cut in up to three places, none before `first`."""
    cuts = sorted({rng.randrange(first, len(data) + 1) for _ in range(3)} | {0, len(data)})
    return [data[start:end] for start, end in pairwise(cuts)]
