"""The real program at several terminals, joined by sockets."""

import collections
import re

from tests.ui.habits import (
    back_to_the_room,
    final_scores,
    play_out,
    recorded,
    standings,
    table_words,
    trophy_hand,
)

HOSTILE_NAME = "\x1b[2J<b>\u202e猫咪🐱\ufe0f\x9b&"
SHOWN_NAME = "[2J<b>猫咪🐱&"
HOSTILE_CHAT = "\x1b]0;owned\x07 <style bg='red'>\u202e好棋 👍🏽 {0} %s"
NEWER = "import p2pcats.app.packets as p; p.PROTOCOL += 1; from p2pcats.cli import main; main()"
ALL_IS_LATE = (
    "import p2pcats.app.lobby.guest_room as g; g.SETTLE = 999; from p2pcats.cli import main; main()"
)


def test_two_laptops_meet_by_code_confirm_late_changes_and_chat(laptop, rules):
    bo = laptop(HOSTILE_NAME, run=("-c", ALL_IS_LATE))
    bo.see("Tables nearby")
    ann = laptop("Ann", "host", "trophy", "--private", "--rules", rules)
    code = ann.find(r"p2pcats join --code (\S+)")[1]
    bo.see("Cat Ass Trophy, private, 1 of 5 seats: Ann")
    bo.press("up", "enter", "not the code", "enter")
    bo.see("That is not the table's code")
    bo.press("enter")
    bo.see("1 of 5 seats")
    bo.press("up", "enter", code, "enter")
    for player in (ann, bo):
        player.find(rf"2  {re.escape(SHOWN_NAME)} ")
        assert "at most 4 turns a round" in player.text
    words = table_words(ann)
    assert table_words(bo) == words

    ann.press("down", "f", "enter")
    bo.see("This changed just before the start.")
    assert "Ann goes first." in bo.text
    bo.press("y", "t", "still typing")
    bo.see("The game has begun.")
    bo.press(" quickly, go", "enter")
    ann.see("says: still typing quickly, go")
    for player in (ann, bo):
        player.see("Costs")
        assert table_words(player) == words
        totals = [line[22:27] for line in player.lines if re.match(r".. ?(Ann|\[2J)", line)]
        assert totals[:2] == ["    0", "    0"]
    assert set(trophy_hand(ann)).isdisjoint(trophy_hand(bo))

    bo.press("t")
    bo.paste(HOSTILE_CHAT)
    bo.press("enter")
    ann.see(f"» {SHOWN_NAME} says: ]0;owned <style bg='red'>好棋 👍 {{0}} %s")
    bo.gone("Say:")

    for player in (ann, bo):
        assert not re.search("\x1b]|\x9b|\u202e", player.output.decode())


def test_an_evening_of_both_games_with_a_latecomer_outlives_its_opener(laptop, rules):
    tonight = collections.defaultdict(lambda: (0, 0))

    def finish_the_game(*screens):
        play_out(*screens)
        outcome = recorded(screens[0])
        assert {recorded(screen).digest for screen in screens} == {outcome.digest}
        assert all(final_scores(screen) == list(outcome.scores) for screen in screens)
        for name in outcome.players:
            wins, games = tonight[name]
            tonight[name] = wins + (name in outcome.winners), games + 1
        for screen in screens:
            back_to_the_room(screen)
        return outcome

    def everyone_is_back(*screens):
        for screen in screens:
            screen.until(lambda s=screen: standings(s) == tonight and "at the result" not in s.text)

    ann = laptop("Ann", "host", "trophy", "--rules", rules)
    cy = laptop("Cy")
    ann.see("waiting room")
    bo = laptop("Bo", "join")
    ann.find("2  Bo")
    bo.find("Hints +off")
    ann.press("r", "enter", "1", "enter", "q", "h", "t", "Shall we?", "enter")
    bo.see("» Ann says: Shall we?")
    bo.find("House rules +1 round.*\n.*Hints +on")
    ann.press("enter")
    bo.see("round 1 of 1")

    cy.see("Cat Ass Trophy, playing")
    cy.press("up", "enter")
    for player in (ann, bo):
        player.see("Cy asks to watch")
    bo.press("y")
    cy.see("The hands are secret")
    assert finish_the_game(ann, bo, cy).players == ("Ann", "Bo")
    ann.find("3  Cy")
    everyone_is_back(ann, bo, cy)
    assert "Shall we?" in bo.text

    ann.press("g", "down", "enter", "r", "enter", "1-40: 12", "enter", "q")
    for guest in (bo, cy):
        guest.find("Game +Happy Cats.*\n.*1-40: 12")
    ann.press("enter")
    for screen in (ann, bo, cy):
        screen.see("balls to go")
    second = finish_the_game(ann, bo, cy)
    assert (second.game, second.players) == ("happy", ("Ann", "Bo", "Cy"))
    everyone_is_back(ann, bo, cy)

    ann.press("q", "y")
    assert ann.exit_code() == 0
    bo.find("1  Bo.*\n.*2  Cy +another laptop(.*\n)+ Enter start")
    cy.see("Waiting for Bo to start")
    everyone_is_back(bo, cy)
    bo.press("enter")
    cy.see("balls to go")
    cy.press("q", "g", "y")
    bo.see("Game over")
    assert "Cy left" in bo.text
    assert "Nothing is heard" not in bo.text
    back_to_the_room(bo)
    assert standings(bo)["Bo"] == (tonight["Bo"][0] + 1, 3)


