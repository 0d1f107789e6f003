"""A dishonest opener, Ann, and a dishonest guest. Each attacks one thing."""

import pytest
from msgspec.structs import replace

from p2pcats.app import requests
from p2pcats.app.packets import Bye, Join, Room, Start, read_packet
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.games import GAMES
from p2pcats.table.terms import Player
from p2pcats.table.wire import pack
from tests.cheats.altered_packets import FIELDS, trial
from tests.cheats.opener import DishonestOpener, renamed, with_players, with_terms
from tests.fair.hostile import BAD_POINTS

HAPPY, TROPHY = GAMES["happy"], GAMES["trophy"]
STRANGER = Player("Di", SigningKey(bytes(32)).public, bytes(32), bytes([9]) * 32)


def truth(guest, packet):
    return [packet]


def edited(seat, **changes):
    return lambda players: [
        replace(p, **changes) if n == seat else p for n, p in enumerate(players)
    ]


def test_with_the_truth_both_guests_sign_and_the_cheat_is_named(world):
    ann = DishonestOpener(world, truth).start()
    assert ann.check() == 2
    assert [guest.laptop.game.report.outcome.accused for guest in ann.guests] == ["Ann", "Ann"]


SWITCHES = {
    "names": (lambda p: {"players": renamed("Bo", "Ann", "Cy")(p)}, "Bo is now called Ann"),
    "game": (lambda _: {"game": HAPPY, "rules": HAPPY.rules.read({})}, "now Happy Cats"),
    "rules": (lambda _: {"rules": TROPHY.rules.read({"turn_limit": 3})}, "at most 3 turns"),
    "starter": (lambda _: {"starter": 0}, "Ann goes first"),
    "order": (lambda p: {"players": p[::-1]}, "their order"),
    "one more": (lambda p: {"players": [*p, STRANGER]}, "The players"),
    "a key": (lambda p: {"players": edited(0, key=STRANGER.key)(p)}, "Ann was replaced"),
}


@pytest.mark.parametrize(
    ("switch", "first_release"), [*((name, False) for name in SWITCHES), ("names", True)]
)
def test_terms_that_differ_from_the_room_are_refused_with_the_reason(world, switch, first_release):
    change, reason = SWITCHES[switch]

    def lie(guest, packet):
        return [with_terms(packet, change) if isinstance(packet, Start) else packet]

    ann = DishonestOpener(world, lie, first_release=first_release).start(1)
    assert ann.check() == 0
    assert reason in ann.bo.said


@pytest.mark.parametrize(
    "change",
    [
        renamed("Bo", "Ann", "Cy"),
        renamed("Bo\u200b", "Bo", "Cy"),
        renamed("\u0412o", "Bo", "Cy"),
        edited(1, nonce=bytes(32)),
        edited(1, key=STRANGER.key),
        lambda players: [*players, replace(STRANGER, link=players[1].link)],
    ],
    ids=["names swapped", "hidden character", "Cyrillic", "nonce", "key", "a seat not asked for"],
)
def test_a_room_that_was_false_all_along_is_not_signed_by_its_victim(world, change):
    """Cy cannot always tell, and may sign. Even then Bo's name is not blamed."""
    ann = DishonestOpener(world, lambda guest, packet: [with_players(packet, change)]).start()
    ann.check()
    assert not ann.bo.signed
    assert "Bo did not sit down" in ann.bo.said
    assert not ann.cy.laptop.client.reports


def test_a_name_swapped_on_one_screen_only_is_not_blamed_there(world):
    """Cy is shown Ann as Bo, with the true table words. Bo hears of no start, so cannot object."""

    def lie(guest, packet):
        if guest == "Cy":
            return [with_players(packet, renamed("Bo", "Ann", "Cy"))]
        return [] if isinstance(packet, Start) else [packet]

    ann = DishonestOpener(world, lie)
    assert ann.cy.shown.words == ann.bo.shown.words
    assert ann.start(1.5).check() == 1
    assert "The game did not start" in ann.cy.said
    assert ("Seat 1 (key" in ann.cy.said, "Bo" in ann.cy.said) == (True, False)
    assert not ann.cy.laptop.client.reports


