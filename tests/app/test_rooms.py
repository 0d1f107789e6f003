"""The waiting room before a game, on fake laptops."""

import pytest

from p2pcats.app import requests, transport
from p2pcats.app.lobby.browser import MAX_PER_MACHINE
from p2pcats.app.packets import Greeting, Notice, versioned
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.net.discovery import SeenBeacon
from p2pcats.table.wire import pack

EMOJI = [cat * 20 for cat in "😺😸😹😻😼"]


def ids(laptop):
    return {member.name: member.id for member in laptop.room.members}


def test_the_opener_orders_the_seats_removes_a_guest_and_names_the_starter(world):
    rules = GAMES["trophy"].rules.read({"rounds": 1})
    ann, bo, cy = world.room("Ann", "Bo", "Cy", game="trophy", rules=rules)
    bo.send(requests.AddPerson("Di"))
    world.until(lambda: "Di" in ann.seated)
    ann.send(requests.RemovePlayer(ids(ann)["Cy"]))
    world.until(lambda: "removed you" in cy.said)
    ann.send(requests.MovePlayer(ids(ann)["Di"], 0))
    ann.send(requests.SetStarter(ids(ann)["Bo"]))
    world.until(lambda: bo.room.starter)
    assert bo.seated == ann.seated == ["Di", "Ann", "Bo"]
    assert (bo.room.words, bo.room.house_rules) == (ann.room.words, ("1 round",))
    world.start_game([ann, bo])
    world.until(lambda: ann.catch_up() + bo.catch_up() == [] and bo.game.mover is not None)
    assert (bo.game.people, bo.game.mover, ann.game.mover) == ((0, 2), 2, None)


def test_only_the_opener_changes_the_table(world):
    _, bo = world.room("Ann", "Bo")
    for request in (requests.StartGame(), requests.SetHints(True), requests.SetGame("happy")):
        with pytest.raises(Problem, match="Only Ann"):
            bo.send(request)


def test_a_full_table_turns_people_away(world):
    world.room("Ann", "Bo", seats=2)
    with pytest.raises(Problem, match="full"):
        world.join("Cy")


def test_a_game_is_not_changed_to_one_that_seats_too_few(world):
    [ann] = world.room("Ann", game="trophy", bots=("a", "b", "c", "d"))
    with pytest.raises(Problem, match="2 to 4 players, not 5"):
        ann.send(requests.SetGame("happy"))
    assert ann.room.game.name == "trophy"


def test_a_script_is_told_when_the_opener_closes_the_table(world):
    [ann] = world.room("Ann")
    bo = world.join("Bo", script=True)
    ann.perform(requests.Leave())
    world.until(lambda: "closed the table" in bo.said, limit=2)


def test_a_guest_whose_window_closed_comes_back_under_its_own_name_to_a_full_table(world):
    ann, bo = world.room("Ann", "Bo", seats=2)
    bo.kill()
    bo.start().perform(requests.JoinTable())
    world.until(lambda: bo.room and bo.room.members[-1].here, limit=5)
    assert ann.seated == ["Ann", "Bo"]
    assert [r.outcome.verdict for r in world.play_out(world.start_game([ann, bo]))] == ["fair"] * 2


def test_a_second_copy_with_the_same_key_takes_another_name(world):
    ann, bo = world.room("Ann", "Bo")
    twin = world.laptop("Bo")
    twin.home = bo.home
    twin.start().perform(requests.JoinTable())
    world.until(lambda: ann.seated == ["Ann", "Bo", "Bo 2"], limit=3)


def test_a_name_that_looks_like_another_is_numbered_and_its_owner_is_told(world):
    ann, other = world.room("Ann", "Аnn")  # with a Cyrillic letter
    assert ann.seated == ["Ann", "Аnn 2"]
    assert "so you are Аnn 2" in other.room.warnings[0]


