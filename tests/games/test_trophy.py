"""The rules of Cat Ass Trophy, one by one."""

import random
from collections import Counter

import pytest

from p2pcats.errors import Problem
from p2pcats.games import IllegalMove
from p2pcats.games.dealer import Match
from p2pcats.games.state import Concealed
from p2pcats.games.trophy import DECK, Card, Dealt, Declare, Knock, Moved, Scored, Swap, score
from tests.games.scripted import TROPHY, cards, trophy, typed

ANN = "r2 r3 y2 y3 g2 g3 b2 b3 p4"
BO = "r6 y6 g6 b6 p7 o7 t7 p5 o5"
CY = "y1 b1 p1 o1 y4 g4 b4 y5 g5"
POOL = "t1 t2 t3 t4 o8"
PURRFECT = "r1 r4 r5 r7 r8 y8 g8 b8 p8"
NEARLY = "r1 r4 r5 r7 r8 y8 g8 b8 t6"


def events(match, kind):
    return [event for event in match.view(None).history if isinstance(event, kind)]


def knock_to_the_end(match):
    while not match.over:
        match.play(match.legal_moves[0])


def test_the_deck_is_one_to_eight_in_seven_colours_without_the_green_one():
    colours = ("red", "yellow", "green", "blue", "purple", "orange", "teal")
    expected = {(colour, number) for colour in colours for number in range(1, 9)}
    assert {(card.colour, card.number) for card in DECK} == expected - {("green", 1)}
    assert len(set(DECK)) == 55
    with pytest.raises(ValueError, match="no green 1"):
        Card("green", 1)


@pytest.mark.parametrize("players", [1, 6])
def test_it_is_for_two_to_five(players):
    with pytest.raises(Problem, match="2 to 5 players"):
        TROPHY.match(players, random.Random(0))


@pytest.mark.parametrize(("players", "pool"), [(2, 9), (3, 5), (4, 5), (5, 5)])
def test_a_deal_is_nine_cards_each_and_a_pool(players, pool):
    match = TROPHY.match(players, random.Random(1))
    assert [len(match.view(seat).hand) for seat in range(players)] == [9] * players
    assert len(match.view(None).pool) == pool


def test_cards_that_sit_out_are_never_shown():
    match = trophy([ANN, BO, CY], POOL, rounds=1)
    knock_to_the_end(match)
    assert set(match.view(0).unseen) == set(DECK) - set(cards(f"{ANN} {BO} {CY} {POOL}"))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_each_player_starts_one_round_and_play_goes_clockwise(players):
    match = TROPHY.match(players, random.Random(2), starter=1)
    knock_to_the_end(match)
    starters = [(1 + n) % players for n in range(players)]
    assert [dealt.starter for dealt in events(match, Dealt)] == starters
    assert [moved.seat for moved in events(match, Moved)][:players] == starters


def test_the_first_starter_is_drawn_by_lot_unless_named():
    assert {TROPHY.match(4, random.Random(seed)).turn for seed in range(40)} == {0, 1, 2, 3}


def test_a_swap_trades_one_hand_card_for_one_pool_card_in_public():
    match = trophy([ANN, BO, CY], POOL)
    assert len(match.legal_moves) == 1 + 9 * 5
    typed(match, "swap p4 t2")
    assert set(match.view(0).hand) == set(cards(ANN.replace("p4", "t2")))
    assert match.view(1).pool == tuple(cards("t1 p4 t3 t4 o8"))
    assert match.view(1).history[-1] == Moved(0, Swap(*cards("p4 t2")))
    assert match.view(1).known[0] == tuple(cards("t2"))


def test_the_first_knock_changes_nothing():
    match = trophy([ANN, BO, CY], POOL)
    typed(match, "knock")
    typed(match, "swap p5 t1", "swap g5 t2", "swap p4 t3")
    typed(match, "swap t1 p5", "swap t2 g5", "swap t3 p4")
    assert (match.view(0).knocks, events(match, Scored)) == (1, [])


@pytest.mark.parametrize("last_turns", [("knock", "knock"), ("swap p5 t3", "swap y5 t4")])
def test_after_the_second_knock_everyone_else_has_one_last_turn(last_turns):
    match = trophy([ANN, BO, CY], POOL)
    typed(match, "knock", "swap o5 t1", "swap g5 t2", "knock", last_turns[0])
    assert events(match, Scored) == []
    typed(match, last_turns[1])
    assert [scored.why for scored in events(match, Scored)] == ["knocks"]
    assert match.view(0).knocks == 0


def test_knocks_by_different_players_add_up():
    match = trophy([ANN, BO, CY], POOL, rounds=1)
    knock_to_the_end(match)
    assert [moved.seat for moved in events(match, Moved)] == [0, 1, 2, 0]


