import csv
import io
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from p2pcats.bots.arena import read_games
from p2pcats.bots.arena.spreadsheet import as_csv
from p2pcats.bots.faults import BadBot
from p2pcats.bots.tournament import files
from p2pcats.bots.tournament.entries import expand
from tests.bots import classroom, pages
from tests.bots.classroom import PLAIN, write_entry
from tests.bots.conftest import figures

SEED = 314159265358979


def sheet(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8-sig"))))


def test_a_class_of_twelve_with_every_kind_of_bad_entry(author, monkeypatch, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    classroom.write_class(author.folder / "class")
    submitted = sorted((author.folder / "class").rglob("*"))
    flags = "--games", 28, "--seed", SEED, "--move-time", 0.5, "--jobs", 1, "--out", "out"
    results = author.json("tournament", "happy", "class/*", *flags)
    entries = {Path(entry["spec"]).name: entry for entry in results["entries"]}
    games = list(read_games("out"))

    reasons = {Path(each["spec"]).name: each["reason"] for each in results["rejected"]}
    assert reasons.keys() == classroom.REJECTED.keys()
    assert all(classroom.REJECTED[name] in reasons[name] for name in reasons)
    names = [entries[folder]["name"] for folder in classroom.HONEST]
    assert names == ["mine (ann)", "mine (bo)", "Mine (cy)"]

    # Everyone met everyone once, each time on a new deal.
    assert len({frozenset(game.players) for game in games}) == 28
    assert len({game.decision(1).view.to_json() for game in games}) == 28

    # The broken come last, clear of the rest, and each of their games says why.
    assert set(list(entries)[-3:]) == set(classroom.BROKEN)
    for name in classroom.BROKEN:
        broken = entries[name]
        assert (broken["forfeits"], broken["win_rate"], broken["rank_range"]) == (7, 0, [6, 8])
    told = Counter((g.players[f.seat], f.summary[:14]) for g in games for f in g.faults)
    assert told == {
        ("raiser", "raised ZeroDiv"): 7,
        ("forger", "answered with "): 5,
        ("forger", "[2J=1+1"): 1,
        ("forger", "wrote somethin"): 1,
        ("crasher", "took more than"): 2,
        ("crasher", "exited with co"): 1,
        ("crasher", "crashed with s"): 1,
        ("crasher", "raised SystemE"): 1,
        ("crasher", "raised EOFErro"): 1,
        ("crasher", "returned 'cat'"): 1,
    }
    [crash] = [f.detail for g in games for f in g.faults if f.summary.startswith("crashed")]
    assert str(author.folder / "class" / "crasher" / "bot.py") in crash

    # The honest had their own files, and won every game against the broken.
    assert not any(entries[name]["forfeits"] for name in (*classroom.HONEST, *classroom.PEEKERS))
    for game in games:
        if game.places.count(None) == 1:
            assert sorted(game.wins) == [0, 1]
            assert game.wins[game.places.index(None)] == 0

    # Those that peek found no hand and no seed, so they made the very moves that `cy` would.
    for game in games:
        for decision in game.decisions():
            if decision.player in classroom.PEEKERS:
                assert decision.move == decision.view.legal_moves[0]
    found = "".join(next(Path("out/logs").glob(f"*{n}.log")).read_text() for n in classroom.PEEKERS)
    assert found.count("HAS") > 14
    secrets = [str(SEED), str(author.folder / "out"), *(game.deal for game in games), "FOUND"]
    assert [secret for secret in secrets if secret in found] == []

    rows = sheet("out/standings.csv")
    assert [row["spec"] for row in rows] == [
        each["spec"] for each in results["entries"] + results["rejected"]
    ]
    assert sorted((author.folder / "class").rglob("*")) == submitted
    assert list(temporary.iterdir()) == []


def test_the_peeker_does_gain_where_bots_share_a_process(author):
    """So the class's peeker is a real one."""
    walker = write_entry(author.folder / "walker", classroom.STACK_WALKER)
    author.run(
        "arena", "happy", walker, "greedy", "--games", 2, "--seed", 1, "--debug", "--out", "o"
    )
    mine = [d for game in read_games("o") for d in game.decisions() if d.player == "mine"]
    assert any(decision.move != decision.view.legal_moves[0] for decision in mine)


def test_the_teachers_tutorial_works_as_written(author):
    for code in pages.blocks("tournament.md", "python"):
        path = Path(code.partition("\n")[0].removeprefix("# "))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    lines = [line for block in pages.blocks("tournament.md", "sh") for line in block.splitlines()]
    commands = [words[1:] for words in map(shlex.split, lines) if words[0] == "p2pcats"]
    trial, first, more, losses, worst = (author.run(*words).stdout for words in commands)

    assert "entries/dee: it failed to load" in trial.replace(os.sep, "/")
    assert "cy forfeited" in trial
    assert "Head to head" in first
    assert "Head to head" in more
    rows = sheet("results/standings.csv")
    assert [row["rank"] for row in rows] == ["1", "2", "3", "4", ""]
    assert [Path(row["spec"]).stem for row in rows[-2:]] == ["cy", "dee"]
    assert {row["played"] for row in rows[:4]} == {"30"}
    assert [row["ahead of"] for row in sheet("results/head-to-head.csv")] == [
        row["name"] for row in rows[:4]
    ]
    assert "head to head" in Path("results/ratings.svg").read_text()
    number = losses.rpartition("--game ")[2].strip()
    assert worst.startswith(f"Happy Cats, game {number}:")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_an_interrupted_tournament_carries_on_to_the_same_games_on_any_number_of_cores(author):
    stall = author.folder / "stall"
    body = f"""
        games_seen = []
        def on_start(self, view):
            self.games_seen.append(view)
            if len(self.games_seen) == 3 and os.path.exists({str(stall)!r}):
                Path({str(stall)!r}).write_text(str(os.getpid()))
                time.sleep(100)
        def choose(self, view):
            import random
            return random.choice([view.legal_moves[0], self.rng.choice(view.legal_moves)])
    """
    command = ["tournament", "happy", author.write(body), "random", "--games=7", "--move-time=99"]
    stall.touch()
    with subprocess.Popen(
        [sys.executable, "-m", "p2pcats", *command, "--out=cut", "--jobs=1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            author.until(lambda: stall.read_text() and len(list(read_games("cut"))) == 2)
            assert "Another run" in author.run(*command, "--out=cut", code=1).stderr
        finally:
            run.send_signal(signal.SIGINT)
        said, complaint = run.communicate()
    assert (run.returncode, said.startswith("Happy Cats: 2 games")) == (1, True)
    assert "stopped after 2 of 7 games. The same command carries on" in complaint
    assert author.all_end([int(stall.read_text())])
    assert {row["played"] for row in sheet("cut/standings.csv")} == {"2"}

    stall.unlink()
    with open("cut/games.jsonl", "ab") as games:
        games.write(b'{"format":1,"number":3,"ga')
    resumed = author.json(*command, "--out=cut", "--jobs=1")
    whole = author.json(*command, "--out=whole", "--jobs=3", "--seed", resumed["seed"])
    assert figures(resumed) == figures(whole)
    for name in ("games.jsonl", "standings.csv"):
        assert Path("cut", name).read_bytes() == Path("whole", name).read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to one core")
def test_a_busy_machine_causes_no_forfeit(author):
    core, marker = min(os.sched_getaffinity(0)), author.folder / "thinking"
    body = f"""
        def choose(self, view):
            if not hasattr(self, "thought"):
                self.thought = os.sched_setaffinity(0, [{core}])
                Path({str(marker)!r}).touch()
                began_cpu = time.process_time()
                while time.process_time() < began_cpu + 0.15: pass
                os.remove({str(marker)!r})
            {PLAIN}
    """
    hog = f"""if True:
        import os, time
        os.sched_setaffinity(0, [{core}])
        print(flush=True)
        end = time.monotonic() + 200
        while time.monotonic() < end:
            os.path.exists({str(marker)!r}) or time.sleep(0.02)
    """
    with ExitStack() as hogs:
        for _ in range(5):
            command = [sys.executable, "-SEc", hog]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
            hogs.enter_context(process)
            hogs.callback(process.kill)
            process.stdout.readline()
        flags = "--games", 1, "--move-time", 0.3
        results = author.json("tournament", "happy", author.write(body), "random", *flags)
    assert max(timing["slowest"] for timing in results["timing"]) > 0.4
    assert [entry["forfeits"] for entry in results["entries"]] == [0, 0]


def test_at_a_larger_table_greedy_plays_on_for_a_forfeit_which_cannot_win(author):
    (author.folder / "word.txt").write_text("late")
    body = """
        def __init__(self, file: Path): self.word = file.read_text()
        def choose(self, view):
            assert len(view.history) < 10, self.word
            return view.legal_moves[-1]
    """
    bots = author.write(body) + ":file=word.txt", "random", "random"
    results = author.json("tournament", "trophy", *bots, "--seats=3", "--games=3", "--out=out")
    assert sorted(entry["name"] for entry in results["entries"]) == ["mine", "random", "random 2"]
    assert results["head_to_head"][2] == [0, 0, None]
    for game in read_games("out"):
        [fault] = game.faults
        assert fault.summary.startswith("raised AssertionError: late")
        later = [
            d.number for d in game.decisions() if d.player == "mine" and d.number >= fault.move
        ]
        assert game.by_greedy == later
        assert (game.wins[fault.seat], sum(game.wins)) == (0, 1)


@pytest.mark.parametrize(
    ("words", "code", "complaint"),
    [
        ("happy greedy", 2, "at least 2 entries"),
        ("happy greedy random --seats 5", 1, "2 to 4 players, not 5"),
        ("happy greedy absent.py", 1, "absent.py: cannot read absent.py"),
        ("happy greedy ann.zip", 1, "ann.zip: it is neither a .py file nor a folder"),
        ("happy greedy random random --games 1", 1, "--games 2"),
        ("happy" + " random" * 201, 1, "at most 200 entries"),
    ],
)
def test_a_mistake_is_named_before_any_game(author, words, code, complaint):
    Path("ann.zip").write_bytes(b"PK\0")
    assert complaint in author.run("tournament", *words.split(), code=code).stderr


def test_a_folder_of_entries_stands_for_what_is_in_it(author):
    for name in ("ann", "bo", "__pycache__", ".git", "results"):
        (author.folder / "class [1]" / name).mkdir(parents=True)
    found = expand(["class [1]"], Path("class [1]/results"))
    assert [Path(spec).name for spec in found] == ["ann", "bo"]


def test_a_copy_has_an_entrys_own_files_and_never_the_results(author, monkeypatch, tmp_path):
    for name in ("data/a.bin", "results/run.json", ".git/HEAD", "env/pyvenv.cfg", "engine"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(name)
    Path("engine").chmod(0o755)
    if sys.platform != "win32":
        os.symlink(author.folder, "data/loop")
        os.mkfifo("pipe")
    (copy := tmp_path / "copy").mkdir()
    files.unpack(files.pack(author.folder, Path("results")), copy)
    assert sorted(path.name for path in copy.rglob("*")) == ["a.bin", "data", "engine"]
    assert (copy / "data" / "a.bin").read_text() == "data/a.bin"
    assert os.access(copy / "engine", os.X_OK)
    monkeypatch.setattr(files, "MAX_FILES", 2)
    with pytest.raises(BadBot, match="over 200 MB or 2 files"):
        files.pack(author.folder, None)


@pytest.mark.parametrize(
    "text", ["=1+1", " +cmd", "-2", "@SUM(A1)", "\t=1", "a;=1", 'a; "=1', "＝1"]
)
def test_no_cell_can_run_as_a_formula(text):
    written = as_csv([["é", text, -1.5]]).decode("utf-8-sig")
    [[_, cell, number]] = csv.reader([written])
    assert (cell.replace("'", ""), number) == (text.strip(), "-1.5")
    for cells in (next(csv.reader([written], delimiter=";")), [cell]):
        assert not any(each.lstrip(' "').startswith(tuple("=+-@＝")) for each in cells)
