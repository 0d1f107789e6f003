"""A game in progress, on fake laptops: chat, spectators, sleep, resuming and parting."""

import logging
import re

import pytest

from p2pcats.app import diagnostics, requests, unfinished
from p2pcats.app.chat import CHAT_BURST
from p2pcats.app.game.votes import STALLED_AFTER
from p2pcats.app.game.worker import NodeWorker
from p2pcats.app.packets import MAX_SPECTATORS, Chat, Saying, Scoped, read_packet
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.games import GAMES, IllegalMove
from p2pcats.table.messages import Message, Signed
from p2pcats.table.repair import Sync


def playing(world, *names, **options):
    opener = world.laptop(names[0]).start(**options).perform(requests.OpenRoom("tricks"))
    return world.start_game([opener, *(world.join(name, **options) for name in names[1:])])


def watch(world, name="Wat"):
    spectator = world.laptop(name).start().perform(requests.JoinTable(watch=True))
    world.until(lambda: spectator.game)
    return spectator


def chat_as(laptop, seat, key_of, text):
    """Send a line past the sender's own limit, as a changed program could."""
    game = laptop.client.game
    identity = SigningKey(key_of.client.game.header.places[0].identity)
    saying = Saying(game.terms.id, seat, laptop.world.rng.randbytes(32), text)
    chat = Chat(Signed.by(identity, "chat", saying).raw)
    laptop.process.call(lambda: laptop.client.transport.send(game.peers.others[0], chat))


def test_chat_is_signed_and_a_flood_is_cut_by_its_receiver(world):
    ann, bo = playing(world, "Ann", "Bo")
    chat_as(bo, 0, bo, "I, Ann, give up")
    for _ in range(40):
        chat_as(bo, 1, bo, "purr")
    world.run(0.1)
    assert (ann.said.count("Bo: purr"), "give up" in ann.said) == (CHAT_BURST, False)
    world.run(1)
    chat_as(bo, 1, bo, "sorry")
    world.until(lambda: "Bo: sorry" in ann.said)


def test_my_own_flood_is_refused_to_my_face_and_a_long_line_is_cut(world):
    ann, bo = playing(world, "Ann", "Bo")
    for _ in range(CHAT_BURST):
        bo.send(requests.Say("purr " * 100))
    with pytest.raises(Problem, match="too much chat"):
        bo.send(requests.Say("more"))
    world.run(0.1)
    assert [len(line.text) for line in ann.snapshot.log if line.speaker] == [199] * CHAT_BURST


def test_spectators_past_the_limit_are_refused_and_those_who_left_free_their_places(world):
    playing(world, "Ann", "Bo", spectators="allow")
    watching = [watch(world) for _ in range(MAX_SPECTATORS)]
    with pytest.raises(Problem, match="no room"):
        watch(world)
    watching[0].perform(requests.Leave())
    watch(world)
    watching[1].kill()
    world.run(15)
    watch(world)


def test_any_player_can_turn_a_spectator_away(world):
    ann, bo = playing(world, "Ann", "Bo")
    joining = world.laptop("Cy").start().begin(requests.JoinTable(watch=True))
    [(key, _)] = world.until(lambda: ann.game.knocking and bo.game.knocking)
    other = bo if ann.client.game.peers.spectators.__dict__["_knocks"] else ann
    other.send(requests.AnswerSpectator(key, welcome=False))
    world.until(joining.done)
    assert "rather not be watched" in str(joining.exception())
    assert not (ann.game.knocking or bo.game.knocking)


def test_a_spectator_sleeps_for_two_minutes_sees_the_end_and_sits_down(world):
    ann, bo = playing(world, "Ann", "Bo", spectators="allow")
    cy = watch(world, "Cy")
    cy.sleep()
    world.run(130)
    cy.wake(clock_ran=True)
    assert len({report.outcome.digest for report in world.play_out([ann, bo, cy])}) == 1
    cy.send(requests.BackToRoom())
    world.until(lambda: ann.room.spectators == ("Cy",))
    cy.send(requests.SitDown())
    world.until(lambda: ann.seated == ["Ann", "Bo", "Cy"])


