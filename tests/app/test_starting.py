"""Whatever keeps a laptop from starting, everyone is back in the room and knows why."""

import pytest

from p2pcats.app import requests, unfinished
from p2pcats.app.packets import Start, read_packet
from tests.app.world import FakeBots


def at_the_start(world, laptop, event):
    """Have something happen just as the terms are on their way to a laptop."""

    def tamper(sender, receiver, data):
        if receiver is laptop and isinstance(read_packet(data), Start):
            world.network.tamper = lambda sender, receiver, data: [data]
            event()
        return [data]

    world.network.tamper = tamper


def back_in_the_room(world, laptops, reason):
    world.until(lambda: all(reason in x.said and x.phase == "waiting" for x in laptops), limit=20)
    world.run(1)
    assert [unfinished(laptop.home) for laptop in laptops] == [[]] * len(laptops)
    assert not any(laptop.client.reports for laptop in laptops)


def test_a_guest_dies_at_the_start_and_the_others_play_without_it(world):
    ann, bo, cy = world.room("Ann", "Bo", "Cy")
    at_the_start(world, bo, bo.kill)
    ann.send(requests.StartGame())
    back_in_the_room(world, [ann, cy], "Nothing was heard from Bo")
    assert world.play_out(world.start_game([ann, cy]))[1].outcome.players == ("Ann", "Cy")


def test_the_opener_dies_at_the_start_and_a_guest_runs_the_room(world):
    ann, bo, cy = world.room("Ann", "Bo", "Cy")
    at_the_start(world, cy, lambda: world.at(0.0001, ann.kill))
    ann.send(requests.StartGame())
    back_in_the_room(world, [bo, cy], "Nothing was heard from Ann")
    world.until(lambda: bo.room.is_opener and cy.room.opener == "Bo")


@pytest.mark.parametrize("whose", [0, 1], ids=["opener", "guest"])
def test_a_full_disk_is_told_to_everyone_and_the_game_starts_once_it_is_mended(world, whose):
    laptops = world.room("Ann", "Bo", "Cy")
    laptops[whose].disk_full = True
    laptops[0].send(requests.StartGame())
    back_in_the_room(world, laptops, "the disk is full")
    assert f"{laptops[whose]}'s laptop cannot save the game" in laptops[2].said
    assert str(laptops[whose].home.path) not in laptops[2].said
    laptops[whose].disk_full = False
    assert len({r.outcome.digest for r in world.play_out(world.start_game(laptops))}) == 1


def test_a_bot_that_cannot_start_is_told_to_everyone(world, monkeypatch):
    laptops = world.room("Ann", "Bo", bots=("greedy",))
    start = FakeBots.start

    async def breaks(pool):
        pool.bots = dict.fromkeys(pool.bots, "broken")
        return await start(pool)

    monkeypatch.setattr(FakeBots, "start", breaks)
    laptops[0].send(requests.StartGame())
    back_in_the_room(world, laptops, "A bot at Ann's laptop cannot play: broken could not start")


def test_a_guest_leaves_just_as_the_game_starts(world):
    ann, bo = world.room("Ann", "Bo")
    at_the_start(world, bo, lambda: bo.begin(requests.Leave()))
    ann.send(requests.StartGame())
    back_in_the_room(world, [ann], "Bo left just then")
    assert unfinished(bo.home) == []


def test_a_guest_sleeps_through_the_start_and_sits_down_again(world):
    ann, bo = world.room("Ann", "Bo")
    at_the_start(world, bo, bo.sleep)
    ann.send(requests.StartGame())
    back_in_the_room(world, [ann], "Nothing was heard from Bo")
    world.run(60)
    bo.wake(clock_ran=True)
    world.until(lambda: ann.seated == ["Ann", "Bo"])
    assert world.play_out(world.start_game([ann, bo]))[1].outcome.verdict == "fair"


def test_an_honest_opener_waits_after_a_change_so_that_nobody_need_be_asked(world):
    ann, bo = world.room("Ann", "Bo")
    ann.send(requests.SetStarter(ann.room.members[0].id))
    ann.send(requests.StartGame())
    changed = world.now
    world.until(lambda: bo.game or (bo.room and bo.room.changes))
    assert bo.game and world.now - changed > 2


def test_a_script_that_cannot_save_says_so_and_leaves(world):
    [ann] = world.room("Ann")
    bo = world.join("Bo", script=True)
    bo.disk_full = True
    ann.send(requests.StartGame())
    world.until(lambda: bo.phase == "looking")
    assert "the disk is full" in bo.snapshot.problem
    back_in_the_room(world, [ann], "Bo's laptop cannot save the game")
