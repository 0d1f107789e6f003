"""The client, and all that `ui` and `cli` may use of this package.

    async with Client(options) as client:
        session = client.connect()
        await session.perform(requests.PlayNow("trophy"))
        ...  # draw session.snapshot, take session.next_moment(), and session.send(...)

The first screen must not wait for the cryptography or ZeroMQ. So the names under `TYPE_CHECKING`
are imported when they are first used, and `Client` loads what it needs on a thread.
"""

import importlib
from typing import TYPE_CHECKING

from p2pcats.app import requests
from p2pcats.app.client import Client
from p2pcats.app.options import Options
from p2pcats.app.profile import Profile
from p2pcats.app.session import Session
from p2pcats.app.snapshots import (
    GameReport,
    GameSnapshot,
    LogLine,
    Member,
    Moment,
    Person,
    Phase,
    Progress,
    RoomSnapshot,
    Snapshot,
    Standing,
    TableInfo,
    Unfinished,
)
from p2pcats.app.storage.folder import DataFolder, load_rules

if TYPE_CHECKING:
    from p2pcats.app.doctor import Diagnosis, InterfaceCheck, diagnose
    from p2pcats.app.review import Mark, Review
    from p2pcats.app.storage.friends import forget_friends, list_keys
    from p2pcats.app.storage.history import GameHistory, PastGame, WinCount, win_counts
    from p2pcats.app.storage.journal import unfinished
    from p2pcats.app.storage.records import Damaged, Replay, Verified, latest_record
    from p2pcats.app.storage.results import ResultsFolder, seed_of_run
    from p2pcats.net.addresses import list_interfaces
    from p2pcats.net.rate_limit import TokenBucket
    from p2pcats.table.dealer import ProofCounts
    from p2pcats.table.outcome import Outcome, proved
else:
    _DELAYED = {
        "p2pcats.app.doctor": "Diagnosis InterfaceCheck diagnose",
        "p2pcats.app.review": "Mark Review",
        "p2pcats.app.storage.friends": "forget_friends list_keys",
        "p2pcats.app.storage.history": "GameHistory PastGame WinCount win_counts",
        "p2pcats.app.storage.journal": "unfinished",
        "p2pcats.app.storage.records": "Damaged Replay Verified latest_record",
        "p2pcats.app.storage.results": "ResultsFolder seed_of_run",
        "p2pcats.net.addresses": "list_interfaces",
        "p2pcats.net.rate_limit": "TokenBucket",
        "p2pcats.table.dealer": "ProofCounts",
        "p2pcats.table.outcome": "Outcome proved",
    }

    def __getattr__(name):
        for module, names in _DELAYED.items():
            if name in names.split():
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Client",
    "Damaged",
    "DataFolder",
    "Diagnosis",
    "GameHistory",
    "GameReport",
    "GameSnapshot",
    "InterfaceCheck",
    "LogLine",
    "Mark",
    "Member",
    "Moment",
    "Options",
    "Outcome",
    "PastGame",
    "Person",
    "Phase",
    "Profile",
    "Progress",
    "ProofCounts",
    "Replay",
    "ResultsFolder",
    "Review",
    "RoomSnapshot",
    "Session",
    "Snapshot",
    "Standing",
    "TableInfo",
    "TokenBucket",
    "Unfinished",
    "Verified",
    "WinCount",
    "diagnose",
    "forget_friends",
    "latest_record",
    "list_interfaces",
    "list_keys",
    "load_rules",
    "proved",
    "requests",
    "seed_of_run",
    "unfinished",
    "win_counts",
]  # fmt: skip
