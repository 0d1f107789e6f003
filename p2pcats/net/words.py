"""Words to say aloud: table codes, and fingerprints to compare."""

import secrets

CODE_WORDS = 3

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
    """Return a fresh code, such as "otter-banjo-comet"."""
    return spoken(secrets.token_bytes(CODE_WORDS), CODE_WORDS)


def tidy_code(text: str) -> str:
    """Return the code as `new_code` writes it, whatever its letter case, spaces and hyphens."""
    letters = "".join(char for char in text.casefold() if char.isalnum())
    words = []
    # No word begins another, so there is only one way to split them.
    while word := next((word for word in WORDS if letters.startswith(word)), None):
        words.append(word)
        letters = letters.removeprefix(word)
    return "-".join(filter(None, [*words, letters]))


def spoken(data: bytes, count: int) -> str:
    """Return a word for each of the first `count` bytes, joined by hyphens."""
    return "-".join(WORDS[byte] for byte in data[:count])
