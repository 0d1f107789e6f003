"""MessagePack within limits, read into typed values."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NoReturn, TypeAlias

import msgpack
import msgspec
from msgspec import Meta

MAX_ITEMS = 128
MAX_TEXT = 1024

Hash: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]


class Malformed(Exception):
    """Bytes that are not what they should be. The text never quotes them."""


class Fields(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """Travels as an array of exactly its fields, in order."""


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(msgspec.to_builtins(value, builtin_types=(bytes,)))
    return packed


def unpack(data: bytes, kind: Any) -> Any:
    """Read one value of the type `kind`, which also bounds how deeply it may nest."""
    try:
        value = msgpack.unpackb(
            data,
            max_array_len=MAX_ITEMS,
            max_map_len=MAX_ITEMS,
            max_str_len=MAX_TEXT,
            max_bin_len=len(data),
            max_ext_len=0,
            ext_hook=_no_extensions,
            object_pairs_hook=_distinct_keys,
        )
        return msgspec.convert(value, kind, builtin_types=(bytes,))
    except (ValueError, msgpack.UnpackException, msgspec.ValidationError):
        raise Malformed("it does not have the expected form") from None


def framed(parts: Iterable[bytes]) -> bytes:
    """Each part after its length, which takes four bytes, big-endian."""
    return b"".join([len(part).to_bytes(4, "big") + part for part in parts])


def unframed(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4], "big")
        if end > len(data):
            raise Malformed("an entry is cut short")
        yield data[start + 4 : end]
        start = end


def _no_extensions(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension types are not used")


def _distinct_keys(pairs: Iterable[tuple[object, object]]) -> dict[object, object]:
    """Readers disagree on which of two entries counts, and could then play by different rules."""
    listed = list(pairs)
    table = dict(listed)
    if len(table) != len(listed):
        raise ValueError("a key is given twice")
    return table
