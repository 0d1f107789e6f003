"""Names and keys are remembered, and a name never moves to another key by itself."""

import json

import pytest
from click.testing import CliRunner

from p2pcats.app import requests
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.friends import forget_friends, look_up, read_friends, recognise
from p2pcats.cli.friends import friends
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.table.terms import fingerprint

BO, CY, STRANGER = (SigningKey(bytes([n]) * 32).public for n in range(3))


@pytest.fixture
def home(tmp_path):
    home = DataFolder(tmp_path)
    ann = SigningKey(home.identity("Ann")).public
    assert statuses(home, Ann=ann, Bo=BO, Cy=CY) == ["mine", "new", "new"]
    return home


def statuses(home, **keys):
    return [seat.status for seat in recognise(home, [*keys], [*keys.values()])]


def test_a_friend_is_known_next_time_even_with_a_number_after_the_name(home):
    assert statuses(home, Bo=BO, **{"Cy 2": CY}) == ["known", "known"]
    assert "as Cy" in look_up(home, ["Cy 2"], [CY])[0].sentence


@pytest.mark.parametrize("name", ["Bo", "bo", "\u0412\u043e"])
def test_a_known_name_with_another_key_is_warned_of_every_time(home, name):
    for _ in range(2):
        (seat,) = recognise(home, [name], [STRANGER])
        assert seat.status == "changed"
        assert all(fingerprint(key) in seat.sentence for key in (BO, STRANGER))
    assert statuses(home, Bo=BO) == ["known"]


def test_two_friends_cannot_swap_names(home):
    assert statuses(home, Bo=CY, Cy=BO) == ["changed", "changed"]


def test_a_forgotten_name_goes_to_the_next_key(home):
    with pytest.raises(Problem, match="Nobody called 'Di'"):
        forget_friends(home, ["Cy", "Di"])
    assert [friend.key for friend in forget_friends(home, [" BO "])] == [BO]
    assert statuses(home, Bo=STRANGER, Cy=CY) == ["new", "known"]
    assert statuses(home, Bo=BO) == ["changed"]


def test_looking_and_bots_leave_no_trace_but_calling_an_impostor_a_bot_hides_nothing(home):
    look_up(home, ["Di"], [STRANGER])
    recognise(home, ["greedy"], [STRANGER], bots=[0])
    assert {friend.name for friend in read_friends(home)[0].values()} == {"Bo", "Cy"}
    assert recognise(home, ["Bo"], [STRANGER], bots=[0])[0].status == "changed"


@pytest.mark.parametrize("content", [b"", b'{"format": 2}'])
def test_a_file_that_cannot_be_read_stops_no_game_and_is_left_alone(home, content):
    path = home.path / "friends" / f"{BO.hex()}.json"
    path.write_bytes(content)
    assert statuses(home, Bo=BO, Cy=CY) == ["new", "known"]
    assert path.read_bytes() == content
    assert str(path) in str(read_friends(home)[1][0])


def test_the_command_lists_keys_and_forgets_despite_a_damaged_key_file(home):
    def run(*arguments):
        environment = {"P2PCATS_HOME": str(home.path)}
        return CliRunner().invoke(friends, arguments, env=environment, catch_exceptions=False)

    (home.path / "keys" / "empty.json").touch()
    assert f"  {fingerprint(BO)}  Bo\n" in run().stdout
    listed = json.loads(run("--forget", "bo", "--json").stdout)
    assert [key["name"] for key in listed["mine"]] == ["Ann"]
    assert listed["friends"] == [{"name": "Cy", "fingerprint": fingerprint(CY)}]


def test_a_table_says_who_is_new_and_warns_of_a_known_name_on_another_laptop(world):
    ann, bo = world.start_game(world.room("Ann", "Bo"))
    world.until(lambda: "Bo is new to this laptop" in ann.said)
    for laptop in (ann, bo):
        laptop.perform(requests.Leave(for_good=True))
    ann.perform(requests.OpenRoom("tricks"))
    impostor = world.join("Bo")
    assert not ann.game
    world.start_game([ann, impostor])
    world.until(lambda: any("not the Bo that this laptop knows" in x for x in ann.game.alerts))
