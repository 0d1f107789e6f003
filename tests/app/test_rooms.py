"""Waiting rooms, chat and rematches between sittings in one process, over loopback."""

import asyncio
import contextlib

import pytest

from p2pcats.app import packets
from p2pcats.app.lobby.browser import MAX_PER_MACHINE, TableBrowser
from p2pcats.app.old import actions
from p2pcats.app.old import transport as line_module
from p2pcats.app.old.peers import CHAT_BURST
from p2pcats.app.options import Options
from p2pcats.app.packets import MAX_SPECTATORS, Greeting, Heartbeat, Notice
from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.journal import unfinished
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.games import GAMES
from p2pcats.net.discovery import SeenBeacon
from p2pcats.table.wire import pack
from tests.table.remembered import remembered_proofs
from tests.tables import SHORT

TROPHY = GAMES["trophy"]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


class Party:
    def __init__(self, folder):
        self.folder = folder
        self.stack = contextlib.AsyncExitStack()

    def options(self, *names, **more):
        return Options(DataFolder(self.folder / names[0]), names, interface="127.0.0.1", **more)

    def keep(self, place):
        self.stack.push_async_callback(place.close)
        return place

    async def host(self, seats, **more):
        rules = TROPHY.rules.read(SHORT["trophy"])
        self.room = self.keep(await actions.host(self.options("Ann", **more), TROPHY, rules, seats))
        return self.room

    async def join(self, *names, **more):
        options, address = self.options(*names, **more), self.room.addresses[0]
        room = self.keep(await actions.seek(options, address, None, print, to_play=True))
        await until(lambda: room.roster and any(member.here for member in room.roster.members))
        return room

    async def sit(self, *rooms):
        sittings = [self.keep(await room.sitting()) for room in rooms]
        self.games = [asyncio.create_task(sitting.run()) for sitting in sittings]
        return sittings


@pytest.fixture
def party(tmp_path):
    def run(story):
        async def main():
            party = Party(tmp_path)
            async with party.stack:
                await story(party)

        with remembered_proofs():
            asyncio.run(main())

    return run


def seated(room):
    return [member.name for member in room.roster.members]


def test_the_opener_orders_the_seats_removes_a_guest_and_names_the_starter(party):
    async def story(party):
        ann = await party.host(5)
        bo, cy = await party.join("Bo", "Di"), await party.join("Cy")
        ids = {member.name: member.id for member in ann.roster.members}
        ann.remove(ids["Cy"])
        with pytest.raises(Problem, match="removed you"):
            await cy.sitting()
        ann.move(ids["Di"], 0)
        ann.choose_starter(ids["Bo"])
        await until(lambda: bo.roster.starter)
        assert seated(bo) == seated(ann) == ["Di", "Ann", "Bo"]
        assert (bo.roster.words, bo.roster.house_rules[0]) == (ann.roster.words, "1 round")
        await ann.start()
        first, second = await party.sit(ann, bo)
        await until(lambda: second.choosing)
        assert (second.people, second.choosing, first.choosing) == ((0, 2), (2,), ())

    party(story)


def test_a_full_table_turns_people_away_and_a_closed_one_says_so(party):
    async def story(party):
        ann = await party.host(2)
        bo = await party.join("Bo")
        with pytest.raises(Problem, match="full"):
            await party.join("Cy")
        await ann.close()
        with pytest.raises(Problem, match="closed the table"):
            await bo.sitting()

    party(story)


def test_leaving_a_room_just_as_its_game_starts_frees_the_game_to_be_resumed(party):
    async def story(party):
        ann = await party.host(2)
        await party.join("Bo")
        await ann.start()
        await ann.close()
        assert len(unfinished(ann.options.home)) == 1

    party(story)


@pytest.mark.parametrize("at_once", [False, True])
def test_a_rematch_seats_the_same_table_whoever_offers(party, at_once):
    async def story(party):
        bot = {"stand_in": "greedy", "debug": True}
        rooms = [await party.host(2, **bot), await party.join("Bo", **bot)]
        await rooms[0].start()
        ann, bo = await party.sit(*rooms)
        before, _ = await asyncio.gather(*party.games)
        offer = asyncio.create_task(actions.rematch(bo))
        if not at_once:
            await until(lambda: ann.rematch_offered)
        rooms = [party.keep(await actions.rematch(ann)), party.keep(await offer)]
        async with asyncio.timeout(60):
            await party.sit(*rooms)
        first, second = await asyncio.gather(*party.games)
        assert first.digest == second.digest != before.digest
        assert first.players == ("Ann", "Bo")

    party(story)


