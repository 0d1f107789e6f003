"""`--out`, `replay` of what it keeps, and bots and games from Python."""

import json
import re
import shutil
from pathlib import Path

import pytest

from p2pcats import Bot
from p2pcats.bots.arena import load_bot, play, read_games
from p2pcats.errors import Problem
from p2pcats.games import IllegalMove, View
from tests.bots.classroom import write_entry

#: Written when format 1 was introduced. Every release must open it, so never regenerate it.
FORMAT_1 = Path(__file__).parent / "format1"
RUN = "arena", "happy", "greedy", "random", "--debug", "--out", "out"
COUNTER = """
def __init__(self): self.heard = []
def on_start(self, view): self.seat = view.seat
def on_event(self, event): self.heard.append(event)
def on_end(self, view): self.ended = view.over
def choose(self, view):
    import helper, random
    assert (self.seat, tuple(self.heard)) == (view.seat, view.history)
    assert open("word.txt").read() == helper.WORD
    return random.choice([view.legal_moves[0], self.rng.choice(view.legal_moves)])
"""


@pytest.fixture
def out(author):
    return Path(shutil.copytree(FORMAT_1 / "happy", "out"))


@pytest.fixture
def counter(author):
    return write_entry(author.folder / "counter", COUNTER, helper_py="WORD = 'a'", word_txt="a")


@pytest.mark.parametrize("game", ["happy", "trophy"])
def test_a_saved_game_gives_back_exactly_what_each_bot_saw_and_did(author, game):
    """The bot reads the clock, so no seed could bring its games back."""
    bot = author.write("""
        def choose(self, view):
            move = view.legal_moves[-(time.time_ns() // 1000 % 2)]
            with open("seen", "a") as seen:
                print(move, view.to_json(), file=seen)
            return move
    """)
    author.run("arena", game, bot, "greedy", "--games", 2, "--debug", "--out", "out")
    mine = [d for saved in read_games("out") for d in saved.decisions() if d.player == "mine"]
    assert [f"{d.move} {d.view.to_json()}" for d in mine] == Path("seen").read_text().splitlines()


def test_a_lost_position_is_a_unit_test_in_three_lines(out):
    saved = next(read_games(out))
    decision = next(d for d in saved.decisions() if d.player == "greedy" and d.number > 20)
    view = View.from_json(saved.decision(decision.number).view.to_json())
    assert load_bot("greedy").choose(view) == decision.move
    with pytest.raises(IndexError, match="has moves 1 to"):
        saved.decision(0)


@pytest.mark.parametrize("folder", ["happy", "trophy"])
def test_format_1_opens_whole(folder):
    games = list(read_games(FORMAT_1 / folder))
    assert [game.number for game in games] == [1, 2, 3]
    for game in games:  # which checks every move, and the scores
        assert [str(decision.move) for decision in game.decisions()] == game.moves


def test_runs_of_format_1_carry_on(author, out):
    assert author.json(*RUN, "--games", 4)["games"] == 4
    before = (FORMAT_1 / "happy" / "games.jsonl").read_bytes()
    assert (out / "games.jsonl").read_bytes().startswith(before)
    shutil.copytree(FORMAT_1 / "trophy", "rated")
    flags = "--seats=3", "--rules=rated/short.toml", "--games=3", "--out=rated"
    results = author.json("tournament", "trophy", "random", "greedy", "rated/raiser.py", *flags)
    assert [entry["forfeits"] for entry in results["entries"]] == [0, 0, 3]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("--seed 2", "the --seed is not the same"),
        ("--seats 3", "the --seats is not the same"),
        ("random", "random 2 is new"),
        ("--games 2", "already holds 3 games"),
    ],
)
def test_another_runs_results_are_never_overwritten(author, out, change, complaint):
    assert complaint in author.run(*RUN, *change.split(), code=1).stderr
    for path in out.iterdir():
        assert path.read_bytes() == (FORMAT_1 / "happy" / path.name).read_bytes()


def test_an_edited_bot_or_somebody_elses_file_is_refused_too(author):
    command = "arena", "happy", author.write(), "random", "--games", 1, "--debug", "--out", "out"
    author.run(*command)
    author.write("def choose(self, view): return view.legal_moves[-1]")
    assert "mine has changed" in author.run(*command, code=1).stderr
    Path("out/run.json").unlink()
    assert "with no run.json" in author.run(*command, code=1).stderr


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        bytes.strip,
        lambda data: data + data[:300],
    ],
)
def test_a_file_reads_the_same_after_an_editor_or_an_interruption(out, resave):
    games, file = list(read_games(out)), out / "games.jsonl"
    file.write_bytes(resave(file.read_bytes()))
    assert list(read_games(file)) == games


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 2, "moves": 0}, "newer p2pcats"),
        ({"moves": ["play 99"]}, "move 1, 'play 99', is not legal"),
        ({"scores": [0, 0]}, "do not give its scores"),
        ({"scores": [0]}, "do not agree"),
        ({"places": [2, 2]}, "nobody has first place"),
        ({"players": 3}, "Line 1 of"),
        ({"game": "chess"}, "unknown game"),
        ({"rules": {"tiles": 1}}, "happy.tiles"),
    ],
)
def test_a_damaged_game_is_refused_with_the_cause(author, out, change, complaint):
    first = json.loads((out / "games.jsonl").read_text().splitlines()[0])
    (out / "games.jsonl").write_text(json.dumps(first | change) + "\n")
    refused = author.run("replay", out, "--game", 1, code=1)
    assert (refused.stdout, complaint in refused.stderr) == ("", True)


