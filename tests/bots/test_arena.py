import json
import re
import shlex
import signal
import subprocess
import sys
from collections import Counter
from itertools import islice

import pytest

from p2pcats.bots.arena.entrants import enter
from p2pcats.bots.arena.plan import Plan
from p2pcats.games import GAMES
from tests.bots.classroom import write_entry
from tests.bots.conftest import figures

P2PCATS = [sys.executable, "-m", "p2pcats"]
#: By command, each bot's win rate and mean score.
FIRST_RELEASE = {
    "happy greedy random": [(0.556, 33.222), (0.444, 32.667)],
    "trophy random greedy --seats 3": [(0.0, 75.222), (0.5, 42.167)],
    "happy greedy random --against random": [(0.6, 33.2), (0.75, 34.5), (0.333, 31.0)],
}
# It remembers things, loops over a set and uses the shared generator, and must still repeat.
CARELESS = """
moves = 0
def choose(self, view):
    import random
    self.moves += 1
    names = list({str(move) for move in view.legal_moves})
    name = names[(self.moves + random.randrange(3) + self.rng.randrange(2)) % len(names)]
    return next(move for move in view.legal_moves if str(move) == name)
"""


def plan(author, bots, seats, against=0):
    bot = enter("random", author.plugins, author.logs / "log", 5)
    return Plan("trophy", (bot,) * bots, seats, 1, GAMES["trophy"].rules(), 5, (bot,) * against)


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (5, 5), (4, 2), (5, 3)])
def test_every_bot_holds_every_hand_of_a_deal_equally_often(author, bots, seats):
    schedule = plan(author, bots, seats)
    deal = [
        schedule.fixture(schedule.games_per_deal + n + 1) for n in range(schedule.games_per_deal)
    ]
    held = Counter(
        (bot, schedule.match(fixture).view(seat).hand)
        for fixture in deal
        for seat, bot in enumerate(fixture.lineup)
    )
    assert len(held) == bots * seats
    assert len(set(held.values())) == 1
    assert schedule.match(schedule.fixture(1)).view(0) != schedule.match(deal[0]).view(0)


def test_the_last_bot_fills_the_table(author):
    assert sorted(plan(author, 2, 4).fixture(1).lineup) == [0, 1, 1, 1]


def test_the_json_counts_games_exactly_and_splits_shared_wins(author):
    results = author.json("arena", "happy", "random", "greedy", "search:samples=0", "--games", 41)
    assert results["games"] == 41
    assert [bot["name"] for bot in results["bots"]] == ["random", "greedy", "search"]
    assert sum(bot["win_rate"] for bot in results["bots"]) == pytest.approx(1)
    for bot, timing in zip(results["bots"], results["timing"], strict=True):
        assert (bot["played"], bot["faults"]) == (41, 0)
        assert bot["win_rate_ci"][0] <= bot["win_rate"] <= bot["win_rate_ci"][1]
        assert bot["mean_score_ci"][0] < bot["mean_score"] < bot["mean_score_ci"][1]
        assert 0 < timing["mean"] <= timing["slowest"]


def test_a_seed_gives_the_same_results_on_any_number_of_cores_and_on_dask(author, tmp_path):
    from distributed import LocalCluster

    command = "arena", "happy", author.write(CARELESS), "random", "--games", 7, "--seed"
    alone = figures(author.json(*command, 1, "--jobs", 1))
    assert figures(author.json(*command, 1, "--jobs", 3)) == alone
    assert author.json(*command, 2, "--debug")["bots"] != alone["bots"]
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path),
    ) as cluster:
        assert figures(author.json(*command, 1, "--cluster", cluster.scheduler_address)) == alone
        assert cluster.scheduler.n_tasks > 1

        # A tournament sends an entry's whole folder, so the workers never need the original.
        body = "def choose(self, view): return view.legal_moves[int(open('index.txt').read())]"
        entry = write_entry(author.folder / "ann", body, index_txt="-1")
        command = "tournament", "happy", entry, "random", "--games", 2, "--seed", 1
        there = figures(author.json(*command, "--cluster", cluster.scheduler_address))
    assert there == figures(author.json(*command, "--jobs", 1))
    assert [entry["forfeits"] for entry in there["entries"]] == [0, 0]