def test_a_guest_is_warned_when_one_laptop_holds_most_seats(world):
    ann, bo = world.room("Ann", "Bo")
    assert bo.room.warnings == ()
    ann.perform(requests.AddBots(("greedy",)))
    world.until(lambda: bo.room.warnings)
    assert "most seats (Ann and greedy)" in bo.room.warnings[0]
    assert ann.room.warnings == ()


def test_the_longest_names_fit_every_packet(world):
    ann = world.laptop("Ann").start(names=tuple(EMOJI[:3])).perform(requests.OpenRoom("trophy"))
    bo = world.join("Bo", names=tuple(EMOJI[3:]))
    cy = world.laptop("Cy").start().perform(requests.Browse())
    world.until(lambda: ann.seated == EMOJI)
    bo.send(requests.Say("😺" * 200))
    ann.send(requests.StartGame())
    world.until(lambda: bo.game and [t.playing for t in cy.snapshot.tables] == [True])
    bo.send(requests.Say("😸" * 200))
    world.until(lambda: "😺" * 200 in ann.said and "😸" * 200 in ann.said)
    assert bo.game.names == tuple(EMOJI)


def test_hints_are_on_against_bots_and_off_between_people_until_the_opener_says(world):
    [ann] = world.room("Ann", bots=("greedy",))
    assert ann.room.hints
    bo = world.join("Bo")
    assert not (ann.room.hints or bo.room.hints)
    world.start_game([ann, bo])
    world.until(lambda: ann.catch_up() == [] and ann.game.my_turn)
    hint = ann.process.create_task(ann.session.hint())
    world.until(hint.done)
    assert "Hints are off" in str(hint.exception())
    world.play_out([ann, bo])
    ann.send(requests.SetHints(True))
    world.start_game([ann, bo])
    assert bo.game.hints


def test_house_rules_guests_and_the_level_are_remembered_for_people_but_not_for_scripts(world):
    [ann] = world.room("Ann", game="trophy")
    ann.send(requests.SetRules(ann.room.rules.edited("rounds", "7")))
    ann.send(requests.AddPerson("Di"))
    ann.send(requests.SetLevel(3))
    ann.kill()
    ann.start().perform(requests.OpenRoom("trophy"))
    profile = ann.client.profile
    assert (ann.room.house_rules, profile.house_guests, profile.level) == (
        ("7 rounds",),
        ("Di",),
        3,
    )
    ann.kill()
    assert ann.start(script=True).perform(requests.OpenRoom("trophy")).room.house_rules == ()


@pytest.mark.parametrize(("theirs", "advice"), [(0, "its players should"), (2, "upgrade yours")])
def test_a_version_mismatch_says_which_side_should_upgrade(world, theirs, advice):
    [ann] = world.room("Ann")
    ann.client.transport.endpoint.notice = theirs.to_bytes(2, "big") + b"anything at all"
    with pytest.raises(Problem, match=advice):
        world.join("Bo")


@pytest.mark.parametrize(("ours", "advice"), [(2, "its players should"), (0, "upgrade yours")])
def test_so_does_the_door(world, monkeypatch, ours, advice):
    world.room("Ann")

    def other_version(it):
        return bytes([0, ours]) + pack(it) if type(it) is Greeting else versioned(it)

    monkeypatch.setattr(transport, "versioned", other_version)
    with pytest.raises(Problem, match=advice):
        world.join("Bo")


def test_false_beacons_from_one_machine_cannot_crowd_out_a_table_or_steer_the_terminal(world):
    bo = world.laptop("Bo").start().perform(requests.Browse())

    def hear(number, machine, name):
        notice = versioned(Notice("happy", (name,), name, 2, False, None))
        beacon = SeenBeacon(number.to_bytes(32, "big"), (machine, 22871), notice)
        bo.process.call(lambda: world.network.browsers[0].hear(beacon))

    for number in range(1000):
        hear(number, "10.0.0.6", "\x1b[2J\u202eEve")
    hear(1000, "10.0.0.7", "Ann")
    world.run(0.1)
    assert [table.name for table in bo.snapshot.tables] == ["[2JEve"] * MAX_PER_MACHINE + ["Ann"]
