"""What is kept on disk: identities, settings and unfinished games."""

import os
import re
import stat
import sys
from types import SimpleNamespace

import pytest

from p2pcats.app import requests
from p2pcats.app.storage import files
from p2pcats.app.storage.folder import DataFolder, Settings
from p2pcats.app.storage.journal import Journal, JournalEntry, JournalHeader, LocalSeat, unfinished
from p2pcats.app.storage.records import Verified, latest_record
from p2pcats.errors import Problem
from tests.tables import make_seats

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
def test_a_record_never_replaces_a_pipe(world, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    ann = world.laptop("Ann").start(record=tmp_path / "pipe")
    with pytest.raises(Problem, match="not an ordinary file"):
        ann.perform(requests.PlayNow("happy"))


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


def test_only_a_line_that_was_never_whole_is_cut_and_any_other_damage_counts_as_lost(home):
    path = journal_of(home, b"one", b"two", b"three")
    whole = path.read_bytes()
    for place in range(whole.index(b"\n") + 1, len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 1
        path.write_bytes(damaged)
        journal = Journal(path)
        journal.close()
        assert (journal.lost, path.read_bytes()[: len(whole)]) == (True, damaged)
    for tail, lost in ((b"", False), (b"0123", False), (bytes(300), True)):
        path.write_bytes(whole + tail)
        journal = Journal(path)
        journal.close()
        assert (journal.lost, journal.entries) == (lost, [b"one", b"two", b"three"])


def test_what_a_kill_leaves_behind_is_cleared_away(home):
    empty = journal_of(home)
    empty.write_bytes(b"")
    old, new = (home.unfinished / f".draft-{name}" for name in ("old", "new"))
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    files.remove_old_drafts(home.path)
    assert (unfinished(home), list(home.unfinished.iterdir())) == ([], [new])


def test_windows_is_given_time_to_let_go_of_a_file(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 3, os.replace

    def scanned(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setattr(os, "replace", scanned)
    files.write_whole(tmp_path / "record", b"whole")
    assert (tmp_path / "record").read_bytes() == b"whole"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fcntl")
def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: asked.append(command))
    monkeypatch.setattr(files, "fcntl", fcntl)
    files.write_whole(tmp_path / "record", b"whole")
    assert asked == [51]


def test_a_game_that_is_open_is_not_listed_and_cannot_be_opened_twice(home):
    journal = Journal(journal_of(home))
    assert unfinished(home) == []
    with pytest.raises(Problem, match="already open"):
        Journal(journal.path)
    journal.close()
    assert [game.mine for game in unfinished(home, ["ann"])] == [("Ann",)]
    assert unfinished(home, ["Bo"]) == []


def stopped_by_a_full_disk(world, seconds):
    [ann] = world.start_game(world.room("Ann", networked=False, bots=("greedy",)))
    world.run(seconds)
    ann.disk_full = True
    world.until(lambda: not ann.move() and ann.phase == "looking")
    assert re.search(r"the disk is full.*p2pcats resume", ann.snapshot.problem)
    ann.disk_full = False
    return ann


@pytest.mark.parametrize("seconds", [0, 1])
def test_a_full_disk_stops_the_game_with_a_clear_message_and_it_resumes(world, seconds):
    ann = stopped_by_a_full_disk(world, seconds)
    ann.perform(requests.Resume(unfinished(ann.home)[0]))
    assert world.play_out([ann])[0].outcome.verdict == "fair"
    world.run(0.1)
    assert list(ann.home.unfinished.iterdir()) == []


@pytest.mark.parametrize("damage", [None, 0.5])
def test_an_abandoned_game_keeps_its_record_and_loses_its_secrets(world, damage):
    ann = stopped_by_a_full_disk(world, 1)
    [game] = unfinished(ann.home)
    if damage:
        data = bytearray(game.path.read_bytes())
        data[int(len(data) * damage)] ^= 1
        game.path.write_bytes(data)
    ann.perform(requests.Abandon(game))
    assert list(ann.home.unfinished.iterdir()) == []
    outcome = Verified(ann.home, latest_record(ann.home)).outcome
    assert (outcome.verdict, bool(damage) or outcome.tally.shuffles > 0) == ("unfinished", True)


def test_a_game_whose_secrets_are_damaged_says_what_to_do_and_is_set_aside(world):
    ann = stopped_by_a_full_disk(world, 1)
    [path] = ann.home.unfinished.iterdir()
    path.write_bytes(b"?" + path.read_bytes()[1:])
    with pytest.raises(Problem, match="resume --abandon"):
        ann.perform(requests.Resume(unfinished(ann.home)[0]))
    ann.perform(requests.Abandon(unfinished(ann.home)[0]))
    assert [left.suffix for left in ann.home.unfinished.iterdir()] == [".unreadable"]


@pytest.mark.parametrize(
    "content",
    ["{", '{"a": ' + "[" * 100_000, '{"rules": {"trophy": {"rounds": 0}}}'],
    ids=["cut", "deep", "bad rules"],
)
def test_damaged_settings_cost_only_the_settings(world, content):
    ann = world.laptop("Ann")
    ann.home.path.mkdir()
    (ann.home.path / "settings.json").write_text(content)
    ann.start().perform(requests.OpenRoom("trophy", networked=False))
    assert ann.room.house_rules == ()
    assert ("is damaged" in ann.said) == ("rules" not in content)
    assert (ann.home.path / "settings.json").read_text() == content