@pytest.mark.parametrize(
    ("deed", "summary"),
    [
        ("1 / 0", "raised ZeroDivisionError"),
        ("sys.exit()", "raised SystemExit"),
        ("os._exit(0)", "exited with code 0"),
        ("sum(range(10**10))", "took more than 1 s"),
        ("return 7", "returned 7"),
    ],
)
def test_a_bot_that_always_fails_plays_as_greedy_and_is_blamed(author, deed, summary):
    bot = author.write(f"def choose(self, view): print('{{'); os.write(1, b'}}'); {deed}")
    flags = "random", "--games", 1, "--seed", 1, "--jobs", 1, "--json"
    run = author.run("arena", "happy", bot, *flags, "--move-time", 1 if "took" in summary else 60)
    bad, other = json.loads(run.stdout)["bots"]
    greedy, _ = json.loads(author.run("arena", "happy", "greedy", *flags).stdout)["bots"]
    assert (bad["mean_score"], bad["win_rate"]) == (greedy["mean_score"], greedy["win_rate"])
    assert bad["faults"] > 0 == other["faults"]
    assert f"In game 1 it {summary}" in run.stderr
    assert "{\n}" in (author.logs / "arena.log").read_text()


def test_a_rare_exit_changes_nothing_between_jobs_and_is_shown_again(author):
    bot = author.write("""
        def choose(self, view):
            return os._exit(9) if self.rng.random() < 0.004 else view.legal_moves[0]
    """)
    command = "arena", "happy", "random", bot, "--games", 8, "--seed", 3, "--json", "--jobs"
    one, two = author.run(*command, 1), author.run(*command, 2)
    assert figures(json.loads(one.stdout)) == figures(json.loads(two.stdout))
    [again] = [line for line in one.stderr.splitlines() if "--show" in line]
    shown = author.run(*shlex.split(again, posix=sys.platform != "win32")[1:]).stdout
    assert "exited with code 9, so greedy chooses" in shown


def test_a_slow_constructor_is_not_move_time(author):
    bot = author.write("""
        def __init__(self): time.sleep(2.1)
        def choose(self, view): return view.legal_moves[0]
    """)
    results = author.json("arena", "happy", bot, "random", "--games", 1, "--move-time", 2)
    assert results["bots"][0]["faults"] == 0


def test_showing_a_game_tells_the_one_that_was_counted(author):
    command = "arena", "trophy", "greedy", "random", "--seed", 5
    greedy, _ = author.json(*command, "--games", 1)["bots"]
    shown = author.run(*command, "--show", 1)
    story = shown.stdout
    assert shown.stderr == ""
    assert "Move 1, as " in story
    assert "Your hand: " in story
    assert any(f"{greedy['mean_score']:.0f} for greedy({seat})" in story[-90:] for seat in (0, 1))


def test_a_league_is_ranked_and_plotted_and_a_bot_that_only_raises_comes_last(author):
    bots = author.write("def choose(self, view): 1 / 0"), "random", "greedy"
    flags = "--seats", 2, "--games", 18, "--seed", 1, "--jobs", 1, "--plot", "league.svg"
    rows = author.run("arena", "trophy", *bots, *flags).stdout.splitlines()
    assert rows[3].startswith("1. greedy")
    assert re.match(r"3\. .*mine.py +12 +0.0% ", rows[5])
    assert "<!-- greedy -->" in (author.folder / "league.svg").read_text()


def test_a_league_of_twelve_has_a_new_deal_every_twelve_games_and_shares_the_games_evenly(author):
    fixtures = list(islice(plan(author, 12, 4).fixtures(), 100))
    assert len({fixture.deal for fixture in fixtures}) == 9
    assert set(Counter(bot for fixture in fixtures for bot in fixture.lineup).values()) == {33, 34}
    assert plan(author, 12, 4).fixture(77) == fixtures[76]


