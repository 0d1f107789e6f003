"""What people say aloud: a private table's secret code, and the public table words.

A code is digits, so that nobody takes one for the other. The first release made codes of three
words, and those are still read.
"""

import secrets
import unicodedata

CODE_DIGITS = 8

# One for each value of a byte. The order is part of the protocol, since `spoken` depends on it.
_WORDS = """
    acorn actor alien anchor angel apple apron arrow artist atlas attic autumn baby bacon badger
    bagel balloon bamboo banana banjo barn basket beaver bedtime beetle bicycle biscuit blanket
    blossom bonfire bottle bridge broom bubble buffalo cactus camel candle canoe captain carrot
    castle cereal cheese cherry chimney circus cloud clover cobweb coconut comet compass cookie
    cowboy crayon cricket crystal cupcake curtain daisy dancer denim diamond dinner doctor
    dolphin domino donkey dragon drum duckling eagle earth echo eclipse elbow elephant elf
    emerald engine falcon family farmer feather finger flamingo flute football forest fossil
    fountain fox freckle frog galaxy garden garlic gecko giant ginger giraffe glitter goblin
    goldfish goose gorilla grape guitar hamster harp hazel hedgehog helmet hero hippo honey
    horse iceberg igloo insect island ivory jacket jaguar jelly jewel jigsaw juice jungle
    kangaroo kayak ketchup kingdom kitten kiwi koala ladder lagoon lantern laptop lava lemon
    leopard library lily lion lizard lobster lollipop lunch magic magnet mango maple marble
    meadow mermaid milk mirror monster moon mosaic muffin mushroom music napkin necklace nest
    ninja noodle nutmeg oasis ocean octopus olive onion orange orbit ostrich otter owl oyster
    palace pancake panda paper parsley peanut pebble pencil penguin piano picnic pillow pirate
    pizza planet pony popcorn pretzel pumpkin puppy puzzle pyramid queen quilt rabbit radio
    rainbow raven reindeer ribbon river robot ruby sailor salad sandwich scarf scooter shadow
    shark shrimp silver skate snow sofa spider sponge squirrel statue sugar summer swan taco
    teapot temple thunder tiger toast tomato tractor trumpet tulip turtle umbrella unicorn
    valley velvet violin volcano waffle walrus window zebra
"""
WORDS = tuple(_WORDS.split())


def new_code() -> str:
    """Return a fresh code, such as "4827-1936"."""
    return tidy_code(f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}")


def tidy_code(text: str) -> str:
    """Return the code as it is shown, whatever its case, width, spaces and hyphens."""
    code = code_password(text)
    half = CODE_DIGITS // 2
    return f"{code[:half]}-{code[half:]}" if code.isdecimal() and code[half:] else code


def code_password(text: str) -> str:
    """Return the form of a code that the protocol proves."""
    narrow = unicodedata.normalize("NFKC", text).casefold()
    letters = "".join(str(unicodedata.decimal(char, char)) for char in narrow if char.isalnum())
    words = []
    # No word begins another, so there is only one way to split them.
    while word := next((word for word in WORDS if letters.startswith(word)), None):
        words.append(word)
        letters = letters.removeprefix(word)
    return "-".join(filter(None, [*words, letters]))


def is_table_words(text: str) -> bool:
    """Whether this has more words of the list than any code has had."""
    return sum(word in WORDS for word in code_password(text).split("-")) > 3


def spoken(data: bytes, count: int) -> str:
    """Return a word for each of the first `count` bytes, joined by hyphens."""
    return "-".join(WORDS[byte] for byte in data[:count])
