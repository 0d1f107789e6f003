"""Elements that no honest player sends, and ways to slip them into a message."""

from p2pcats.fair.group import IDENTITY, ORDER, SIZE, add, multiply_base

FIELD = 2**255 - 19
SIGN = 2**255


def encoded(number):
    return number.to_bytes(SIZE, "little")


ORDER_2 = encoded(FIELD - 1)
ORDER_4 = encoded(0)
ORDER_8 = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
TORSION = {"order 2": ORDER_2, "order 4": ORDER_4, "order 8": ORDER_8}

OUTSIDE_THE_GROUP = {
    **TORSION,
    **{f"mixed with {name}": add(multiply_base(7), point) for name, point in TORSION.items()},
    "off the curve": encoded(2),
    "identity with a sign": encoded(1 + SIGN),
    "identity with y too large": encoded(1 + FIELD),
    "y too large": encoded(3 + FIELD),
}
BAD_POINTS = {"identity": IDENTITY, **OUTSIDE_THE_GROUP}


def elements(data):
    return [data[start : start + SIZE] for start in range(0, len(data), SIZE)]


def replaced(data, place, element):
    return data[: place * SIZE] + element + data[(place + 1) * SIZE :]


def point_moved(data, place, by=None):
    return replaced(data, place, add(elements(data)[place], by or multiply_base(1)))


def scalar_moved(data, place):
    return replaced(data, place, encoded((_scalar(data, place) + 1) % ORDER))


def scalar_unreduced(data, place):
    """The same scalar in another encoding."""
    return replaced(data, place, encoded(_scalar(data, place) + ORDER))


def wrong_lengths(data):
    return [b"", data[:-1], data[:-SIZE], data + b"\0", data + data[-SIZE:]]


def _scalar(data, place):
    return int.from_bytes(elements(data)[place], "little")