@pytest.mark.parametrize(("words", "expected"), FIRST_RELEASE.items())
def test_a_seed_gives_the_figures_that_it_gave_in_the_first_release(author, words, expected):
    bots = author.json("arena", *words.split(), "--seed", 4, "--games", 9, "--debug")["bots"]
    assert [(round(bot["win_rate"], 3), round(bot["mean_score"], 3)) for bot in bots] == expected


def test_showing_a_game_warns_when_the_seed_does_not_fix_it(author):
    body = "def choose(self, view): return view.legal_moves[-(time.time_ns() // 1000 % 2)]"
    shown = author.run("arena", "happy", author.write(body), "random", "--seed", 1, "--show", 1)
    assert "may not be the one that was counted" in shown.stderr


def test_two_versions_are_compared_on_the_same_deals_and_luck(author):
    flags = "--against", "random", "--games", 40, "--seed", 1, "--jobs", 1
    same = author.json("arena", "happy", "random", "random", *flags)["comparison"]
    assert (same["win_rate"], same["mean_score_ci"]) == (0, [0, 0])
    assert (
        "greedy wins more often" in author.run("arena", "trophy", "random", "greedy", *flags).stdout
    )


def test_house_rules_reach_the_bots(author):
    (author.folder / "house.toml").write_text("[trophy]\nturn_limit = 3")
    bot = author.write("def choose(self, view): return view.legal_moves[view.rules.turn_limit]")
    command = "arena", "trophy", bot, "random", "--games", 1
    assert author.json(*command, "--rules", "house.toml")["bots"][0]["faults"] == 0
    assert author.json(*command)["bots"][0]["faults"] > 0


@pytest.mark.parametrize(
    ("words", "code", "complaint"),
    [
        ("happy greedy", 2, "at least two bots"),
        ("happy greedy random --games 0", 2, "--games"),
        ("happy greedy random --show 1", 2, "needs the --seed"),
        ("happy greedy search:time=-1", 1, "time must be a number of seconds"),
        ("happy greedy random --seats 5", 1, "2 to 4 players, not 5"),
        ("happy greedy absent.py", 1, "cannot read absent.py"),
        ("happy greedy search:time=soon", 1, "time must be a number"),
        ("happy greedy random --plot out.txt", 1, ".png, .svg or .pdf"),
        ("happy greedy random --plot absent/out.png", 1, "not a folder"),
        ("happy greedy random random --seats 2 --games 1", 1, "--games 2"),
        ("happy greedy --against random --against random --seats 2", 1, "no room"),
        ("happy greedy random --cluster nonsense://", 1, "Dask cluster at nonsense:// failed"),
    ],
)
def test_a_mistake_is_named_before_any_game(author, words, code, complaint):
    assert complaint in author.run("arena", *words.split(), code=code).stderr


def test_debug_stops_at_a_breakpoint_and_leaves_the_json_alone(author):
    bot = author.write("""
        def on_start(self, view):
            breakpoint()
            print("noise")
        def choose(self, view): return view.legal_moves[0]
    """)
    command = [*P2PCATS, "arena", "happy", bot, "random", "--games", "1", "--debug", "--json"]
    run = subprocess.run(command, input="p 6 * 7\nc\n", capture_output=True, text=True, check=True)
    assert json.loads(run.stdout)["bots"][0]["faults"] == 0
    assert "(Pdb) 42" in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_the_arena_and_its_bots(author):
    command = [*P2PCATS, "arena", "happy", author.spinning_bot(), "random", "--jobs", "1"]
    with subprocess.Popen(
        [*command, "--move-time", "99"],
        stderr=subprocess.PIPE,
        # A shell's background job ignores Ctrl-C, and so would all that it starts.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as arena:
        try:
            spinners = author.spinners()
        finally:
            arena.send_signal(signal.SIGINT)
        assert arena.stderr.read().strip() == b"Error: stopped after 0 of 1000 games"
    assert author.all_end(spinners)