def test_the_words_of_a_room_that_lacks_my_key_are_not_shown(world):
    change = edited(1, key=STRANGER.key, link=STRANGER.link)
    ann = DishonestOpener(world, lambda guest, packet: [with_players(packet, change)])
    assert (ann.bo.shown.words, any(member.here for member in ann.bo.shown.members)) == ("", False)


def test_terms_with_no_room_before_them_are_refused(world):
    def lie(guest, packet):
        return [packet] * (not hasattr(getattr(packet, "seating", packet), "bots"))

    ann = DishonestOpener(world, lie).start(1)
    assert (ann.check(), "never shown" in ann.bo.said) == (0, True)


def test_terms_that_a_guest_has_signed_cannot_be_offered_to_it_again(world):
    """Two honest games on one table id would look like two messages for one place."""
    sent = []
    ann = DishonestOpener(world, lambda guest, packet: sent.append(packet) or [packet]).start(2)
    assert ann.check() == 2
    start = next(packet for packet in sent if isinstance(packet, Start))
    room = [packet for packet in sent if isinstance(packet, Room)][-1]
    ann.lie = lambda guest, packet: [room, start]
    # It remembers only so many tables, so the new nonce has to be what protects it.
    ann.bo.laptop.client._evening.context.past_tables.clear()
    ann.laptop.client._evening.context.departures.clear()
    ann.bo.laptop.send(requests.BackToRoom())
    world.run(2)
    assert "Bo's own name, key or nonce is not in the terms" in ann.bo.said


class LastMoment:
    """Sends each of `rooms(true room)` just before the terms, which match the last of them."""

    def __init__(self, rooms, terms, hide_the_room=False):
        self.rooms, self.terms, self.hide_the_room = rooms, terms, hide_the_room
        self.room = self.started = None

    def __call__(self, guest, packet):
        if isinstance(packet, Start):
            self.started = True
            return [*self.rooms(self.room), with_terms(packet, self.terms)]
        if isinstance(packet, Room):
            self.room = packet
            return [] if self.hide_the_room or self.started else [packet]
        return [packet] * (not hasattr(packet, "bots"))


def starting(room, seat):
    key = None if seat is None else room.seating.players[seat].key
    return replace(room, seating=replace(room.seating, starter=key))


def three_turns(room):
    return replace(room, rules={"turn_limit": 3})


NUMBERED = renamed("Bo", "Bo 2", "Cy")
LATE = {
    "starter": (lambda room: [starting(room, 0)], "starter"),
    "rules": (lambda room: [three_turns(room)], "rules"),
    "rules, buried under other changes": (
        lambda room: [three_turns(starting(room, seat)) for seat in [0, 1, 2, None] * 4],
        "rules",
    ),
}


@pytest.mark.parametrize(("late", "hidden"), [*((name, False) for name in LATE), ("rules", True)])
def test_a_change_in_the_last_moment_is_put_to_each_person_before_anything_is_signed(
    world, late, hidden
):
    rooms, switch = LATE[late]
    change, reason = SWITCHES[switch]
    ann = DishonestOpener(world, LastMoment(rooms, change, hidden)).start(1)
    assert ann.check() == 0
    assert all(reason in " ".join(guest.shown.changes) for guest in ann.guests)
    for guest in ann.guests:
        guest.answer(guest is ann.bo)
        world.run(0.2)
    assert (ann.check(), ann.cy.signed) == (1, {})


def test_taking_a_guests_name_in_the_last_moment_is_put_to_that_person(world):
    lie = LastMoment(
        lambda room: [with_players(room, NUMBERED)], lambda p: {"players": NUMBERED(p)}
    )
    ann = DishonestOpener(world, lie).start(1)
    assert (ann.check(), "Bo is now called Bo 2." in ann.bo.shown.changes) == (0, True)


