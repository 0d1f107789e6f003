"""A table that lasts: standings, kept seats, latecomers, and a room that outlives its opener."""

from p2pcats.app import Verified, requests, unfinished
from p2pcats.games import GAMES
from p2pcats.table.wire import pack


def standings(laptop):
    return [(row.name, row.wins, row.games, row.forfeits) for row in laptop.room.standings]


def played(world, *names):
    laptops = world.room(*names)
    world.play_out(world.start_game(laptops))
    for laptop in laptops:
        laptop.send(requests.BackToRoom())
    return laptops


def test_a_latecomer_watches_then_plays_and_everyone_has_the_same_standings(world):
    ann, bo = world.start_game(world.room("Ann", "Bo"))
    cy = world.laptop("Cy").start()
    joining = cy.begin(requests.JoinTable())
    [(key, name)] = world.until(lambda: bo.game.knocking and ann.game.knocking)
    bo.send(requests.AnswerSpectator(key, welcome=True))
    world.until(lambda: joining.done() and cy.game)
    first = world.play_out([ann, bo, cy])[2].outcome
    cy.send(requests.BackToRoom())
    world.until(lambda: ann.seated == ["Ann", "Bo", name])
    second = world.play_out(world.start_game([ann, bo, cy]))[0].outcome
    di = world.join("Di")
    world.until(lambda: di.room.standings)
    winners = first.winners + second.winners
    expected = {(n, winners.count(n), 1 + (n != "Cy"), 0) for n in ("Ann", "Bo", "Cy")}
    assert [set(standings(x)) for x in (ann, bo, cy, di)] == [expected] * 4


def test_the_table_is_listed_once_at_every_moment_after_a_game(world):
    di = world.laptop("Di").start().perform(requests.Browse())
    world.play_out(world.start_game(world.room("Ann", "Bo", "Cy")))
    world.run(0.5)
    for _ in range(10):
        assert [(table.name, table.playing) for table in di.snapshot.tables] == [("Ann", False)]
        world.run(0.5)


def test_the_next_game_waits_for_whoever_is_reading_the_result(world):
    ann, bo = laptops = world.start_game(world.room("Ann", "Bo"))
    first, _ = world.play_out(laptops)
    ann.send(requests.BackToRoom())
    ann.send(requests.StartGame())
    world.run(100)
    assert ann.snapshot.status == "Starting. Waiting for Bo..."
    assert (bo.phase, bo.game.id) == ("result", first.id)
    assert "waiting for you" in bo.room.warnings[0]
    bo.send(requests.BackToRoom())
    world.until(lambda: bo.game and bo.game.id != first.id)


def test_a_seat_is_kept_in_its_place_for_a_laptop_that_restarts(world):
    ann, bo, _ = played(world, "Ann", "Bo", "Cy")
    bo.kill()
    world.run(60)
    world.join("Di")
    assert [(m.name, m.note) for m in ann.room.members][1] == ("Bo", "away")
    bo.start().perform(requests.JoinTable())
    world.until(lambda: bo.seated == ["Ann", "Bo", "Cy", "Di"] and bo.room.members[1].here)
    assert world.until(lambda: standings(bo)) == standings(ann)


def test_the_room_its_chat_and_its_rules_outlive_the_opener(world):
    ann, bo, cy = played(world, "Ann", "Bo", "Cy")
    ann.send(requests.SetHints(True))
    ann.send(requests.Say("good night"))
    world.run(0.1)
    before = standings(ann)
    ann.perform(requests.Leave())
    world.until(lambda: bo.room.is_opener and cy.seated == ["Bo", "Cy"], limit=2)
    cy.send(requests.Say("one more?"))
    di = world.join("Di")
    assert "Ann: good night" in bo.said and "Cy: one more?" in bo.said
    assert (world.until(lambda: standings(di)), di.room.hints) == (before, True)
    assert world.play_out(world.start_game([bo, cy, di]))[0].outcome.players == ("Bo", "Cy", "Di")


