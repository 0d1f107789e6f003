"""The real program at a terminal, with bots or with two people passing the laptop."""

import re
import signal

import pytest

from p2pcats.app.storage.folder import DataFolder
from p2pcats.games.trophy import DECK, score
from tests.ui.habits import (
    back_to_the_room,
    confirm,
    final_scores,
    move,
    play_out,
    recorded,
    standings,
    trophy_hand,
)

CARDS = {str(card).upper(): card for card in DECK}
AGAINST_GREEDY = ("--name", "Ann", "--bots", "greedy")


def cost(hand):
    return score(CARDS[card] for card in hand)


def knock(player):
    player.press("k", "enter")


def test_a_newcomer_is_guided_through_cat_ass_trophy_and_plays_again(launch):
    ann = launch()
    ann.see("What is your name?")
    ann.press("Ann", "enter", "enter")
    ann.see("Your turn!")
    assert "You want a cheap hand" in ann.text
    assert "shuffled by both" in ann.text
    assert ann.bells == 1

    hand = trophy_hand(ann)
    assert f"Costs {cost(hand)} now" in ann.text
    ann.press("s")
    ann.see("sort by colour")
    by_number = trophy_hand(ann)
    assert sorted(by_number) == sorted(hand)
    assert [card[1] for card in by_number] == sorted(card[1] for card in hand)

    ann.press("m")
    ann.see("Your cards are hidden.")
    assert not re.search("Costs|hand [│║]|yours costs", ann.text)
    ann.press("enter", "right", "enter", "m", "enter", "enter")
    ann.see("That was a double press")
    assert trophy_hand(ann) == by_number

    ann.press("h")
    ann.see("I would")
    ann.press("escape")
    ann.see("Your turn!")
    ann.press("enter", "right")
    promised = int(ann.find(r"After swap (\d+)")[1])
    ann.press("enter")
    ann.see("Game over", "gave")
    if "Game over" not in ann.text:  # which a Purrfect Hand would bring
        assert len(set(trophy_hand(ann)) - set(hand)) == 1
        assert cost(trophy_hand(ann)) == promised

    play_out(ann, turn=knock)
    assert final_scores(ann) == list(recorded(ann).scores)
    assert final_scores(ann)[0] == promised
    ann.press("p")
    ann.see("Score sheet")
    assert re.search(rf"Ann +(([A-Z]\d|free:) +){{9,10}}.*{promised}", ann.text)
    ann.press("q", "f")
    ann.see("2 shuffles: every player shuffled")
    ann.press("end")
    ann.see("Odd luck is normal")
    ann.press("q")
    back_to_the_room(ann)
    winners = recorded(ann).winners
    assert standings(ann) == {name: (int(name in winners), 1) for name in ("Ann", "Pip")}
    ann.press("enter")
    ann.see("Your turn!")
    assert "You want a cheap hand" not in ann.text
    assert DataFolder(ann.home).settings().name == "Ann"


def test_three_keys_start_happy_cats_which_is_played_to_the_end_and_replayed(launch):
    ann = launch()
    ann.see("What is your name?")
    ann.press("enter", "down", "enter")
    colour = ann.find(r"│ *(\w+) *│.*\n │  × 2")[1]
    ann.press("?")
    ann.see("How to play")
    ann.press("q")
    ann.gone("How to play")
    play_out(ann)
    outcome = recorded(ann)
    assert (outcome.verdict, outcome.game) == ("fair", "happy")
    assert final_scores(ann) == list(outcome.scores)
    assert re.search(rf"1st  {outcome.winners[0]} .* {max(outcome.scores)} points", ann.text)
    assert "the biggest baddest cat" in ann.text
    ann.press("s")
    ann.see(f"for {colour} = {outcome.scores[0]}")
    assert ann.text.count("★ winner") == len(outcome.winners)
    ann.press("q")
    ann.see("Tables nearby")
    ann.press("q")
    assert ann.exit_code() == 0
    assert outcome.digest in ann.last_words

    again = launch("replay")
    steps = int(again.find(r"Step 1 of (\d+)")[1])
    first = again.text
    assert re.search(rf"│ *{colour} *│", first)
    again.press("end")
    assert final_scores(again) == list(outcome.scores)
    again.press("left")
    again.see(f"Step {steps - 1} of")
    assert "Final scores" not in again.text
    again.press("home", "right", "left")
    again.until(lambda: again.text == first)