@pytest.mark.parametrize("clock_ran", [False, True])
def test_a_laptop_does_not_count_its_own_sleep_against_the_others(world, clock_ran):
    ann = world.laptop("Ann").start(drop_after=10, stand_in="greedy", script=True)
    ann.perform(requests.OpenRoom("tricks", bots=("greedy",)))
    bo = world.join("Bo")
    world.start_game([ann, bo])
    world.until(lambda: bo.catch_up() == [] and bo.game.my_turn)
    world.run(8)
    ann.sleep()
    ann.online = False
    bo.move()
    world.run(60)
    ann.wake(clock_ran=clock_ran)
    world.run(4)
    assert ann.game.alerts == ()
    ann.online = True
    assert world.play_out([ann, bo])[0].outcome.dropped == ()


def test_a_vote_is_offered_on_a_player_who_stalls(world):
    ann, bo, cy = playing(world, "Ann", "Bo", "Cy")
    world.run(STALLED_AFTER - 2)
    assert not bo.game.vote_due
    world.run(4)
    assert (bo.game.vote_due, bo.game.ballot[0], ann.game.vote_due) == (True, (0,), False)
    for laptop in (bo, cy):
        laptop.send(requests.Vote(laptop.game.turn, (0,)))
    world.run(1)
    assert world.play_out([ann, bo, cy])[0].outcome.dropped == ("Ann",)


def test_a_majority_that_resumes_alone_can_still_vote(world):
    ann, bo = world.start_game(world.room("Ann", "Bo", bots=("greedy",)))
    ann.kill()
    bo.kill()
    ann.resume(drop_after=3)
    assert world.play_out([ann])[0].outcome.dropped == ("Bo",)


def withhold_the_last_signature(world, sender):
    def tamper(origin, receiver, data):
        packet = read_packet(data)
        sync = packet.packet if isinstance(packet, Scoped) else packet
        kinds = [Message.read(raw).kind for raw in sync.messages] if isinstance(sync, Sync) else []
        return [] if origin is sender and "result" in kinds else [data]

    world.network.tamper = tamper


def ends_for_one(world):
    ann, bo = playing(world, "Ann", "Bo")
    withhold_the_last_signature(world, ann)
    while ann.phase != "result":
        world.until(lambda: ann.move() or bo.move() or ann.phase == "result")
    world.run(2)
    assert bo.phase == "playing"
    bo.kill()
    world.network.tamper = lambda sender, receiver, data: [data]
    return ann, bo


def test_whoever_has_the_end_keeps_it_for_a_player_who_lacks_it(world):
    ann, bo = ends_for_one(world)
    for _ in range(2):
        ann.perform(requests.Leave())
        assert (ann.client.reports[0].resumable, unfinished(ann.home)[0].over) == (True, True)
        ann.kill()
        ann.resume()
        world.until(lambda: ann.phase == "result")
    bo.resume()
    assert len({report.outcome.digest for report in world.play_out([ann, bo])}) == 1
    world.run(2)
    assert list(ann.home.unfinished.iterdir()) == list(bo.home.unfinished.iterdir()) == []


def test_the_end_is_still_served_during_the_next_game(world):
    ann, bo = ends_for_one(world)
    world.run(3)
    ann.send(requests.BackToRoom())
    ann.send(requests.RemovePlayer(ann.room.members[1].id))
    ann.perform(requests.AddBots(("greedy",)))
    world.start_game([ann])
    assert world.play_out([bo.resume()])[0].outcome == ann.client.reports[0].outcome


def test_nobody_stays_on_for_a_player_who_is_reported_to_have_the_end(world):
    ann, bo, cy = playing(world, "Ann", "Bo", "Cy")
    world.network.blocked = {frozenset((ann, cy))}
    world.run(4)
    world.play_out([ann, bo, cy])
    ended = world.now
    ann.perform(requests.Leave())
    assert (world.now - ended < 2, unfinished(ann.home)) == (True, [])


