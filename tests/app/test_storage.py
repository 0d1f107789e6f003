"""What is kept on disk: identities, settings and unfinished games."""

import asyncio
import errno
import os
import stat
import sys

import pytest

from p2pcats.app.old import actions
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import DataFolder, Settings
from p2pcats.app.storage.journal import Journal, JournalEntry, JournalHeader, LocalSeat, unfinished
from p2pcats.app.storage.records import Verified, latest_record
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from tests.tables import SHORT, make_seats

TERMS, _ = make_seats("trophy", 2)


@pytest.fixture
def home(tmp_path):
    return DataFolder(tmp_path / "home")


def journal_of(home, *entries):
    journal = Journal.create(
        home, JournalHeader(TERMS.raw, [LocalSeat(0, b"i", b"s", None)], 0, "Ann")
    )
    for entry in entries:
        journal.add(JournalEntry([entry]))
    journal.close()
    return journal.path


def entries_in(path):
    journal = Journal(path)
    journal.close()
    return journal.entries


def test_each_name_keeps_its_own_key_and_no_name_reaches_the_file_system(home):
    assert home.identity("Ann") == home.identity("ANN") != home.identity("../../Bo")
    assert all(path.stem.isalnum() for path in home.path.parent.rglob("*.json"))
    assert len(list((home.path / "keys").iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_secrets(home):
    home.identity("Ann")
    for path in [journal_of(home), *(home.path / "keys").iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("content", "complaint"), [('{"format": 2}', "newer p2pcats"), ("{", "is damaged")]
)
def test_settings_that_cannot_be_read_are_named_and_left_alone(home, content, complaint):
    home.save_settings(Settings(name="Ann"))
    assert home.settings().name == "Ann"
    (home.path / "settings.json").write_text(content)
    with pytest.raises(Problem, match=rf"settings\.json.*{complaint}"):
        home.settings()
    assert (home.path / "settings.json").read_text() == content


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes among its files")
def test_a_record_never_replaces_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    options = Options(DataFolder(tmp_path), ("Ann", "Bo"), record=tmp_path / "pipe")
    with pytest.raises(Problem, match="not an ordinary file"):
        asyncio.run(actions.play(options, GAMES["happy"], GAMES["happy"].rules(), []))


def test_a_last_entry_torn_anywhere_loses_nothing_before_it(home):
    path = journal_of(home, b"one", b"two")
    whole = path.read_bytes()
    last = whole.rindex(b"\n", 0, -1) + 1
    for length in range(last, len(whole)):
        for filling in (b"", bytes(len(whole) - length)):
            path.write_bytes(whole[:length] + filling)
            journal = Journal(path)
            journal.add(JournalEntry([b"three"]))
            journal.close()
            assert entries_in(path) == [b"one", b"three"]


def test_damage_before_the_last_entry_is_refused_and_nothing_is_cut(home):
    path = journal_of(home, b"one", b"two")
    damaged = path.read_bytes().replace(b"b25l", b"b25m")
    path.write_bytes(damaged)
    with pytest.raises(Problem, match="damaged"):
        Journal(path)
    assert path.read_bytes() == damaged


def test_a_game_that_is_open_is_not_listed_and_cannot_be_opened_twice(home):
    journal = Journal(journal_of(home))
    assert unfinished(home) == []
    with pytest.raises(Problem, match="already open"):
        Journal(journal.path)
    journal.close()
    assert [game.mine for game in unfinished(home, ["ann"])] == [("Ann",)]
    assert unfinished(home, ["Bo"]) == []


async def short_game(options):
    game = GAMES["happy"]
    return await actions.play(options, game, game.rules.read(SHORT["happy"]), ["greedy"])


async def to_the_end(sitting):
    try:
        return await sitting.run()
    finally:
        await sitting.close()


async def stop_for_a_full_disk(options, monkeypatch, syncs):
    sitting, left = await short_game(options), iter(range(syncs))

    def fsync(descriptor):
        if next(left, None) is None:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - 5)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(Problem, match=r"the disk is full.*p2pcats resume"):
            await to_the_end(sitting)


@pytest.mark.parametrize("syncs", [0, 9, 30])
def test_a_full_disk_stops_the_game_with_a_clear_message_and_it_resumes(home, monkeypatch, syncs):
    async def story():
        options = Options(home, ("Ann",), stand_in="greedy", debug=True)
        await stop_for_a_full_disk(options, monkeypatch, syncs)
        return await to_the_end(await actions.resume(options, unfinished(home)[0]))

    assert asyncio.run(story()).verdict == "fair"
    assert unfinished(home) == []


def test_an_abandoned_game_keeps_its_record_and_loses_its_secrets(home, monkeypatch):
    options = Options(home, ("Ann",), stand_in="greedy", debug=True)
    asyncio.run(stop_for_a_full_disk(options, monkeypatch, 20))
    actions.abandon(options, unfinished(home)[0])
    assert list(home.unfinished.iterdir()) == []
    outcome = Verified(home, latest_record(home)).outcome
    assert (outcome.verdict, outcome.tally.shuffles > 0) == ("unfinished", True)
