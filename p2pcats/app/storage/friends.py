"""The names and keys of those who have played with this laptop.

A name belongs to the first key that it came with, until the person forgets it. So an impostor is
warned of every time, and never becomes known by playing once.
"""

import contextlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from p2pcats.app.storage.files import Stored, explained, load, store
from p2pcats.app.storage.folder import DataFolder
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.table.terms import fingerprint
from p2pcats.table.wire import Hash
from p2pcats.text import MAX_NAME, clean, look_alike_key

Status: TypeAlias = Literal["mine", "known", "new", "changed"]


class Friend(Stored):
    """One file each, so that two windows never overwrite what the other has learnt."""

    name: str
    key: Hash

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.key)


@dataclass(frozen=True)
class Recognition:
    status: Status
    #: What to tell people. It is a warning if the status is "changed", and empty if "mine".
    sentence: str


def recognise(
    home: DataFolder, names: Sequence[str], keys: Sequence[bytes], bots: Collection[int] = ()
) -> tuple[Recognition, ...]:
    """Say who each seat is, and remember the new ones. Every key must have signed step 0.

    The seats in `bots` are not remembered, since each laptop has its own key for a bot's name.
    """
    seats = look_up(home, names, keys)
    for seat, (name, key) in enumerate(zip(names, keys, strict=True)):
        if seats[seat].status == "new" and seat not in bots:
            # A game goes on without this file. They will be new again next time.
            with contextlib.suppress(Problem):
                store(_folder(home) / f"{key.hex()}.json", Friend(name, key), replace=False)
    return seats


def look_up(
    home: DataFolder, names: Sequence[str], keys: Sequence[bytes]
) -> tuple[Recognition, ...]:
    """Say who each seat is, and remember nothing."""
    mine = {own.key for own in _own_keys(home)}
    friends = read_friends(home)[0].values()
    return tuple(
        Recognition("mine", "") if key in mine else _recognition(name, key, friends)
        for name, key in zip(names, keys, strict=True)
    )


def _recognition(name: str, key: bytes, friends: Collection[Friend]) -> Recognition:
    namesakes = [friend for friend in friends if _is_called(friend, name)]
    holder = next((friend for friend in friends if friend.key == key), None)
    if namesakes and holder not in namesakes:
        return Recognition(
            "changed",
            f"Warning: this is not the {name} that this laptop knows. That one had the key "
            f"{namesakes[0].fingerprint}, and this one has {fingerprint(key)}"
            f"{f', which was {holder.name}' if holder else ''}. "
            "It is somebody else, or a friend with a new laptop. Ask them before you trust it: "
            "`p2pcats friends` shows their key, and can forget the old one.",
        )
    if holder:
        before = "" if namesakes else f", as {holder.name}"
        return Recognition("known", f"{name} has played with this laptop before{before}.")
    return Recognition("new", f"{name} is new to this laptop, with the key {fingerprint(key)}.")


def read_friends(home: DataFolder) -> tuple[dict[Path, Friend], list[Problem]]:
    """Every friend by its file, and what is wrong with each file that cannot be read."""
    friends, problems = {}, []
    for path in sorted(_folder(home).glob("*.json")):
        try:
            friend = load(path, Friend)
            friends[path] = Friend(clean(friend.name, MAX_NAME), friend.key)
        except Problem as problem:
            problems.append(problem)
    return friends, problems


def forget_friends(home: DataFolder, names: Iterable[str]) -> list[Friend]:
    """Free these names for the next key that comes with them. Return who was forgotten."""
    friends = read_friends(home)[0]
    forgotten: dict[Path, Friend] = {}
    for name in names:
        found = {path: friend for path, friend in friends.items() if _is_called(friend, name)}
        if not found:
            raise Problem(f"Nobody called '{clean(name)}' is known. `p2pcats friends` lists them.")
        forgotten |= found
    for path in forgotten:
        with explained("delete", path):
            path.unlink()
    return list(forgotten.values())


def list_keys(home: DataFolder) -> tuple[list[Friend], list[Friend], list[Problem]]:
    """This laptop's own names and keys, its friends', and what is wrong with any friend's file."""
    friends, problems = read_friends(home)
    by_name = partial(sorted, key=lambda friend: friend.name.casefold())
    return by_name(_own_keys(home)), by_name(friends.values()), problems


def _own_keys(home: DataFolder) -> list[Friend]:
    return [Friend(clean(name), SigningKey(seed).public) for name, seed in home.identities()]


def _is_called(friend: Friend, name: str) -> bool:
    return look_alike_key(friend.name) == look_alike_key(name)


def _folder(home: DataFolder) -> Path:
    return home.path / "friends"