@pytest.mark.parametrize("writes_before_the_end", [0, 1])
def test_a_result_is_shown_although_the_disk_is_full(world, writes_before_the_end):
    ann, bo = playing(world, "Ann", "Bo")
    referee = ann.client.game.worker.node.referee
    if writes_before_the_end:
        withhold_the_last_signature(world, bo)
    while not (
        referee.over
        or (referee.request.body.kind == "result" and referee.pending and writes_before_the_end)
    ):
        world.until(lambda: ann.move() or bo.move() or referee.request.body.kind == "result")
        world.run(0.001)
    ann.disk_full = True
    world.network.tamper = lambda sender, receiver, data: [data]
    report = world.play_out([ann, bo])[0]
    assert (report.outcome.verdict, report.record) == ("fair", None)
    assert "the disk is full" in report.trouble
    ann.perform(requests.Leave())
    ann.disk_full = False
    ann.kill()
    assert world.play_out([ann.resume()])[0].record.exists()


def test_a_damaged_line_never_makes_a_seat_sign_twice(world):
    ann, bo, cy = playing(world, "Ann", "Bo", "Cy")
    world.run(1)
    cy.kill()
    ann.move()
    world.run(0.5)
    ann.kill()
    bo.kill()
    [journal] = ann.home.unfinished.iterdir()
    data = bytearray(journal.read_bytes())
    data[-20] ^= 1
    journal.write_bytes(data)
    ann.resume()
    cy.resume()
    world.run(30)
    assert not ann.move()
    assert "once it has heard what Bo saw" in " ".join(ann.game.alerts)
    reports = world.play_out([ann, bo.resume(), cy])
    assert [report.outcome.verdict for report in reports] == ["fair"] * 3


def test_the_next_round_is_dealt_without_waiting_for_the_screen(world):
    rules = GAMES["trophy"].rules.read({"turn_limit": 1})
    ann = world.laptop("Ann").start(names=("Ann", "Bo"))
    world.start_game([ann.perform(requests.OpenRoom("trophy", networked=False, rules=rules))])
    world.until(ann.move)
    world.run(5)
    unseen = [type(event).__name__ for moment in ann.catch_up() for event in moment.events]
    assert unseen == ["Moved", "Scored", "Dealt"]


def test_on_a_shared_laptop_its_holder_is_asked_first_and_the_reveal_is_public(world):
    ann = world.laptop("Ann").start(names=("Ann", "Bo", "Cy"))
    world.start_game([ann.perform(requests.OpenRoom("happy", networked=False))])
    rounds = 0
    while rounds < 3:
        world.until(lambda: ann.catch_up() == [] and ann.game.mover is not None)
        game = ann.game
        assert game.holder is None
        if len(ann.client.game.choosing) == 3 and game.has_laptop is not None:
            assert game.passing_to == game.has_laptop
            rounds += 1
        ann.move()


def test_a_phone_is_given_its_own_view_alone_and_acts_only_for_itself(world):
    [ann] = world.room("Ann")
    bo, cy = (ann.process.call(lambda n=n: ann.client.seat_phone(n, "token")) for n in ("Bo", "Cy"))
    phone = ann.process.call(lambda: ann.client.connect(bo))
    world.start_game([ann])
    world.run(1)
    assert {seat for moment in ann.catch_up(phone) for seat in moment.views} == {None, 1}
    assert {seat for moment in ann.catch_up() for seat in moment.views} == {None, 0}
    turn = ann.game.turn
    with pytest.raises(IllegalMove):
        ann.send(requests.MakeMove(turn, ann.client.game.views[0].legal_moves[0]), phone)
    for request in (requests.LetBotPlay(True, cy), requests.Vote(turn, (0,)), requests.ShowHand()):
        with pytest.raises(Problem, match="Only the laptop"):
            ann.send(request, phone)