def test_a_spectator_is_let_in_and_the_others_vote_to_go_on_without_a_player(laptop, rules):
    ann = laptop("Ann", "host", "happy", "--rules", rules)
    di = laptop("Di")
    ann.see("waiting room")
    bo, cy = (laptop(name, "join") for name in ("Bo", "Cy"))
    ann.until(lambda: ann.text.count("another laptop") == 2)
    ann.press("enter")
    ann.see("× 2")

    di.see("Happy Cats, playing")
    di.press("up", "w")
    ann.see("Di asks to watch")
    ann.press("y")
    di.see("shuffled by all 3")
    assert table_words(di) == table_words(ann)
    di.find(r"╰ Ann ╯ +╰ \w+ ╯ +╰ \w+ ╯")
    assert "× 2" not in di.text

    cy.kill()
    for player in (ann, bo):
        player.see("Nothing is heard from Cy.")
        assert "Cy (away)" in player.text
    ann.press("v")
    ann.see("Keep waiting")
    ann.press("down")
    ann.see("▸ Go on without Cy")
    ann.press("enter")
    bo.see("Ann votes to go on without Cy.")
    bo.press("v")
    bo.click("Go on without Cy")
    for player in (ann, bo, di):
        player.see("Cy (left)")

    play_out(ann, bo, di)
    outcome = recorded(di)
    assert (outcome.verdict, outcome.dropped) == ("fair", ("Cy",))
    assert len({player.find(r"Final scores: .*Cy left.*")[0] for player in (ann, bo, di)}) == 1

    back_to_the_room(di)
    di.see("You are watching")
    di.press("enter")
    back_to_the_room(ann)
    ann.find("4  Di +another laptop")
    kept = int(ann.find(r"(\d)  Cy +away")[1])
    ann.press(*["down"] * kept, "x", "y")
    ann.find("3  Di")
    ann.press("enter")
    bo.see("Ann is starting the next")
    ann.press("n")
    bo.gone("Ann is starting the next")


def test_a_cheat_is_named_on_the_screen(laptop):
    ann = laptop("Ann", "host", "trophy")
    ann.see("waiting room")
    laptop("Eve", "join", "--as", "greedy", run=("-m", "tests.ui.cheat"))
    ann.see("Eve")
    ann.press("enter")
    ann.see("Eve cheated, so the game stops here.")
    assert re.search(r"a shuffle of the cards, Eve \(seat 2, key", ann.text)
    assert "review" not in ann.text
    ann.press("ctrl-c")
    assert ann.exit_code() == 3


def test_tables_come_and_go_and_one_of_another_version_says_who_should_upgrade(laptop):
    bo = laptop("Bo")
    ann = laptop("Ann", "host", "trophy", run=("-c", NEWER))
    bo.see("It runs a newer p2pcats: upgrade yours.")
    bo.press("up", "enter")
    bo.see("That table cannot be joined")
    ann.press("q")
    assert ann.exit_code() == 0
    bo.see("None yet")
    bo.press("?")
    bo.see("Ports used")
