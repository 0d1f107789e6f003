"""Whole games between real processes on loopback, which every machine can run."""

import secrets

import pytest

from tests.whole.laptops import one_result


@pytest.mark.parametrize("game", ["trophy", "happy"])
def test_a_table_is_found_by_its_name_and_finishes(on_loopback, game):
    ann, bo = on_loopback(2)
    name = secrets.token_hex(6)
    ann.open(game, 3, "--bots", "random", "--name", name)
    bo.start("join", name)
    assert one_result(ann, bo)["players"] == [name, "random", "Bo"]


def test_two_copies_with_one_data_folder_and_one_name_are_two_players(on_loopback, tmp_path):
    first, second = on_loopback(2, home=tmp_path / "shared")
    second.start("join", first.open("trophy", 2), "--name", "Ann")
    assert one_result(first, second)["players"] == ["Ann", "Ann 2"]


def test_a_private_table_needs_its_code_to_join_or_to_watch(on_loopback):
    ann, bo, cy = on_loopback(3)
    address = ann.open("trophy", 2, "--private", bot="gated")
    code = ann.says(r"p2pcats join --code (\S+)")[1]
    assert bo.start("join", address).exits() == 1
    assert "private" in bo.said
    assert bo.start("join", address, "--code", "not-the-code").exits() == 1
    assert "code" in bo.said
    bo.start("join", address, "--code", code.upper().replace("-", " "), bot="gated").go_on()
    ann.pauses()
    assert cy.start("watch", address, bot=None).exits() == 1
    cy.start("watch", address, "--code", code, bot=None).says("swaps")
    ann.go_on()
    one_result(ann, bo, cy)
    assert "Your hand" not in cy.said


def test_after_the_start_nobody_can_take_a_seat_and_spectators_can_be_refused(on_loopback):
    ann, bo, cy = on_loopback(3)
    address = ann.open("trophy", 2, "--spectators", "refuse", bot="gated")
    bo.start("join", address, "--spectators", "refuse", bot="gated").go_on()
    ann.pauses()
    assert cy.start("join", address, "--name", "Bo").exits() == 1
    assert "already started" in cy.said
    assert cy.start("watch", address, bot=None).exits() == 1
    assert "rather not be watched" in cy.said


@pytest.mark.parametrize("game", ["trophy", "happy"])
def test_unattended_seats_go_on_without_an_opener_who_is_gone(on_loopback, game):
    ann, bo, cy = on_loopback(3)
    address = ann.open(game, 3, bot="gated")
    for guest in (bo, cy):
        guest.start("join", address, "--drop-after", 8, bot="gated").go_on()
    ann.pauses()
    ann.kill()
    result = one_result(bo, cy)
    assert (result["dropped"], result["scores"][0]) == (["Ann"], None)


def test_a_person_chats_lets_in_a_spectator_and_votes_with_the_bot_at_their_laptop(on_loopback):
    ann, bo, cy = on_loopback(3)
    address = ann.open("trophy", 3, "--bots", "greedy", bot=None)
    bo.start("join", address, "--spectators", "refuse", bot="gated")
    ann.says("Your turn")
    cy.start("watch", address, bot=None)
    ann.says("Cy asks to watch")
    ann.type("allow")
    cy.says("is dealt")
    ann.type("say hello \x1b[31m<b>\u202e猫")
    for listener in (bo, cy):
        listener.says(r"Ann says: hello \[31m<b>猫")
    bo.kill()
    ann.says("Nothing is heard from Bo")
    ann.type("drop Bo")
    ann.says("goes on without Bo")
    for _ in range(8):
        ann.type("knock")
    assert one_result(ann, cy)["dropped"] == ["Bo"]