def test_two_people_share_a_laptop_and_never_see_each_others_hands(launch):
    both = launch("--name", "Ann")
    both.see("Share this laptop")
    both.press("down", "down", "down", "enter", "enter")
    both.see("We need 1 more player")
    both.press("enter")
    both.see("is for 2 to 5 players")
    both.press("b")
    both.see("Which one?")
    both.press("enter")
    both.find(r"2  Pip +bot")
    both.press("a", "Bo", "enter", "down", "down", "x", "up", "u", "f")
    both.find(r"1  Bo +this laptop +goes first *\n +2  Ann +this laptop *\n +3  \(empty\)")
    both.press("enter")

    hands = {}
    for name in ("Bo", "Ann"):
        both.see(f"Pass the laptop to {name}.")
        assert "Costs" not in both.text
        assert "hand │" not in both.text
        both.press("enter", "space", "?")
        both.see("How to play")
        both.press("q")
        both.see("m show my hand")
        both.press("m")
        both.see(f"{name} (you)")
        hands[name] = trophy_hand(both)
        knock(both)
    assert len({*hands["Ann"], *hands["Bo"]}) == 18
    both.see("m show my hand")
    both.press("m", "k", "enter")
    both.see("Turning the cards over")
    for turned in range(3):
        both.until(lambda turned=turned: both.text.count("total ") == turned)
    both.see("Press Enter for the next round")
    for name, hand in hands.items():
        assert re.search(rf"{name} .*\b{cost(hand)} *\n.*total {cost(hand)} ", both.text)


def test_five_players_fit_without_colour_and_the_mouse_plays_through_a_resize(launch):
    bots = ("--bots", "greedy,greedy,greedy,greedy")
    ann = launch("play", "trophy", "--name", "Ann", *bots, env={"NO_COLOR": "1"})
    ann.find(r"shuffling… \(\d of 6\)")
    ann.click("Space")
    ann.see("Your turn!", "Your last turn!")
    hand = trophy_hand(ann)
    assert len(hand) == 9
    assert all(name in ann.text for name in ("greedy 4", "shuffled by all 5", "q leave"))
    assert not re.search(rb"\x1b\[[\d;]*[34]8;5;", ann.output)

    ann.resize(150, 40)
    ann.see("History")
    assert re.search("red|yellow|green|blue|purple|orange|teal", ann.text.partition(" Your ")[2])
    ann.resize(60, 15)
    ann.see("Make this window 80x24")
    ann.resize(80, 24)
    ann.see("q leave")
    assert trophy_hand(ann) == hand

    row = {line[1:5]: y for y, line in enumerate(ann.lines)}
    ann.click_at(8 + 6 * 4, row["Your"])
    ann.click_at(8 + 6 * 2, row["Pool"])
    ann.see(f"Swap your {CARDS[hand[4]].name} for")
    ann.click_at(8 + 6 * 2, row["Pool"])
    ann.find(rf"Ann \(you\) .*(gave {hand[4]}|Purrfect)")


