"""The command contract, as scripts and people meet it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.friends import recognise
from p2pcats.table.record import read_record
from tests.lan import P2PCATS
from tests.whole.laptops import SHORT

SAMPLES = Path(__file__).parents[2] / "protocol/samples"
HOSTILE = "\x1b[31m<b>\u202e猫🐈\x07\x9b"
SHOWN = "[31m<b>猫🐈"


class Shell:
    def __init__(self, folder):
        self.folder = folder
        (folder / "short.toml").write_text(SHORT)

    def start(self, *arguments, home="home", **environment):
        environment = {"P2PCATS_HOME": str(self.folder / home), "PYTHONUTF8": "1"} | environment
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [*P2PCATS, *arguments],
            cwd=self.folder,
            env=os.environ | environment,
            encoding="utf-8",
            **pipes,
        )

    def __call__(self, *arguments, typed="", code=0, **more):
        process = self.start(*arguments, **more)
        self.out, self.err = process.communicate(typed, timeout=200)
        assert (process.returncode, "Traceback" in self.err) == (code, False), self.err
        return self.out


@pytest.fixture
def run(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A shell in which someone with a hostile name has played trophy through a pipe."""
    run = Shell(tmp_path_factory.mktemp("played"))
    typed = "swap g1 r2\r\nnonsense\nhelp\nrules\nfair\nmoves\nhint\n" + f"say {HOSTILE}\n"
    flags = "--bots", "greedy", "--name", HOSTILE, "--rules", "short.toml", "--record", "game.rec"
    run.transcript = run("play", "Trophy", *flags, typed=typed + " K \r\n" * 9)
    return run


def test_a_wrong_move_gets_the_reason_and_another_try(played):
    expected = ["no green 1", "Not that: type a swap", "Hint: ", f"{SHOWN} knocks", "Scores: "]
    assert re.search(".*".join(map(re.escape, expected)), played.transcript, re.DOTALL)
    assert "not your turn" not in played.transcript


def test_names_and_chat_stay_text_in_play_verify_and_replay(played):
    assert f"{SHOWN} says: {SHOWN}\n" in played.transcript
    for text in (played.transcript, played("verify", "--explain"), played("replay", "--plain")):
        assert SHOWN in text
        assert text.replace("\n", "").isprintable()
    assert "[31m<b>??" in played("verify", PYTHONUTF8="0", PYTHONIOENCODING="cp1252")


def test_verify_says_what_was_proved_and_whose_keys_are_here(played):
    said = played("verify")
    for words in ("FAIR", "2 shuffles", "18 hidden draws", "random draw", "on this machine"):
        assert words in said
    elsewhere = json.loads(played("verify", "game.rec", "--json", home="stranger"))
    assert (elsewhere["verdict"], elsewhere["players"]) == ("fair", [SHOWN, "greedy"])
    assert elsewhere["digest"] in played.transcript
    assert not any(key["mine"] for key in elsewhere["keys"])


def test_verify_compares_records_and_warns_of_a_known_name_with_another_key(run):
    ann, bo, other = (
        str(SAMPLES / f"{n}.p2pcats") for n in ("stories-ann", "stories-bo", "damaged")
    )
    terms = read_record(Path(ann).read_bytes()).terms
    known = [terms.players[0].key, bytes(32)]
    recognise(DataFolder(run.folder / "home"), ["Ann", "Cy"], known)

    said = json.loads(run("verify", ann, bo, "--json", "--luck", code=3))
    assert (said["comparison"], said["culprit"], said["culprit_seat"]) == ("conflict", "Cy", 2)
    assert said["culprit_key"] == said["keys"][2]["fingerprint"]
    assert [each["verdict"] for each in said["records"]] == ["fair", "fair"]
    assert [key["status"] for key in said["keys"]] == ["known", "new", "changed"]
    for words in (terms.identify(2), "not the Cy that this laptop knows", "How the die fell"):
        assert words in run.err
    assert f"DAMAGED. {other} proves nothing" in run("verify", other, bo, code=4)


