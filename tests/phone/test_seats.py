"""What a seated phone is sent and can do, over a real socket but with no browser."""

import json
import re

import pytest

from p2pcats.app import requests
from p2pcats.ui.phone import seat
from p2pcats.ui.phone.messages import CloseCode
from p2pcats.ui.phone.tokens import StoredToken
from tests.phone.guests import at_a_table, play_out, until


def trophy_secrets(guest, _):
    """The cards that were dealt to a guest, and that they still hold."""
    hands = [board["hand"] for m in guest.moments if (board := m["board"])["hand"]]
    kept = [card for card in hands[0] if all(card["id"] in json.dumps(hand) for hand in hands)]
    return [rf"\b{card['id']}\b|{card['name']}" for card in kept]


def happy_secrets(guest, place):
    board = guest.moments[place]["board"]
    cards = [*board["hand"], *board["drawn"], *filter(None, [board["picked"]])]
    numbers = [card["id"] for card in cards if card["id"] != "cat"]
    return [rf'(?i)("id": |hand:|drawn:|play |keep |discard |"name": "){n}\b' for n in numbers]


@pytest.mark.parametrize("game", ["trophy", "happy"])
@at_a_table
async def test_all_that_a_phone_is_sent_holds_no_other_seats_secrets(table, game):
    ann, bo = await table.start(game)
    await play_out(ann, bo)
    secrets_of = {"trophy": trophy_secrets, "happy": happy_secrets}[game]
    assert len(ann.moments) == len(bo.moments)
    for owner, other in ((ann, bo), (bo, ann)):
        seen = checked = 0
        for message in other.received:
            moments = message.get("moments", [])
            rest = json.dumps(message | {"moments": None})
            for place, moment in enumerate(moments, seen):
                if moment["board"]["showdown"]:
                    break
                for secret in secrets_of(owner, place):
                    assert not re.search(secret, json.dumps(moment) + rest)
                    # The same search does find it in what its owner was sent.
                    checked += bool(re.search(secret, json.dumps(owner.moments[place])))
                if game == "happy":
                    check_colour_is_secret(moment["board"], owner.moments[place]["board"])
            if (
                not moments
                and game == "trophy"
                and not other.moments[max(seen - 1, 0)]["board"]["showdown"]
            ):
                assert not any(re.search(secret, rest) for secret in secrets_of(owner, 0))
            seen += len(moments)
        assert checked > 10
        everything = json.dumps(other.received)
        for private in (owner.token, table.invitation.token, str(table.client.options.home.path)):
            assert private not in everything
    await until(lambda: ann.record)
    assert ann.record == table.client.reports[0].record.read_bytes()


def check_colour_is_secret(board, owners):
    """Neither named, nor given away by a score that counts it double."""
    seat = owners["seat"]
    shown = board["seats"][seat]
    assert shown["points"] == sum(shown["balls"].values()) + 3 * shown["mouse"]
    assert board["sheet"]["rows"][seat]["cells"][0].endswith("+ ? for a secret colour")
    assert re.findall(r'"colour": "(\w+)"', json.dumps(board)) in ([], [board["colour"]])


@at_a_table
async def test_a_move_that_is_sent_twice_is_made_once(table):
    ann, bo = await table.start()
    turn = ann.state["turn"]
    for _ in range(2):
        await ann.send("move", turn=turn, move="knock")
    await until(lambda: bo.state["turn"] and ann.refusals)
    await bo.move()
    await until(lambda: ann.state["turn"])
    assert "earlier turn" in await ann.refusal("move", turn=turn, move="knock")
    assert ann.board["knocks"] == 1


@at_a_table
async def test_a_pick_is_still_shown_to_its_owner_after_a_break(table):
    ann, bo = await table.start("happy")
    while not bo.state["turn"] or ann.board["tiles"] or not ann.state["turn"]:
        await until(lambda: ann.state["turn"] or bo.state["turn"])
        for guest in (ann, bo):
            if guest.state["turn"] and guest.board["tiles"]:
                await guest.move()
    await ann.move()
    await until(lambda: bo.state["players"][0]["picked"])
    again = await table.connect(ann.token)
    assert await until(lambda: ann.closed) == CloseCode.OPEN_ELSEWHERE
    assert (again.board["picked"]["id"], again.state["turn"]) == ("cat", None)


@at_a_table
async def test_a_guest_who_is_invited_again_has_a_new_token_and_the_same_hand(table, monkeypatch):
    monkeypatch.setattr(seat, "AWAY_AFTER", 0.05)
    ann, bo = await table.start()
    invitation = await table.phones.invite_again(table.phones.people[0])
    assert await until(lambda: ann.closed) == CloseCode.NO_SEAT
    await until(lambda: bo.state["players"][0]["away"])
    assert (await table.post("/invitation", code=invitation.code))[1]["name"] == "Ann"
    borrowed = await table.guest("ignored", invitation)
    assert (borrowed.state["me"], borrowed.board["hand"]) == ("Ann", ann.board["hand"])
    await until(lambda: not bo.state["players"][0]["away"])
    assert (await table.connect(ann.token)).closed == CloseCode.NO_SEAT
    assert (await table.post("/seat", link=invitation.token, name="Eve"))[0] == 403


@at_a_table
async def test_the_waiting_room_takes_names_as_typed_and_only_as_many_as_fit(table):
    await table.open("happy", seats=2)
    assert "Type a name" in (await table.post("/seat", link=table.invitation.token, name=" \n"))[1]
    first, second = await table.guest("  Ann\u202e\n"), await table.guest("ann")
    assert first.state["me"] == "Ann"
    assert second.state["me"].casefold() != "ann"
    assert (await table.post("/seat", link=table.invitation.token, name="Cy"))[0] == 409
    await second.send("stand")
    assert await until(lambda: second.closed) == CloseCode.NO_SEAT
    third = await table.guest("Cy")
    table.session.send(requests.RemovePlayer(table.phones.people[1].id))
    assert await until(lambda: third.closed) == CloseCode.NO_SEAT
    await until(lambda: len(first.state["players"]) == 1)


@at_a_table
async def test_a_hint_is_a_legal_move_where_hints_are_on(table):
    ann, _ = await table.start(hints=True)
    await ann.send("hint")
    (hint,) = await until(lambda: [each for each in ann.received if each["type"] == "hint"])
    assert hint["move"] in ann.moves()


def test_a_stored_token_keeps_its_format():
    stored = "1:22903:2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"
    assert str(StoredToken.of(22903, "secret")) == stored
    assert StoredToken.read(stored).matches("secret")
    assert not StoredToken.read(f"2{stored[1:]}").matches("secret")
    assert not StoredToken.read("1:22903:").matches("")