def test_ctrl_c_asks_first_and_the_game_can_be_resumed_or_abandoned(launch):
    hands = []
    for _ in range(2):
        ann = launch("play", "trophy", *AGAINST_GREEDY)
        ann.see("Your turn!")
        hands.append(trophy_hand(ann))
        ann.press("ctrl-c")
        ann.see("Leave the game?")
        ann.press("n")
        ann.gone("Leave the game?")
        ann.press("ctrl-c")
        ann.see("Leave the game?")
        ann.press("y")
        assert ann.exit_code() == 5
        assert ann.is_restored()
        assert "p2pcats resume" in ann.last_words

    ann = launch("resume", "--name", "Ann")
    ann.see("x abandon")
    assert ann.text.count("Ann, greedy") == 2
    ann.press("x")
    ann.see("Abandon this game?")
    ann.press("y")
    ann.until(lambda: ann.text.count("Ann, greedy") == 1 and "Enter resume" in ann.text)
    ann.press("enter")
    ann.see("Your turn!")
    assert trophy_hand(ann) == hands[0]
    move(ann)
    ann.find(r"Ann \(you\) .*(gave|Purrfect)")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_terminal_is_restored_when_the_program_is_told_to_stop(launch, name):
    ann = launch()
    ann.see("What is your name?")
    ann.process.send_signal(getattr(signal, name))
    assert ann.exit_code() == 0
    assert ann.is_restored()


def test_a_command_that_cannot_reach_its_table_ends_with_one_clear_line(launch):
    ann = launch("play", "trophy", "--name", "Ann", "--bots", "nobody")
    assert ann.exit_code() == 1
    assert ann.is_restored()
    assert ann.last_words.startswith("Error:")
    assert "nobody" in ann.last_words
    assert "Traceback" not in ann.last_words


def test_a_bot_plays_for_me_until_i_take_my_seat_back_and_then_i_leave_for_good(launch):
    ann = launch("play", "happy", *AGAINST_GREEDY)
    colour = ann.find(r"│ *(\w+) *│.*\n │  × 2")[1]
    ann.press("m")
    ann.see("Your cards are hidden.")
    ann.press("p")
    ann.see("Score sheet")
    assert colour not in ann.text
    assert ann.text.count("? for a secret colour") == 2
    ann.press("q", "m", "q", "b")
    ann.see("Ann (bot plays)")
    ann.until(lambda: "48 balls to go" not in ann.text and "Happy Cats · " in ann.text)
    ann.press("r")
    ann.see("h hint")
    assert "Ann (you)" in ann.text

    ann.press("q", "g")
    ann.see("Leave for good?")
    ann.press("y")
    assert ann.exit_code() == 5
    assert "p2pcats resume" not in ann.last_words


def test_the_opponent_the_house_rules_and_a_house_guest_are_remembered(launch):
    ann = launch("--name", "Ann")
    ann.see("Play Pip")
    ann.press("o", "down", "down", "enter")
    ann.see("Play Marmalade")
    ann.press("down", "b")
    ann.see("We need 1 more player")
    ann.press("r", "enter", "17: 99", "enter")
    ann.see("must be a number from 1 to 48")
    ann.press("backspace", "enter")
    ann.see("11-16: 3, 17: 9")
    ann.press("q", "a", "Bo", "enter")
    ann.find("2  Bo +this laptop")
    ann.kill()

    ann = launch("--name", "Ann")
    ann.see("Play Marmalade")
    ann.press("down", "b")
    ann.see("11-16: 3, 17: 9")
    ann.press("a")
    ann.see("▸ Bo")


def test_review_marks_a_planted_blunder_after_the_game(launch, tmp_path):
    (rules := tmp_path / "rules.toml").write_text("[trophy]\nrounds = 1\nturn_limit = 2\n")
    ann = launch("play", "trophy", *AGAINST_GREEDY, "--rules", rules)
    ann.see("Enter give")
    hand = trophy_hand(ann)
    pool = trophy_hand(ann, row=" Pool ")
    swaps = [(cost({*hand, take} - {give}), give, take) for give in hand for take in pool]
    _, give, take = max(swaps)
    ann.press(*["right"] * hand.index(give), "enter", *["right"] * pool.index(take))
    confirm(ann)
    play_out(ann)
    ann.press("v")
    ann.see("Costly move 1 of 1")
    assert f"you chose to swap {CARDS[give].name} for {CARDS[take].name}." in ann.text
    assert re.search(r"Better, by about \d+ points: (swap|knock)", ann.text)
    assert trophy_hand(ann) == hand
    ann.press("q")
    ann.see("Final ranking")
