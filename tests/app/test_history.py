import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.history import GameHistory, PastGame, win_counts
from p2pcats.app.storage.history_cache import CachedOutcome
from p2pcats.app.storage.journal import JournalHeader
from p2pcats.app.storage.records import keep_record
from p2pcats.cli import main
from p2pcats.table import record
from p2pcats.table.record import MAGIC, sealed
from tests.table.remembered import each_proof_once  # noqa: F401
from tests.tables import Table

SAMPLES = Path(__file__).parents[2] / "protocol" / "samples"
FIRST_RELEASE = next((Path(__file__).parent / "format1" / "records").iterdir())


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("P2PCATS_HOME", str(tmp_path))
    home = DataFolder(tmp_path)
    home.records.mkdir()
    return home


@pytest.fixture
def verified(monkeypatch):
    """Grows by one for each record that is verified."""
    calls, read_record = [], record.read_record

    def counted(data, **options):
        calls.append(data)
        return read_record(data, **options)

    monkeypatch.setattr(record, "read_record", counted)
    return calls


def add(home, sample, day):
    name = f"2026-01-{day:02}-120000-game.p2pcats"
    return Path(shutil.copy(SAMPLES / f"{sample}.p2pcats", home.records / name))


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def verdicts():
    return [game["verdict"] for game in run("history", "--json")["games"]]


def test_each_game_has_the_fields_that_verify_gives_and_the_newest_is_first(home):
    paths = [
        Path(shutil.copy(FIRST_RELEASE, home.records)),
        add(home, "cheated-shuffle", 3),
        add(home, "happy-unfinished", 2),
        add(home, "happy-dropped", 1),
    ]
    games = run("history", "--json")["games"]
    assert run("history", "--json")["games"] == games
    assert games[1]["began"] == "2026-01-03T12:00:00+00:00"
    for game, path in zip(games, paths, strict=True):
        assert game.pop("record") == str(path)
        del game["began"]
        checked = run("verify", path, "--json")
        assert game == {k: v for k, v in checked.items() if k not in ("keys", "warnings")}


def test_the_lines_say_who_won_and_where_the_record_is(home):
    assert "no past game yet" in run("history")
    path = add(home, "trophy-fair", 1)
    add(home, "cheated-shuffle", 2)
    cheated, fair, wins = run("history").splitlines()
    assert "Bo cheated" in cheated and "Bo (seat 2, key " in cheated
    assert fair.endswith(f"Cat Ass Trophy. Bo won: Ann (27), Bo (26). {path}")
    assert wins == "Wins at Cat Ass Trophy: Bo 1 of 1 (100%), Ann 0 of 1 (0%)."


def test_a_record_is_verified_once_even_if_its_folder_is_copied(home, verified, tmp_path_factory):
    add(home, "trophy-fair", 1)
    add(home, "damaged", 2)
    assert verdicts() == verdicts() == ["fair"]
    assert GameHistory(home).unread == 0
    copy = shutil.copytree(home.path, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True)
    history = GameHistory(DataFolder(copy))
    history.read_new()
    assert (len(history.games), len(history.unreadable), len(verified)) == (1, 1, 2)


def test_a_game_played_here_needs_no_second_check(home, verified):
    table = Table.together("trophy", 2).run()
    keep_record(home, JournalHeader(table.terms.raw, [], 0, ""), table.nodes[0])
    remembered = run("history", "--json")
    assert (len(remembered["games"]), verified) == (1, [])
    (home.path / "history-cache.json").unlink()
    assert run("history", "--json") == remembered


def test_a_deleted_record_is_forgotten(home):
    path = add(home, "trophy-fair", 1)
    assert verdicts() == ["fair"]
    path.unlink()
    assert run("history", "--json") == {"games": [], "wins": {}, "unreadable": []}
    assert "Ann" not in (home.path / "history-cache.json").read_text()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no time of the last change")
def test_an_edit_is_noticed_even_if_it_keeps_the_size_and_the_time(home):
    path = add(home, "trophy-fair", 1)
    assert verdicts() == ["fair"]
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(path.read_bytes().replace(b"Ann", b"Eve"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    listing = run("history", "--json")
    assert listing["games"] == []
    assert "checksum" in listing["unreadable"][0]["reason"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Bo", b"Bp"),
        lambda data: data.replace(b"Bo", b"B\xff"),
        lambda data: data.replace(b'"format": 1', b'"format": 2'),
        lambda data: data.replace(b'"verifier": ', b'"verifier": 9'),
    ],
)
def test_a_damaged_or_foreign_cache_costs_only_time(home, verified, damage):
    add(home, "trophy-fair", 1)
    listing, cache = run("history", "--json"), home.path / "history-cache.json"
    cache.write_bytes(damage(cache.read_bytes()))
    assert run("history", "--json") == run("history", "--json") == listing
    assert len(verified) == 2


def test_a_cache_that_cannot_be_written_is_done_without(home):
    add(home, "trophy-fair", 1)
    (home.path / "history-cache.json").mkdir()
    assert verdicts() == ["fair"]


def test_files_that_are_not_games_are_named_and_hide_no_other(home):
    add(home, "trophy-fair", 1)
    (home.records / "empty\x1b[31m.p2pcats").touch()
    (home.records / "folder.p2pcats").mkdir()
    (home.records / "link.p2pcats").symlink_to("nowhere")
    (home.records / "newer.p2pcats").write_bytes(sealed(MAGIC + b"\0\2"))
    listing = run("history", "--json")
    assert (len(listing["games"]), len(listing["unreadable"])) == (1, 4)
    lines = run("history")
    assert "Upgrade p2pcats" in lines and "\x1b" not in lines


def test_progress_rises_and_a_reading_that_is_stopped_keeps_what_it_found(home):
    add(home, "happy-unfinished", 1)
    add(home, "trophy-fair", 2)
    history, reports = GameHistory(home), []

    def stop_after_one(done, total):
        reports.append(done / total)
        if history.games:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        history.read_new(stop_after_one)
    assert reports == sorted(reports) and len(set(reports)) > 10 and reports[-1] < 1
    again = GameHistory(home)
    assert ([game.result.verdict for game in again.games], again.unread) == (["fair"], 1)


def test_wins_are_counted_by_game_and_name_in_fair_games_only():
    def game(digest, players, winners, kind="trophy", verdict="fair"):
        fields = kind, tuple(players.split()), (), tuple(winners.split()), (), digest, verdict
        return PastGame(Path(), 0, CachedOutcome(*fields))

    counts = win_counts(
        [
            game("a", "Ann Bo", "Bo"),
            game("a", "Ann Bo", "Bo"),
            game("b", "ANN Bo Cy", "ANN Cy"),
            game("c", "Ann Bo", "Bo"),
            game("d", "Ann Bo", "Ann", verdict="unfinished"),
            game("e", "Ann Bo", "Ann", kind="happy"),
        ]
    )
    assert {kind: [f"{c.name} {c}" for c in each] for kind, each in counts.items()} == {
        "trophy": ["Bo 2 of 3 (67%)", "Cy 1 of 1 (100%)", "Ann 1 of 3 (33%)"],
        "happy": ["Ann 1 of 1 (100%)", "Bo 0 of 1 (0%)"],
    }