def test_a_changed_record_is_damaged(played):
    record = bytearray((played.folder / "game.rec").read_bytes())
    record[len(record) // 2] ^= 1
    (played.folder / "bad.rec").write_bytes(record)
    assert json.loads(played("verify", "bad.rec", "--json", code=4))["verdict"] == "damaged"


def test_replay_shows_my_hand_here_and_none_elsewhere(played):
    first_hand = re.search(r"Your hand: .*", played.transcript)[0]
    assert first_hand in played("replay", "--plain")
    assert "Your hand" not in played("replay", "game.rec", "--plain", home="stranger")
    data = json.loads(played("replay", "--json"))
    assert (data["seat"], len(data["moments"][0]["hand"])) == (0, 9)
    assert data["moments"][0]["events"][0]["event"] == "dealt"


def test_happy_cats_is_played_to_the_end_by_two_people_through_a_pipe(run):
    process = run.start("play", "happy", "--name", "Ann", "--name", "Bo", "--rules", "short.toml")
    with process:
        for line in process.stdout:
            if line.startswith("Your colour"):
                numbers = re.findall(r"(\d+) \(", line)
            elif line.startswith(("Type one", "Type '", "Take ")) and "help" not in line:
                move = re.search("'(.*?)'", line)[1]
                print(numbers[0] if "one of" in line else move, file=process.stdin, flush=True)
    assert process.returncode == 0
    assert json.loads(run("verify", "--json"))["players"] == ["Ann", "Bo"]


def test_a_game_that_is_left_resumes_with_the_same_hand_and_prints_one_object(run):
    first = run("play", "trophy", "--bots", "greedy", "--rules", "short.toml", code=5)
    assert "p2pcats resume" in first
    assert json.loads(run("verify", "--json", code=5))["verdict"] == "unfinished"
    assert re.search("Your hand.*", first)[0] in run("resume", typed="quit\n", code=5)
    result = json.loads(run("resume", "--as", "random", "--json"))
    assert result.keys() >= {"game", "players", "scores", "winners", "dropped", "digest"}
    run("resume", code=1)
    assert "no unfinished game" in run.err


def test_the_plain_lobby_starts_a_game_which_can_be_abandoned(run):
    assert "Your turn" in run("--interface", "127.0.0.1", typed="what\nPlay Trophy\n", code=5)
    assert "Abandoned Cat Ass Trophy" in run("resume", "--abandon")


def test_a_script_sets_up_its_waiting_room_and_loses_no_line_to_it(run):
    typed = "start\nbot greedy\nperson Bo\nremove 3\nmove greedy 1\nfirst ann\nSTART\nk\nhistory\n"
    flags = "--name", "Ann", "--interface", "127.0.0.1"
    said = run("host", "trophy", *flags, typed=typed, code=5)
    for words in ("players, not 1", "3 Bo", "1 greedy (bot), 2 Ann (starts).", "Ann starts."):
        assert words in said
    assert said.count("Ann knocks.") == 2


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("verify", "no record"),
        ("verify missing.rec", "Cannot read missing.rec"),
        ("replay typo.toml", "typo.toml is damaged"),
        ("play trophy --rules missing.toml", "Cannot read missing.toml"),
        ("play trophy --rules typo.toml", "typo.toml: unknown key trophy.ronuds; did you mean"),
        ("play happy --bots greedy,greedy,greedy,greedy", "2 to 4 players, not 5"),
        ("play happy --bots gredy", "greedy"),
        ("play happy --record nowhere/game.rec", "Cannot write"),
        ("host happy --seats 2 --bots greedy,greedy --interface 127.0.0.1", "has 2 seats"),
        ("join 127.0.0.1:99999 --interface 127.0.0.1", "not a port"),
    ],
)
def test_a_mistake_gets_one_clear_line(run, command, complaint):
    (run.folder / "typo.toml").write_text("[trophy]\nronuds = 1\n")
    run(*command.split(), code=1)
    [line] = run.err.splitlines()
    assert complaint in line