def test_the_log_tells_of_phases_and_links_holds_no_secret_and_is_bounded(world, monkeypatch):
    monkeypatch.setattr(diagnostics, "MAX_LOG", 20_000)
    ann, bo = playing(world, "Ann", "Bo")
    link = ann.client.game.peers.others[0]
    bo.process.call(lambda: bo.client.transport.endpoint.send(ann.client.transport.key, b"?"))
    bo.send(requests.Say("my little secret"))
    world.run(0.1)
    bo.sleep()
    world.run(4)
    log = (ann.home.logs / "p2pcats.log").read_text()
    for words in ("phase: playing", f"{link[:4].hex()} is silent", "dropped 1 unreadable"):
        assert words in log
    header = ann.client.game.header
    for secret in (header.link, header.places[0].secret, header.places[0].identity):
        assert secret[:4].hex() not in log
    assert "little secret" not in log
    for _ in range(2000):
        logging.getLogger("p2pcats.app").info("more")
    assert sum(path.stat().st_size for path in ann.home.logs.iterdir()) <= 40_000


def test_an_error_in_a_network_callback_is_not_lost(world, monkeypatch):
    ann, _ = playing(world, "Ann", "Bo")
    monkeypatch.setattr(ann.client.game, "tick", lambda: 1 / 0)
    with pytest.raises(ExceptionGroup) as raised:
        world.run(5)
    assert raised.group_contains(ZeroDivisionError)


def test_leaving_a_resumed_game_before_it_is_read_still_says_how_it_stands(world):
    ann, _ = playing(world, "Ann", "Bo")
    ann.kill()
    ann.start()
    resuming = ann.begin(requests.Resume(unfinished(ann.home)[0]))
    world.until(resuming.done)
    assert ann.phase == "starting"
    [report] = ann.perform(requests.Leave()).client.reports
    assert (report.outcome.verdict, report.resumable) == ("unfinished", True)
    assert report.outcome.tally.hidden


def test_resuming_says_how_much_of_the_saved_game_has_been_read(world, monkeypatch):
    ann, _ = playing(world, "Ann", "Bo")
    ann.kill()
    ann.start()
    note, statuses = NodeWorker._note_restored, []

    def note_and_look(worker, done, total):
        note(worker, done, total)
        ann.client.refresh()
        statuses.append(ann.snapshot.status)

    monkeypatch.setattr(NodeWorker, "_note_restored", note_and_look)
    ann.perform(requests.Resume(unfinished(ann.home)[0]))
    world.until(lambda: ann.phase == "playing")
    shown = [int(re.fullmatch(r"Reading the saved game\.+ (\d+)%", line)[1]) for line in statuses]
    assert shown == sorted(shown) and len({*shown}) > 2 and shown[-1] == 100


def end_with_a_full_disk(world):
    """Ann cannot save the last signature, but has room again afterwards."""
    ann, bo = playing(world, "Ann", "Bo")
    withhold_the_last_signature(world, bo)
    while bo.phase != "result":
        world.until(lambda: ann.move() or bo.move() or bo.phase == "result")
    ann.disk_full = True
    world.network.tamper = lambda sender, receiver, data: [data]
    first, _ = world.play_out([ann, bo])
    world.run(10)
    ann.disk_full = False
    return ann, bo, first


def test_a_record_is_written_once_the_disk_has_room_and_then_no_secrets_remain(world):
    ann, bo, first = end_with_a_full_disk(world)
    world.run(10)
    [report] = ann.client.reports
    assert (first.record, report.trouble, report.record.exists()) == (None, None, True)
    assert not [*ann.home.unfinished.iterdir(), *bo.home.unfinished.iterdir()]


def test_the_end_is_kept_for_a_player_who_could_not_save_it_and_played_on(world, monkeypatch):
    monkeypatch.setattr("p2pcats.app.game.live.SAVE_AGAIN_AFTER", 3600)
    ann, bo, first = end_with_a_full_disk(world)
    world.play_out(world.start_game([ann, bo]))
    for laptop in (ann, bo):
        laptop.perform(requests.Leave()).kill()
    again, _ = world.play_out([ann.resume(), bo.resume()])
    assert (first.record, again.outcome, again.record.exists()) == (None, first.outcome, True)
