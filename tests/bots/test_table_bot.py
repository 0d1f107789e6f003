import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.process import output_log
from p2pcats.bots.process.table_bot import MAX_HANGS, TableBot
from p2pcats.errors import Problem
from p2pcats.games import GAMES

DIARIST = """
def __init__(self): self.events = []
def on_start(self, view): print("start", view.seat)
def on_event(self, event): self.events.append(event)
def on_end(self, view): print("end", tuple(self.events) == view.history)
def choose(self, view):
    assert tuple(self.events) == view.history
    return self.rng.choice(view.legal_moves)
"""
TABLE = """
import random, sys
from pathlib import Path
from p2pcats.bots.process.table_bot import TableBot
from p2pcats.games import GAMES
bot = TableBot(sys.argv[1], game="happy", players=2, plugins=Path(), log=Path("log"), move_time=99)
bot.start()
match = GAMES["happy"].match(2, random.Random(1))
bot.choose(match.view(match.turn))
"""


@pytest.fixture
def seat(author):
    seated = []

    def seat(spec, game="happy", move_time=60, debug=False):
        seated.append(
            TableBot(
                spec, game=game, players=2, plugins=author.plugins, log=author.logs / "bot.log",
                move_time=move_time, debug=debug,
            )
        )  # fmt: skip
        seated[-1].start()
        return seated[-1]

    yield seat
    for player in seated:
        player.close()


def position(moves=0, seed=1):
    rng = random.Random(seed)
    match = GAMES["happy"].match(2, rng)
    for _ in range(moves):
        match.push(rng.choice(match.legal_moves))
    return match.view(match.turn)


def logged(author, text):
    author.until(lambda: text in (author.logs / "bot.log").read_text())
    return (author.logs / "bot.log").read_text()


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_hears_the_start_every_event_and_the_end(author, seat, game):
    player, match = seat(author.write(DIARIST), game), GAMES[game].match(2, random.Random(2))
    while not match.over:
        view = match.view(match.turn)
        move, fault = player.choose(view) if match.turn == 1 else (greedy_move(view), None)
        assert fault is None
        match.play(move)
    player.finish(match.view(1))
    assert player.name == "mine"
    assert logged(author, "end True").splitlines() == ["start 1", "end True"]


def test_a_history_that_changed_is_told_afresh_to_a_new_bot(author, seat):
    player = seat(author.write(DIARIST))
    for view in (position(20), position(10), position(30, seed=2)):
        assert player.choose(view).fault is None


@pytest.mark.parametrize(
    ("deed", "summary"),
    [
        ("{}[3]", "raised KeyError: 3 (mine.py, line 10)"),
        ("sys.exit(4)", "raised SystemExit: 4"),
        ("os._exit(5)", "exited with code 5"),
        ("input()", "raised EOFError"),
        ("breakpoint()", "raised RuntimeError: breakpoint() needs --debug"),
        ("return 'cat'", "returned 'cat', which is not a legal move"),
        ("return type(view.legal_moves[0])(99)", "returned "),
        (r"raise OSError('\x1b[2J\ud800')", "raised OSError: [2J "),
    ],
)
def test_a_fault_gets_greedys_move_and_the_bot_plays_on(author, seat, deed, summary):
    body = f"""
        def choose(self, view):
            if len(view.history) > 9:
                return view.legal_moves[-1]
            {deed}
    """
    player, early, late = seat(author.write(body)), position(), position(20)
    move, fault = player.choose(early)
    assert move == greedy_move(early)
    assert fault.startswith(summary)
    assert logged(author, summary)
    assert player.choose(late) == (late.legal_moves[-1], None)


def test_a_bot_that_keeps_hanging_is_no_longer_asked(author, seat):
    player = seat(author.write("def choose(self, view): time.sleep(100)"), move_time=0.1)
    faults = [player.choose(position()).fault for _ in range(MAX_HANGS + 1)]
    assert faults == ["took more than 0.1 s"] * MAX_HANGS + ["hung 3 times, and is no longer asked"]


def test_prints_go_to_a_log_of_bounded_size(author, seat, capfd, monkeypatch):
    monkeypatch.setattr(output_log, "MAX_LOG", 100_000)
    body = """
        def choose(self, view):
            print("x" * 1_000_000, file=sys.stderr)
            os.write(1, b"last word")
            return view.legal_moves[0]
    """
    assert seat(author.write(body)).choose(position()).fault is None
    assert len(logged(author, "last word")) < 200_000
    assert capfd.readouterr() == ("", "")


def test_debug_runs_the_bot_here_and_keeps_standard_output_clean(author, seat, capfd):
    body = "def choose(self, view): print('one'); os.write(1, b'two'); sys.exit(os.getpid())"
    fault = seat(author.write(body), debug=True).choose(position()).fault
    assert f"SystemExit: {os.getpid()}" in fault
    out, err = capfd.readouterr()
    assert (out, "one" in err, "two" in err) == ("", True, True)


@pytest.mark.parametrize(
    ("line", "options", "complaint"),
    [
        ("games = ['trophy']", "", "mine does not play happy, only trophy"),
        ("players = [3, 4]", "", "mine plays happy with 3 or 4 players, not 2"),
        ("pass", ":depth=2", "mine has no option 'depth'"),
        ("import nothing_here", "", "failed to load: raised ModuleNotFoundError"),
        ("def __init__(self): 1 / 0", "", "could not start: raised ZeroDivisionError"),
        ("def __init__(self): os._exit(3)", "", "could not start: exited with code 3"),
    ],
)
def test_a_bot_that_cannot_play_is_refused_at_the_start(author, seat, line, options, complaint):
    with pytest.raises(Problem, match=complaint):
        seat(author.write(f"{line}\ndef choose(self, view): ...") + options)


def test_closing_frees_a_waiting_table_and_leaves_no_process(author, seat):
    player = seat(author.spinning_bot())
    with ThreadPoolExecutor() as threads:
        choice = threads.submit(player.choose, position())
        spinners = author.spinners()
        player.close()
        assert choice.result() == (greedy_move(position()), "has left the table")
    assert author.all_end(spinners)


def test_a_bot_dies_with_a_table_that_is_killed(author):
    with subprocess.Popen([sys.executable, "-c", TABLE, author.spinning_bot()]) as table:
        try:
            spinners = author.spinners()
        finally:
            table.kill()
    assert author.all_end(spinners)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
def test_a_forked_helper_does_not_hide_a_crash(author, seat):
    body = "def choose(self, view): os.kill(os.getpid(), 11) if os.fork() else time.sleep(100)"
    fault = seat(author.write(body)).choose(position()).fault
    assert fault == f"crashed with signal {signal.SIGSEGV.value}"
