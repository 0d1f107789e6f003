"""protocol/log.md, "Encoding". A type is a function that says whether a value is of it."""

import msgpack

from .primitives import Invalid, require


def integer(value):
    return type(value) is int


def count(value):
    return integer(value) and 0 <= value < 2**32


def binary(value):
    return type(value) is bytes


def digest(value):
    return binary(value) and len(value) == 32


def text(value):
    return type(value) is str and len(value.encode()) <= 1024


def mapping(value):
    return type(value) is dict


def fields(*types):
    return lambda value: (
        type(value) is list
        and len(value) == len(types)
        and all(is_a(field) for is_a, field in zip(types, value, strict=True))
    )


def list_of(is_a):
    return lambda value: type(value) is list and len(value) <= 128 and all(map(is_a, value))


def optional(is_a):
    return lambda value: value is None or is_a(value)


def decode(data, *types):
    """An array of exactly these fields."""
    try:
        value = msgpack.unpackb(data, object_pairs_hook=_map)
    except (ValueError, msgpack.UnpackException):
        raise Invalid from None
    require(fields(*types)(value))
    return value


def _map(pairs):
    keys = [key for key, _ in pairs]
    require(len(keys) == len(set(keys)) <= 128 and all(map(text, keys)))
    return dict(pairs)
