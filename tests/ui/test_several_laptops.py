"""The real program at several terminals, joined by sockets."""

import re

from tests.ui.habits import final_scores, play_out, recorded, table_words, trophy_hand

HOSTILE_NAME = "\x1b[2J<b>\u202e猫咪🐱\ufe0f\x9b&"
SHOWN_NAME = "[2J<b>猫咪🐱&"
HOSTILE_CHAT = "\x1b]0;owned\x07 <style bg='red'>\u202e好棋 👍🏽 {0} %s"
NEWER = "import p2pcats.app.packets as p; p.PROTOCOL += 1; from p2pcats.cli import main; main()"


def test_two_laptops_meet_by_code_chat_play_a_whole_game_and_start_a_rematch(laptop, rules):
    bo = laptop(HOSTILE_NAME)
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

    ann.press("enter")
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

    play_out(ann, bo)
    assert final_scores(ann) == final_scores(bo) == list(recorded(ann).scores)
    assert recorded(ann).digest == recorded(bo).digest
    for player in (ann, bo):
        assert not re.search("\x1b]|\x9b|\u202e", player.output.decode())

    bo.press("r")
    ann.see("A rematch is on offer")
    ann.press("r")
    for player in (ann, bo):
        player.see("Costs")
        assert "round 1 of 2" in player.text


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
    assert "The hands are secret" in di.text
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


def test_a_cheat_is_named_on_the_screen(laptop):
    ann = laptop("Ann", "host", "trophy")
    ann.see("waiting room")
    laptop("Eve", "join", "--as", "greedy", run=("-m", "tests.ui.cheat"))
    ann.see("Eve")
    ann.press("enter")
    ann.see("Eve cheated, so the game stops here.")
    assert "a shuffle of the cards, Eve signed" in ann.text
    assert "rematch" not in ann.text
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