def test_an_answer_meant_for_one_change_does_not_accept_another(world):
    lie = LastMoment(lambda room: [starting(room, 0)], SWITCHES["starter"][0])
    ann = DishonestOpener(world, lie).start(0.5)
    lie.rooms, lie.terms = lambda room: [three_turns(room)], SWITCHES["rules"][0]
    world.until(lambda: "3 turns" in " ".join(ann.bo.shown.changes))
    with pytest.raises(Problem, match="changed again just now"):
        ann.bo.answer()


def test_an_accepted_change_is_not_signed_if_the_room_has_since_shown_something_else(world):
    lie = LastMoment(lambda room: [starting(room, 0)], SWITCHES["starter"][0])
    ann = DishonestOpener(world, lie).start(0.5)
    ann.lie = lambda guest, packet: [lie.room]
    world.until(lambda: ann.bo.shown.starter is None)
    ann.bo.answer()
    world.run(0.5)
    assert ann.check() == 0


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: f"{field[0].__name__}.{field[1]}")
def test_whatever_the_opener_alters_guests_sign_what_they_showed_and_are_not_blamed(
    tmp_path, field
):
    _, lied = trial(tmp_path, field, seed=0)
    assert lied


# A dishonest guest, Cy.


def from_cy(world, forge):
    """Cy sends `forge(its join, the opener's latest room)` in place of each join.

    Return the laptops, and each list of players that the opener then sent.
    """
    ann, bo, cy = laptops = world.room("Ann", "Bo", "Cy")
    rooms = []

    def tamper(sender, receiver, data):
        packet = read_packet(data)
        if isinstance(packet, Room) and sender is ann:
            rooms.append(packet)
        if sender is cy and isinstance(packet, Join) and rooms:
            for each in forge(packet, rooms[-1]):
                bo.process.call(lambda each=each: bo.client.hear(packet.players[0].link, each, 1))
            return [*map(pack, forge(packet, rooms[-1]))]
        return [data]

    world.network.tamper = tamper
    world.run(2.5)
    return laptops, {room.seating.players for room in rooms}


FORGED = {
    "Bo's entry": lambda join, room: [Join((room.seating.players[1],))],
    "Bo's key": lambda join, room: [
        Join((replace(join.players[0], key=room.seating.players[1].key),))
    ],
    "a seat for Bo's link": lambda join, room: [
        Join((*join.players, replace(STRANGER, link=room.seating.players[1].link)))
    ],
    "one key twice": lambda join, room: [
        Join((*join.players, replace(join.players[0], nonce=bytes(32))))
    ],
    "a room of its own": lambda join, room: [with_players(room, renamed("Cy", "Bo", "Ann"))],
}


@pytest.mark.parametrize("forged", FORGED)
def test_a_guest_changes_no_seat_with_a_false_packet(world, forged):
    (_, bo, _), seatings = from_cy(world, FORGED[forged])
    assert len(seatings) == 1
    assert (bo.seated, bo.room.opener) == (["Ann", "Bo", "Cy"], "Ann")


def test_a_guest_cannot_send_another_away(world):
    (_, bo, _), _ = from_cy(world, lambda join, room: [Bye("Go home.")])
    assert (bo.seated, bo.snapshot.problem) == (["Ann", "Bo"], None)


def test_a_guests_second_seat_cannot_have_a_name_that_is_taken_or_hidden(world):
    def forge(join, room):
        return [
            Join((*join.players, replace(STRANGER, name="B\u200bo", link=join.players[0].link)))
        ]

    (ann, _, _), _ = from_cy(world, forge)
    assert [p.name for p in ann.client._evening.room.plan.players] == ["Ann", "Bo", "Cy", "Bo 2"]


def test_a_guest_with_a_key_that_anyone_could_sign_for_is_sent_away(world):
    bad = next(iter(BAD_POINTS.values()))
    (ann, _, cy), _ = from_cy(
        world, lambda join, room: [Join((replace(join.players[0], key=bad),))]
    )
    assert (ann.seated, "not a real key" in cy.said) == (["Ann", "Bo"], True)