def test_finding_and_watching_my_worst_loss_takes_two_commands(author):
    author.run(*RUN, "--games", 30, "--seed", 1)
    games = list(read_games("out"))

    def deficit(game):
        return max(game.scores) - game.scores[game.players.index("random")]

    worst = max(games, key=deficit)
    listing = author.run("replay", "out", "--name", " RANDOM ").stdout
    assert f"{worst.number}  lost by {deficit(worst)} " in listing.splitlines()[3]
    story = author.run(*listing.rpartition("p2pcats ")[2].split()).stdout
    assert re.findall(r"chooses: (.*)", story) == worst.moves
    assert story == author.run("replay", "out", "--name", "random", "--worst").stdout
    assert len(author.json("replay", "out")["games"]) == 30


def test_a_replay_shows_every_hand_and_each_fault(author):
    saved = next(read_games(FORMAT_1 / "trophy"))
    story = author.run("replay", FORMAT_1 / "trophy", "--game", 1, "--plain").stdout
    moments = author.json("replay", FORMAT_1 / "trophy", "--game", 1)["moments"]
    assert [moment["move"] for moment in moments] == [*saved.moves, None]
    for decision in saved.decisions():
        hand = [str(card) for card in decision.view.hand]
        assert moments[decision.number - 1]["hands"][decision.seat] == hand
    for seat, hand in enumerate(moments[0]["hands"]):
        assert seat == moments[0]["turn"] or f"({seat}): hand {' '.join(hand)}" in story
    assert re.search(r"raiser\(\d\) raised ZeroDivisionError.*, so greedy chooses", story)
    assert re.search(r"has forfeited, so greedy(?s:.*)Forfeited by raiser(?s:.*)Traceback", story)


def test_a_name_in_a_saved_game_cannot_steer_the_terminal(author, out):
    file = out / "games.jsonl"
    file.write_text(file.read_text().replace('"random"', r'"\u001b[2J\u202ex"'))
    for flags in ([], ["--game", 1], ["--name", "greedy"]):
        shown = author.run("replay", out, *flags).stdout
        assert "[2Jx" in shown
        assert not re.search("[\x1b\u202e]", shown)


@pytest.mark.parametrize(
    ("words", "code", "complaint"),
    [
        ("out --game 9", 1, "has no game 9. It holds 3 games"),
        ("out --name nobody", 1, "is not a player here. The players are"),
        ("out --worst", 2, "--worst goes with --name"),
        ("absent --game 1", 2, "There is no folder absent"),
        (".", 1, "Cannot read games.jsonl"),
    ],
)
def test_replay_names_a_mistake(author, out, words, code, complaint):
    assert complaint in author.run("replay", *words.split(), code=code).stderr


def test_a_loaded_bot_is_ready_for_any_position_of_any_game(out, counter):
    bot = load_bot(counter, seed=1)
    assert isinstance(bot, Bot)
    for saved in read_games(out):
        for number in (30, 31, 9):
            view = saved.decision(number).view
            assert bot.choose(view) in view.legal_moves
            assert tuple(bot.heard) == view.history
    with pytest.raises(Problem, match="no option 'depth'"):
        load_bot("greedy:depth=2")


def test_a_seed_fixes_a_game_between_specs_or_instances(counter):
    def history(bots, seed):
        return play("happy", bots, seed).view(None).history

    loaded = load_bot(Path(counter))
    first = history([counter, "random"], 1)
    assert history([loaded, load_bot("random")], 1) == history([loaded, "random"], 1) == first
    assert loaded.ended
    assert history([counter, "random"], 2) != first != history([counter, "random"], None)


def test_play_lets_a_bots_mistakes_through():
    class Raises(Bot):
        def choose(self, view):
            raise KeyError("mine")

    class Cheats(Bot):
        def choose(self, view):
            return "cat"

    with pytest.raises(KeyError, match="mine"):
        play("trophy", [Raises(), "random"])
    with pytest.raises(IllegalMove):
        play("happy", [Cheats(), "random"])
    with pytest.raises(TypeError, match="an instance of Bot"):
        play("happy", [Cheats, "random"])
    assert len(play("trophy", ["greedy"] * 3, rules={"rounds": 1}).view(0).sheet) == 1
