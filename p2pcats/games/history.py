"""A game's events, in a sequence that costs the same to copy however long it has grown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Self, TypeVar, overload

T = TypeVar("T")

BLOCK = 128


class History(Sequence[T]):
    """An append-only sequence. Copies share its full blocks, which never change.

    A slice is a tuple, and costs only its own length. Nothing that is appended to one copy can be
    reached from another, so a bot's imagined games stay private.
    """

    __slots__ = ("_blocks", "_tail")

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._blocks: tuple[tuple[T, ...], ...] = ()
        self._tail: list[T] = []  # shorter than a block
        self.extend(items)

    def append(self, item: T) -> None:
        tail = self._tail
        tail.append(item)
        if len(tail) == BLOCK:
            self._blocks += (tuple(tail),)
            self._tail = []

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self.append(item)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._blocks = self._blocks
        twin._tail = self._tail[:]
        return twin

    def prefix(self, length: int) -> Self:
        """A copy of the first `length` items."""
        length = min(length, len(self))
        full = length // BLOCK
        twin = object.__new__(type(self))
        twin._blocks = self._blocks[:full]
        twin._tail = list(self[full * BLOCK : length])
        return twin

    def shared_length(self, other: "History[T]") -> int:
        """How many items, from the first, the two have in common."""
        if self._blocks is other._blocks and self._tail[: len(other._tail)] == other._tail:
            return len(other)  # the usual case, asked at every move: this one carries the other on
        full = min(len(self._blocks), len(other._blocks))
        # Tuples compare their items by identity first, so shared blocks are not read.
        while self._blocks is not other._blocks and self._blocks[:full] != other._blocks[:full]:
            full -= 1
        start = full * BLOCK
        mine, theirs = self[start : start + BLOCK], other[start : start + BLOCK]
        shared = min(len(mine), len(theirs))
        while mine[:shared] != theirs[:shared]:
            shared -= 1
        return start + shared

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK + len(self._tail)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...

    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        blocks = self._blocks
        if not isinstance(index, slice):
            block, place = divmod(range(len(self))[index], BLOCK)
            return blocks[block][place] if block < len(blocks) else self._tail[place]
        if not blocks:
            return tuple(self._tail[index])
        start, stop, step = index.indices(len(self))
        if step != 1:
            return tuple(self)[index]
        first, last = start // BLOCK, stop // BLOCK
        items = tuple(chain(*blocks[first : last + 1], self._tail if last == len(blocks) else ()))
        return items[start - first * BLOCK : max(stop - first * BLOCK, 0)]

    def __iter__(self) -> Iterator[T]:
        return chain(chain.from_iterable(self._blocks), self._tail)

    def __reversed__(self) -> Iterator[T]:
        earlier = chain.from_iterable(map(reversed, reversed(self._blocks)))
        return chain(reversed(self._tail), earlier)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History):
            return NotImplemented
        return self._tail == other._tail and self._blocks == other._blocks

    def __repr__(self) -> str:
        return f"History({list(self)!r})"
