"""What `verify --explain` says is checked here against the rest of what it says."""

import re
from functools import cache
from pathlib import Path

import pytest

from p2pcats.games.happy.box import DIE
from p2pcats.table import messages
from p2pcats.table.explain import explain
from p2pcats.table.record import read_record
from tests.cheats.dishonest import paused, seat_of
from tests.table.remembered import remembered_proofs
from tests.tables import Table

SAMPLES = Path(__file__).parents[2] / "protocol/samples"
FAIR = ["trophy-fair", "trophy-declared", "happy-fair", "happy-dropped"]


@cache
def told(name):
    """The referee, the whole text, and the text of each step."""
    with remembered_proofs():
        referee = read_record((SAMPLES / f"{name}.p2pcats").read_bytes())
    text = "\n".join(explain(referee))
    return referee, text, re.split(r"^Step \d+", text, flags=re.MULTILINE)[1:]


@pytest.mark.parametrize("name", FAIR)
def test_every_step_shuffle_and_shown_card_is_told(name):
    referee, text, steps = told(name)
    tally = referee.dealer.tally
    assert len(steps) == len(referee.steps)
    assert text.count("[proved to be the same cards]") == tally.shuffles
    assert text.count("This is now deck") == tally.decks
    assert text.count("has all its shares off") == tally.shown
    assert text.count("legal]") == tally.moves
    assert "FAILED" not in text


@pytest.mark.parametrize("name", FAIR)
def test_every_opened_value_points_back_at_its_own_commitment(name):
    _, text, steps = told(name)
    kept = re.findall(r"(\w+) opens .*\[matches (\w+) of step (\d+)", text)
    assert len(kept) == text.count(" opens ")
    for who, commitment, step in kept:
        assert re.search(rf"^  {who} .*commits to .* as {commitment}\.$", steps[int(step)], re.M)


@pytest.mark.parametrize("name", FAIR)
def test_every_shown_card_points_back_at_the_deal_that_gave_it(name):
    _, text, steps = told(name)
    shown = re.findall(r"Card (\d+) of deck (\d+), dealt to (\w+) at step (\d+)", text)
    assert shown
    for card, deck, who, step in shown:
        dealt = re.search(rf"Cards? (\d+)(?: to (\d+))? of deck {deck} to {who},", steps[int(step)])
        assert int(dealt[1]) <= int(card) <= int(dealt[2] or dealt[1])


@pytest.mark.parametrize("name", ["happy-fair", "happy-dropped"])
def test_the_numbers_that_it_gives_are_those_that_the_die_showed(name):
    referee, _, steps = told(name)
    picked = [re.search(r"number (\d) of 6", s)[1] for s in steps if s.startswith(": a roll")]
    rolls = [event.face for event in referee.dealer.state.history if hasattr(event, "face")]
    assert [DIE[int(number) - 1] for number in picked] == rolls


def test_a_played_card_is_told_with_its_face():
    _, text, _ = told("happy-dropped")
    reveals = [step for step in text.split("\nStep") if "opens 'play" in step]
    assert reveals
    for step in reveals:
        assert re.findall(r"'play (\d+)'", step) == re.findall(r"it is (\d+)\.", step)


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("cheated-shuffle", "FAILED: BO signed a 'shuffle' message that was refused: the shuffle"),
        ("cheated-twice", "FAILED: BO signed a 'random' message that was refused: it differs"),
        ("cheated-withheld", "FAILED: these cards prove that BO held a Purrfect Hand in round 1"),
        ("happy-unfinished", "Nothing from Bo is here"),
    ],
)
def test_it_ends_at_the_check_that_failed_or_the_message_that_is_missing(name, ending):
    _, text, steps = told(name)
    assert ending in re.sub(r"Bo \(seat 2, key [-\w]{24}\)", "BO", steps[-1])
    assert text.count("FAILED") == name.startswith("cheated")


def test_a_drop_says_what_any_player_may_have_seen():
    assert "chosen cards, whose result any player may have seen" in told("happy-dropped")[1]


def test_a_drop_that_never_took_effect_is_told():
    table = paused("happy", messages.Chance)
    table.referee.receive(seat_of(table, 0).drop(table.referee, (2,)))
    assert "  Ann signs a drop of Cy, which never took effect." in explain(table.referee)


def test_a_hostile_name_cannot_steer_the_terminal():
    table = Table.together("happy", 2, names=("\x1b[2JAnn\u202e", "Bo\nFAIR."))
    table.run(until=lambda: len(table.referee.steps) == 5)
    assert all(line.isprintable() for line in explain(table.referee))