def test_a_purrfect_hand_must_be_declared_and_ends_the_round_at_once():
    match = trophy([NEARLY, BO, CY], POOL)
    with pytest.raises(IllegalMove, match="must be declared"):
        match.play(Swap(*cards("t6 o8")))
    typed(match, "swap t6 o8")
    [scored] = events(match, Scored)
    assert (scored.why, scored.points) == ("purrfect", (0, 18, 10))


def test_a_purrfect_hand_cuts_the_last_turns_short():
    match = trophy([BO, CY, NEARLY], POOL, rounds=1)
    typed(match, "knock", "knock", "swap t6 o8")
    assert match.over


def test_another_hand_cannot_be_declared():
    match = trophy([NEARLY, BO, CY], POOL)
    for move in (Declare(), Swap(*cards("t6 t1"), declare=True)):
        with pytest.raises(IllegalMove, match="not a Purrfect Hand"):
            match.play(move)


def test_a_dealt_purrfect_hand_is_declared_in_place_of_its_first_move():
    match = trophy([BO, PURRFECT, CY], POOL, rounds=1)
    typed(match, "swap o5 t1")
    assert list(match.legal_moves) == [Declare()]
    match.play(Declare())
    assert match.winners == (1,)


def test_a_dealt_purrfect_hand_whose_turn_never_comes_scores_nothing():
    match = trophy([BO, PURRFECT, CY], POOL, rounds=1, turn_limit=1)
    match.play(Knock())
    assert match.scores == (18, 0, 10)


def test_a_withheld_purrfect_hand_is_found_by_rewinding_the_swaps():
    match = trophy([BO, NEARLY, CY], POOL)
    for move in (Knock(), Swap(*cards("t6 o8")), Swap(*cards("g5 t1")), Knock()):
        match.push(move)
    match.push(Swap(*cards("o8 t2")))
    with pytest.raises(Concealed) as caught:
        match.push(Knock())
    assert caught.value.seat == 1


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("r1 y1 r2 y2 g5 b5 p7 o7 t7", 15),
        ("r2 r3 r5 r6 r7 y1 b4 p8 o8", 13),
        ("r1 y1 b1 g3 r4 y4 g4 b4 p4", 4),
        (PURRFECT, 0),
        pytest.param("r1 r2 r3 r4 r5 r8 y6 g6 b7", 13, id="a sixth of a colour is free"),
        pytest.param("r8 y8 g8 b8 p8 o8 t1 t2 r2", 3, id="a sixth of a number is free"),
        pytest.param("r1 r2 r3 r4 r8 y8 g2 b2 p2", 10, id="a number outside its set costs"),
        pytest.param("r1 r2 r3 r4 y5 g5 b5 p5 t6", 21, id="four are no set"),
    ],
)
def test_scores(hand, points):
    assert score(cards(hand)) == points


def test_the_quick_score_agrees_with_the_rule_as_worded():
    rng = random.Random(3)
    likely_sets = [card for card in DECK if card.colour == "red" or card.number > 6]
    for deck in [DECK, likely_sets] * 1000:
        hand = rng.sample(deck, 9)
        seen = Counter(trait for card in hand for trait in (card.colour, card.number))
        assert score(hand) == sum(
            {c.number for c in hand if max(seen[c.colour], seen[c.number]) < 5}
        )


def test_all_hands_are_shown_and_the_lowest_total_wins():
    match = trophy([ANN, BO, CY], POOL, rounds=3)
    knock_to_the_end(match)
    rounds = events(match, Scored)
    assert rounds[0].hands == tuple(tuple(sorted(cards(hand))) for hand in (ANN, BO, CY))
    totals = tuple(map(sum, zip(*(scored.points for scored in rounds), strict=True)))
    assert match.scores == totals
    assert {totals[seat] for seat in match.winners} == {min(totals)}


def test_equal_lowest_totals_share_the_trophy():
    match = trophy([ANN, BO, "y1 b1 p1 o1 p3 o3 y5 g5 b5"], POOL, rounds=1)
    knock_to_the_end(match)
    assert (match.scores, match.winners) == ((9, 18, 9), (0, 2))


@pytest.mark.parametrize(("rules", "turns"), [({}, 200), ({"turn_limit": 7}, 7)])
def test_a_round_is_scored_at_the_turn_limit(rules, turns):
    match = trophy([ANN, BO, CY], POOL, rounds=1, **rules)
    while not match.over:
        match.play(match.legal_moves[1])
    assert len(events(match, Moved)) == turns
    assert events(match, Scored)[0].why == "turn limit"


def test_after_a_drop_the_round_is_dealt_again_for_those_left_who_keep_their_points():
    match = trophy([ANN, BO, CY], POOL)
    typed(match, "knock", "knock", "knock", "knock", "knock")
    state = match._state
    state.drop([0])
    match = Match(state, TROPHY.view, random.Random(4))
    view = match.view(1)
    assert (view.round, view.knocks, len(view.pool), view.scores) == (2, 0, 9, (None, 18, 10))
    knock_to_the_end(match)
    assert len(events(match, Scored)) == 3
    assert match.winners
    assert 0 not in match.winners
