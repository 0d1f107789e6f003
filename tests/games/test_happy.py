"""The rules of Happy Cats, one by one."""

import random
from collections import Counter

import pytest

from p2pcats.errors import Problem
from p2pcats.games import IllegalMove
from p2pcats.games.happy import Cat, Ended, Reshuffled, Take, Tile, box
from tests.games.scripted import HAPPY, Happy

ANN, BO, CY = [1, 11, 21, 31, 40], [2, 12, 22, 32, 39], [3, 13, 23, 33, 38]


@pytest.fixture
def game():
    """The pile begins 4, 5, 6, 7."""
    return Happy(ANN, BO, CY)


def won(game):
    return [sorted(Counter(balls).elements()) for balls in game.view().balls]


def test_the_box(game):
    view = game.view()
    assert view.bag == {"yellow": 12, "red": 12, "green": 12, "blue": 12}
    assert view.rules.balls[1:] == (4,) * 10 + (3,) * 10 + (2,) * 10 + (1,) * 10
    assert Counter(view.rules.tiles) == {"ball": 2, "card": 2, "key": 1}
    assert Counter(box.COLOUR_CARDS.values()) == dict.fromkeys(view.bag, 2)
    assert box.DIE == ("2", "3", "4", "5", "basket", "?")


@pytest.mark.parametrize("players", [1, 5])
def test_it_is_for_two_to_four(players):
    with pytest.raises(Problem, match="2 to 4 players"):
        HAPPY.match(players, random.Random(0))


def test_each_player_has_five_numbers_a_secret_colour_and_the_cat(game):
    game.roll("basket")
    view = game.view(1)
    assert (view.hand, view.colour, view.pile) == (tuple(BO), "blue", 25)
    assert Cat() in view.legal_moves
    assert (game.view().hand, game.view().colour) == ((), None)


def test_the_first_roller_is_named_or_drawn_by_lot():
    def first(seed, starter=None):
        return HAPPY.match(4, random.Random(seed), starter=starter).view(None).history[0].roller

    assert {first(seed) for seed in range(40)} == {0, 1, 2, 3}
    assert {first(seed, 2) for seed in range(10)} == {2}


def test_the_die_passes_clockwise(game):
    rollers = []
    for picks in zip(ANN, BO, CY, strict=True):
        rollers.append(game.view().roller)
        game.roll("basket")
        game.pick(*picks)
        game.blind(*game.state.bag[: len(game.state.need.bounds)])
    assert rollers == [0, 1, 2, 0, 1]


@pytest.mark.parametrize("face", [2, 3, 4, 5])
def test_a_number_lays_out_that_many_balls(game, face):
    game.roll(face, *["red"] * face)
    assert (game.view().table, game.view().bag["red"]) == (("red",) * face, 12 - face)


def test_a_number_lays_out_what_is_left(game):
    game.leave_in_bag("red", "blue")
    game.roll(5, "red", "blue")
    assert game.view().table == ("blue", "red")


def test_the_highest_card_takes_first_and_the_last_gets_what_remains(game):
    game.roll(5, "red", "red", "blue", "green", "yellow")
    game.pick(1, 32, 23)
    assert game.mover == 1
    game.type("blue", "red green", "all")
    assert won(game) == [["red", "yellow"], ["blue"], ["green", "red"]]


def test_a_taker_chooses_the_colours_and_must_take_all_that_is_due(game):
    game.roll(3, "red", "red", "blue")
    game.pick(21, 2, 3)
    assert game.view(0).legal_moves == (Take(("blue", "red")), Take(("red", "red")))
    for line, why in [("red", "exactly 2"), ("all", "exactly 2"), ("blue blue", "on the table")]:
        with pytest.raises(IllegalMove, match=why):
            game.type(line)


def test_leftovers_go_back_in_the_bag(game):
    game.roll(4, "red", "red", "red", "blue")
    game.pick(31, 32, 33)
    game.type("red", "red", "red")
    assert (game.view().table, game.view().bag["blue"], game.view().bag["red"]) == ((), 12, 9)


def test_on_the_basket_only_the_highest_wins_and_draws_blind(game):
    game.roll("basket")
    assert game.view().table == ()
    game.pick(1, 22, 13)
    game.blind("green", "red")
    assert won(game) == [[], ["green", "red"], []]


def test_every_played_card_is_discarded_and_hands_are_not_refilled(game):
    game.roll(2, "red", "red")
    game.pick(1, 2, 3)
    game.type("all")
    assert (sorted(game.view().discards), game.view().hand_sizes) == ([1, 2, 3], (4, 4, 4))


def test_a_player_may_hold_only_the_cat(game):
    game.state.hands[0] = []
    game.roll("basket")
    assert game.view(0).legal_moves == (Cat(),)


def test_the_cat_wins_nothing_draws_two_keeps_one_in_secret_and_comes_back(game):
    game.roll(5, *["red"] * 5)
    game.pick("cat", 32, 33)
    assert (game.view(0).drawn, game.view(1).drawn) == ((4, 5), ())
    game.type("keep 5")
    assert (game.view(0).hand, game.view(1).discards) == (tuple(sorted([*ANN, 5])), (4,))
    assert 5 in game.view(1).unseen
    game.type("red", "red")
    game.roll("basket")
    assert won(game)[0] == []
    assert Cat() in game.view(0).legal_moves