def test_the_next_round_is_dealt_without_waiting_for_the_screen(party):
    async def story(party):
        rules = TROPHY.rules.read({"turn_limit": 1})
        sitting = party.keep(await actions.play(party.options("Ann", "Bo"), TROPHY, rules, [], 0))
        party.games = [asyncio.create_task(sitting.run())]
        await until(lambda: sitting.choosing == (0,))
        sitting.play(0, TROPHY.moves_by_text["knock"])
        await until(lambda: sitting.choosing == (1,))
        unseen = [type(e).__name__ for m in iter(sitting.next_moment, None) for e in m.events]
        assert unseen == ["Dealt", "Moved", "Scored", "Dealt"]

    party(story)


async def two_people(party, **more):
    rooms = [await party.host(2, **more), await party.join("Bo", **more)]
    await rooms[0].start()
    sittings = await party.sit(*rooms)
    await until(lambda: any(sitting.choosing for sitting in sittings))
    return sittings


def test_chat_is_signed_and_limited(party):
    async def story(party):
        ann, bo = await two_people(party)
        bo.company.say(0, SigningKey(bo.setup.places[0].identity), "I, Ann, give up")
        for _ in range(50):
            bo.say("purr " * 100)
        ann.say("hush")
        await until(lambda: any(remark.text == "hush" for remark in bo.remarks))
        await until(lambda: len(ann.remarks) > CHAT_BURST)
        assert [remark.text for remark in ann.remarks if remark.seat == 0] == ["hush"]
        assert max(len(remark.text) for remark in ann.remarks) <= 200
        assert len(ann.remarks) < 50
        assert any("too much chat" in remark.text for remark in bo.remarks)

    party(story)


def test_spectators_past_the_limit_are_refused(party):
    async def story(party):
        ann, _ = await two_people(party, spectators="allow")
        knock = Greeting("watch", "Cy")
        answers = [ann.company.knocked(bytes([n]) * 32, knock) for n in range(1, 12)]
        assert answers[:MAX_SPECTATORS] == [True] * MAX_SPECTATORS
        assert all("no room" in answer for answer in answers[MAX_SPECTATORS:])

    party(story)


def test_nobody_stays_on_for_a_player_who_is_reported_to_have_the_end(party):
    async def story(party):
        rooms = [await party.host(3), await party.join("Bo"), await party.join("Cy")]
        await rooms[0].start()
        company = party.keep(await rooms[0].sitting()).company
        ann, bo, cy = company.links
        company.note(True, {bo: True, cy: False})
        assert company.needed((0, 1, 2))
        company.line.endpoint.silence = {bo: 0, cy: 60, ann: 0}.get
        company.hear(bo, Heartbeat((), (cy,), ()), 0)
        assert company.needed((0, 1, 2)), "Bo does not know yet that Ann has finished"
        company.hear(bo, Heartbeat((), (ann, cy), ()), 0)
        assert not company.needed((0, 1, 2))

    party(story)


@pytest.mark.parametrize(("theirs", "advice"), [(0, "its players should"), (2, "upgrade yours")])
def test_a_version_mismatch_says_which_side_should_upgrade(party, theirs, advice):
    async def story(party):
        endpoint = (await party.host(2)).line.endpoint
        party.room.vacate()
        endpoint.notice = theirs.to_bytes(2, "big") + b"anything at all"
        with pytest.raises(Problem, match=advice):
            await party.join("Bo")

    party(story)


@pytest.mark.parametrize(("ours", "advice"), [(2, "its players should"), (0, "upgrade yours")])
def test_so_does_the_door(party, monkeypatch, ours, advice):
    async def story(party):
        (await party.host(2))
        monkeypatch.setattr(
            line_module,
            "versioned",
            lambda it: (
                bytes([0, ours]) + pack(it) if type(it) is Greeting else packets.versioned(it)
            ),
        )
        with pytest.raises(Problem, match=advice):
            await party.join("Bo")

    party(story)


def test_false_beacons_from_one_machine_cannot_crowd_out_a_table_or_steer_the_terminal():
    def sighting(number, machine, name):
        notice = packets.versioned(Notice("happy", (name,), name, 2, False, None))
        return SeenBeacon(number.to_bytes(32, "big"), (machine, 22871), notice)

    nearby = TableBrowser("127.0.0.1")
    for number in range(1000):
        nearby._sighted(sighting(number, "10.0.0.6", "\x1b[2J\u202eEve"))
    nearby._sighted(sighting(1000, "10.0.0.7", "Ann"))
    assert [table.name for table in nearby.tables] == ["[2JEve"] * MAX_PER_MACHINE + ["Ann"]