def test_an_opener_that_slept_gives_way_to_the_room_that_went_on(world):
    ann, bo, cy = world.room("Ann", "Bo", "Cy")
    ann.sleep()
    world.until(lambda: bo.room.is_opener and cy.room.opener == "Bo")
    ann.wake()
    world.until(lambda: not ann.room.is_opener and sorted(cy.seated) == ["Ann", "Bo", "Cy"])


def test_a_guest_that_lost_the_network_does_not_take_the_room_away(world):
    ann, bo = world.room("Ann", "Bo")
    bo.online = False
    world.run(30)
    bo.online = True
    world.until(lambda: ann.seated == bo.seated == ["Ann", "Bo"])
    assert (ann.room.is_opener, bo.room.is_opener) == (True, False)


def test_with_two_players_leaving_for_good_is_a_forfeit_and_the_record_says_unfinished(world):
    ann, bo = world.start_game(world.room("Ann", "Bo"))
    ann.perform(requests.Leave(for_good=True))
    world.until(lambda: bo.phase == "result", limit=1)
    report = bo.game.report
    assert report.forfeit == "Ann left for good, so Bo wins by forfeit."
    assert Verified(bo.home, report.record).outcome.verdict == "unfinished"
    bo.send(requests.BackToRoom())
    assert (standings(bo), bo.room.is_opener) == ([("Bo", 1, 1, 0), ("Ann", 0, 1, 1)], True)
    assert unfinished(ann.home) == unfinished(bo.home) == []


def test_a_game_ends_when_a_leaver_makes_a_half_signed_drop_impossible(world):
    ann, bo, cy, di = world.start_game(world.room("Ann", "Bo", "Cy", "Di"))
    ann.kill()
    world.run(10)
    world.network.tamper = lambda sender, _, data: [data] * (pack("drop") not in data)
    for laptop in (bo, cy, di):
        laptop.send(requests.Vote(laptop.game.turn, (0,)))
    world.run(2)
    di.begin(requests.Leave(for_good=True))
    world.run(0.1)
    world.network.tamper = lambda sender, _, data: [data]
    world.run(10)
    assert bo.game.report.forfeit == "Di left for good, so the game cannot go on."
    # Cy never got the drop that Bo signed, and knows only that he has given up too.
    assert cy.game.report.forfeit == "Bo and Di left for good, so the game cannot go on."


def test_with_three_the_others_are_offered_the_vote_at_once(world):
    ann, bo, cy = world.start_game(world.room("Ann", "Bo", "Cy"))
    bo.begin(requests.Leave(for_good=True))
    world.until(lambda: ann.game.vote_due and cy.game.vote_due, limit=0.5)
    world.run(5)
    assert (ann.game.alerts, ann.game.ballot[0]) == (("Bo left for good.",), (1,))
    for laptop in (ann, cy):
        laptop.send(requests.Vote(laptop.game.turn, (1,)))
    world.run(1)
    assert world.play_out([ann, cy])[0].outcome.dropped == ("Bo",)
    assert ("Bo", 0, 1, 1) in standings(cy)


def test_a_bot_plays_for_me_where_everyone_sees_until_i_take_the_seat_back(world):
    ann, bo = world.start_game(world.room("Ann", "Bo"))
    ann.send(requests.LetBotPlay(True))
    world.until(lambda: bo.catch_up() == [] and bo.game.my_turn)
    assert bo.game.bot_plays == (0,)
    ann.send(requests.LetBotPlay(False))
    bo.move()
    world.run(10)
    ann.catch_up()
    assert (ann.game.my_turn, bo.game.bot_plays, bo.game.progress.tally.moves) == (True, (), 2)


def test_a_newcomers_first_game_is_short_and_guided_and_the_next_is_neither(world):
    ann = world.laptop("Ann").start().perform(requests.PlayNow("trophy"))
    world.until(lambda: ann.game)
    assert (ann.game.guided, ann.game.rules.rounds) == (True, 1)
    world.play_out([ann])
    assert (ann.room.house_rules, ann.room.starter, ann.client.profile.level) == ((), None, 1)
    assert ann.client.profile.is_taught(GAMES["trophy"])