def test_cats_act_before_takers_clockwise_from_the_roller(game):
    game.state.order = (2, 0, 1)
    game.roll(2, "red", "red")
    game.pick("cat", 39, "cat")
    movers = []
    for line in ("keep 4", "keep 6", "red"):
        movers.append(game.mover)
        game.type(line)
    assert movers == [2, 0, 1]


def test_a_basket_that_only_cats_answer_gives_no_balls(game):
    game.roll("basket")
    game.pick("cat", "cat", "cat")
    game.type("keep 4", "keep 6", "keep 8")
    assert (won(game), game.state.need.purpose) == ([[], [], []], "die")


def test_the_question_mark_gives_each_a_tile_from_the_roller_clockwise(game):
    game.state.order = (1, 2, 0)
    game.roll("?", "ball", "card", "key")
    assert game.view(1).legal_moves == (Tile("ball"), Tile("card"), Tile("key"))
    game.type("key", "ball")
    game.blind("green")
    assert game.view(0).legal_moves == (Tile("card"),)
    game.type("card")
    view = game.view(0)
    assert (view.mouse, won(game)[2], view.hand_sizes) == (1, ["green"], (6, 5, 5))
    assert 4 in view.hand
    assert 4 in game.view(1).unseen


def test_the_key_takes_the_mouse_from_whoever_has_it(game):
    for holder in (0, 1):
        game.roll("?", "key", "card", "card")
        game.type("key", "card", "card")
        assert game.view().mouse == holder


def test_an_empty_pile_is_made_anew_from_the_discards_after_the_round(game):
    game.leave_in_pile(2, discards=[9])
    game.roll("basket")
    game.pick("cat", 32, 33)
    game.type("keep 4")
    assert game.view().pile == 0
    game.blind("red")
    assert game.view().history[-1] == Reshuffled((5, 9, 32, 33))
    assert (game.view().pile, game.view().discards) == (4, ())


def test_a_draw_from_an_empty_pile_reshuffles_an_earlier_cats_discard_but_no_played_card(game):
    game.leave_in_pile(3, discards=[9])
    game.roll("basket")
    game.pick("cat", "cat", 33)
    game.type("keep 4")
    assert Reshuffled((5, 9)) in game.view().history
    assert game.view(1).drawn == (5, 6)


def test_with_both_piles_empty_a_cat_keeps_its_one_card_and_the_next_gets_none(game):
    game.leave_in_pile(1)
    game.roll("basket")
    game.pick("cat", "cat", 33)
    assert (game.view().hand_sizes, game.state.need.purpose) == ((6, 5, 4), "bag")


def test_the_last_ball_ends_the_game_even_among_the_tiles(game):
    game.leave_in_bag("red")
    game.roll("?", "ball", "ball", "key")
    game.type("ball")
    game.blind("red")
    assert game.view().history[-1] == Ended(("red", "blue", "green"), (2, 0, 0))
    assert game.view().over


def test_the_game_goes_on_while_leftovers_return_to_an_empty_bag(game):
    game.leave_in_bag(*["red"] * 4)
    game.roll(4, *["red"] * 4)
    game.pick(31, 32, 33)
    game.type("red", "red", "red")
    assert (game.view().over, game.view().bag["red"]) == (False, 1)


def test_own_colour_scores_two_others_one_the_mouse_three_and_ties_share_the_win(game):
    game.roll("?", "card", "card", "key")
    game.type("card", "card", "key")
    game.leave_in_bag("red", "green", "yellow")
    game.roll(3, "red", "green", "yellow")
    game.pick(21, 32, 3)
    game.type("yellow")
    assert game.view().scores == (0, 1, 3)
    game.type("all")
    assert (game.view().scores, game.view().winners) == ((3, 1, 3), (0, 2))


def test_house_rules_change_the_balls_and_the_tiles():
    game = Happy(ANN, BO, balls={"1-39": 1, "40": 6}, tiles={"ball": 1, "card": 0, "key": 1})
    game.roll("basket")
    game.pick(40, 2)
    game.blind(*["red"] * 6)
    game.roll("?", "ball", "key")
    assert game.view().tiles == ("ball", "key")


def test_a_drop_abandons_the_round_and_deals_afresh_keeping_what_the_others_won(game):
    game.roll("?", "key", "ball", "ball")
    game.type("key")
    for ball in ("blue", "green"):
        game.type("ball")
        game.blind(ball)
    game.roll(2, "red", "red")
    game.pick(1, 2, 3)
    game.type("all")
    game.roll(3, "yellow", "yellow", "yellow")
    game.drop(2)
    view = game.view(1)
    assert (view.hand_sizes, view.pile, view.discards) == ((4, 4, 0), 32, ())
    assert (view.table, view.bag) == ((), {"yellow": 12, "red": 10, "green": 11, "blue": 11})
    assert (view.mouse, view.colour, won(game)) == (0, "blue", [[], ["blue"], []])
    assert view.scores == (3, 1, None)


def test_a_leavers_mouse_leaves_the_game(game):
    game.roll("?", "key", "card", "card")
    game.type("key", "card", "card")
    game.drop(0)
    game.roll("?", "key", "card")
    game.type("key")
    assert game.view().mouse is None
