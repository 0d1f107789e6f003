"""Whole games between real processes on a private LAN, in fair weather and foul."""

import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.whole.laptops import one_result

ROOT = Path(__file__).parents[2]
each_end = pytest.mark.parametrize("end", [0, 1], ids=["opener", "guest"])


def paused_game(laptops, game):
    """Start a game that the first laptop's bot holds up, a few moves in."""
    opener, *guests = laptops
    opener.open(game, len(laptops), bot="gated")
    for guest in guests:
        guest.start("join", bot="gated").go_on()
    opener.pauses()
    return laptops


@pytest.mark.timeout(400)
@pytest.mark.parametrize(("game", "seats"), [("trophy", 5), ("happy", 4)])
def test_a_full_table_finds_itself_and_finishes(on_lan, game, seats):
    opener, *guests = laptops = on_lan(seats)
    opener.start("host", game, "--seats", seats)
    for guest in guests:
        guest.start("join")
    assert sorted(one_result(*laptops)["players"]) == [laptop.name for laptop in laptops]
    assert len({laptop.says("Table words.*")[0] for laptop in laptops}) == 1


@pytest.mark.parametrize(("game", "end"), [("trophy", 0), ("happy", 1)])
def test_a_killed_player_is_waited_for_and_resumes_from_a_new_address(on_lan, game, end):
    laptops = paused_game(on_lan(2), game)
    victim, other = laptops[end], laptops[1 - end]
    victim.kill()
    other.says(f"Nothing is heard from {victim.name}")
    victim.host.move_to("10.77.0.77")
    laptops[0].go_on()
    victim.start("resume")
    one_result(*laptops)


@pytest.mark.parametrize("game", ["trophy", "happy"])
def test_everyone_is_killed_at_once_and_resumes(on_lan, game):
    laptops = paused_game(on_lan(3), game)
    for laptop in laptops:
        laptop.kill()
    for laptop in laptops:
        laptop.start("resume")
    one_result(*laptops)


@each_end
def test_a_cable_is_pulled_for_thirty_seconds(on_lan, end):
    laptops = paused_game(on_lan(2), "trophy")
    laptops[end].host.unplug()
    laptops[0].go_on()
    time.sleep(30)
    assert all("Nothing is heard" in each.said and "Scores" not in each.said for each in laptops)
    laptops[end].host.plug_in()
    one_result(*laptops)


@each_end
def test_an_address_changes_in_mid_game(on_lan, end):
    laptops = paused_game(on_lan(2), "happy")
    laptops[end].host.move_to("10.77.0.99")
    laptops[0].go_on()
    one_result(*laptops)


def test_a_fifth_of_all_packets_are_lost(on_lan):
    opener, *guests = laptops = on_lan(3)
    for laptop in laptops:
        laptop.host.lose(20)
    opener.open("trophy", 3)
    for guest in guests:
        guest.start("join")
    one_result(*laptops)


def test_two_players_reach_each_other_only_through_a_third(on_lan):
    ann, bo, cy = paused_game(on_lan(3), "trophy")
    ann.host.block(cy.host)
    time.sleep(4)
    ann.go_on()
    one_result(ann, bo, cy)


def test_laptops_that_block_all_incoming_traffic_join_and_finish(on_lan):
    opener, *guests = on_lan(3)
    opener.host.move_to("10.77.0.250")
    address = opener.open("happy", 3)
    for guest, how in zip(guests, ([address], []), strict=True):
        guest.host.block_incoming()
        guest.start("join", *how)
    one_result(opener, *guests)


def test_an_isolated_laptop_is_told_the_likely_causes_and_joins_once_it_can(on_lan):
    ann, bo = on_lan(2)
    ann.host.block(bo.host)
    ann.open("trophy", 2)
    bo.start("join").says("(?s)client isolation.*VPN.*22870")
    ann.host.clear_filters()
    bo.host.clear_filters()
    one_result(ann, bo)


def test_a_machine_with_two_addresses_has_one_table_and_two_tables_need_a_name(on_lan):
    ann, bo, cy = on_lan(3)
    ann.host.ip("address add 10.77.0.50/24 dev eth0")
    ann.open("trophy", 2)
    bo.open("happy", 2)
    assert cy.start("join").exits() == 1
    assert (cy.said.count("Ann's Cat Ass Trophy"), cy.said.count("Bo's Happy Cats")) == (1, 1)
    one_result(ann, cy.start("join", " aNN "))


def test_a_game_finishes_in_bounded_memory_while_an_admitted_peer_sends_rubbish(on_lan):
    ann, bo, cy = on_lan(3)
    paused_game([ann, bo], "trophy")
    pest = cy.host.start(sys.executable, "-m", "tests.whole.pest", stdout=subprocess.PIPE, cwd=ROOT)
    assert pest.stdout.readline() == b"sent 200 MB\n"
    ann.go_on()
    peaks = {}
    while running := [laptop for laptop in (ann, bo) if "Game digest" not in laptop.said]:
        for laptop in running:
            status = Path(f"/proc/{laptop.process.pid}/status").read_text()
            peaks[laptop.name] = int(re.search(r"VmHWM:\s*(\d+) kB", status)[1])
        time.sleep(0.05)
    assert pest.poll() is None
    pest.kill()
    one_result(ann, bo)
    print(peaks)
    assert len(peaks) == 2
    assert max(peaks.values()) < 150_000
