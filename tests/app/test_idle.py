"""A table at which everyone waits for one move does little, and misses nothing."""

from collections import Counter

import pytest

from p2pcats.app import requests
from p2pcats.app.idle import FULL_TICK_EVERY, IDLE_AFTER
from p2pcats.app.packets import Scoped, read_packet


@pytest.fixture
def laptops(world):
    laptops = world.start_game(world.room("Ann", "Bo", "Cy"))
    world.run(3 * IDLE_AFTER)
    return laptops


def packets_sent(world, sender, receiver, seconds):
    kinds = Counter()

    def count(source, target, data):
        if (source, target) == (sender, receiver):
            packet = read_packet(data)
            kinds[type(packet.packet if isinstance(packet, Scoped) else packet).__name__] += 1
        return [data]

    world.network.tamper = count
    world.run(seconds)
    return kinds


def test_only_heartbeats_still_go_every_second(world, laptops):
    sent = packets_sent(world, *laptops[:2], 3 * FULL_TICK_EVERY)
    assert sent == {"Heartbeat": 3 * FULL_TICK_EVERY, "Sync": 3, "Attendance": 3}


@pytest.mark.parametrize("second", range(FULL_TICK_EVERY))
def test_a_missing_player_is_still_named_within_three_seconds(world, laptops, second):
    world.run(second)
    laptops[2].online = False
    world.until(lambda: laptops[0].game.away == (2,), limit=3)


@pytest.mark.parametrize("second", range(FULL_TICK_EVERY))
def test_a_laptop_that_restarts_unnoticed_is_answered_at_once(world, laptops, second):
    world.run(second)
    laptops[2].kill()
    cy = laptops[2].resume()
    world.until(lambda: cy.game and not cy.client.game.step.unheard, limit=1.1)


def test_a_lost_move_is_sent_again_every_second_for_as_long_as_it_takes(world, laptops):
    world.network.tamper = lambda source, target, data: [] if b"sync" in data else [data]
    mover = next(laptop for laptop in laptops if laptop.move())
    other = next(laptop for laptop in laptops if laptop is not mover)
    world.run(2 * IDLE_AFTER)
    assert other.game.turn != mover.game.turn
    world.network.tamper = lambda source, target, data: [data]
    world.until(lambda: other.game.turn == mover.game.turn, limit=1.1)


def test_a_request_is_repeated_as_if_the_table_were_busy(world, laptops):
    ann, bo, _ = laptops
    ann.send(requests.Say("Hello?"))
    assert packets_sent(world, ann, bo, 2)["Attendance"] == 2
