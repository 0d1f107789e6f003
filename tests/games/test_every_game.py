"""What holds of every game, at every move, for every number of players."""

import pickle
import random
from collections import Counter

import pytest

from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.dealer import Match
from p2pcats.games.trophy import DECK, Dealt, Moved, Swap
from tests.tables import TABLES

every_table = pytest.mark.parametrize(("name", "players"), TABLES)


def positions(name, players, seeds):
    for seed in range(seeds):
        rng = random.Random(seed)
        match = GAMES[name].match(players, rng)
        while not match.over:
            yield match, rng
            moves = match.legal_moves
            # A trophy player who knocks one time in eight keeps the rounds short.
            match.play(moves[0] if rng.random() < 1 / 8 else rng.choice(moves))
        yield match, rng


def check_conserved(name, match):
    state, piles = match._state, match._piles
    held = [card for hand in state.hands for card in hand]
    if name == "trophy":
        assert sorted(held + state.pool + piles["cards"]) == sorted(DECK) or match.over
        assert len({*held, *state.pool}) == len(held) + len(state.pool)
        assert {len(state.hands[seat]) for seat in state.seats} == {9}
    else:
        loose = [*state.discards, *state.played, *state.drawn, *piles["number cards"]]
        assert sorted(held + loose) == list(range(1, 41))
        assert len(piles["number cards"]) == state.pile
        balls = Counter([*state.bag, *state.table, *(b for won in state.balls for b in won)])
        assert sorted(balls.values()) == [12] * 4


@every_table
def test_cards_and_balls_are_conserved(name, players):
    for match, _ in positions(name, players, seeds=15):
        check_conserved(name, match)
    assert match.winners


@every_table
def test_a_view_holds_no_face_but_its_own_and_those_that_everyone_saw(name, players):
    for match, _ in positions(name, players, seeds=3):
        if match.over:
            continue
        taken = set()
        for event in match.view(None).history if name == "trophy" else ():
            if isinstance(event, Dealt):
                taken = set()
            elif isinstance(event, Moved) and isinstance(event.move, Swap):
                taken.add(event.move.take)
        for seat in (None, *range(players)):
            state = match.view(seat)._state
            for other in set(range(players)) - {seat}:
                held = list(state.hands[other])
                if name == "happy":
                    held += [state.colours[other], *state.drawn_by(other)]
                assert {card for card in held if card > 0} <= taken


@every_table
def test_a_view_is_the_same_in_every_world_that_its_seat_cannot_tell_apart(name, players):
    differed = 0
    for match, rng in positions(name, players, seeds=2):
        for seat in (None, *range(players)):
            view = match.view(seat)
            other_world = view.sample(rng)
            assert repr(other_world.view(seat)._state) == repr(view._state)
            differed += other_world._state.hands != match._state.hands
    assert differed > 100


@every_table
def test_a_sample_is_a_whole_game_that_can_be_played_out(name, players):
    for number, (match, rng) in enumerate(positions(name, players, seeds=2)):
        if number % 7 or match.over:
            continue
        view = match.view(match.turn)
        sample = view.sample(rng)
        assert (sample.turn, tuple(sample.legal_moves)) == (view.seat, view.legal_moves)
        check_conserved(name, sample)
        while not sample.over:
            sample.push(sample.legal_moves[0])
        assert sample.winners


def test_a_sample_holds_the_true_hand_no_more_often_than_chance():
    match, rng = GAMES["happy"].match(2, random.Random(1)), random.Random(2)
    view, true = match.view(0), set(match.view(1).hand)
    guesses = [set(view.sample(rng).view(1).hand) for _ in range(2000)]
    assert sum(len(true & guess) for guess in guesses) / 2000 == pytest.approx(25 / 35, abs=0.06)


def test_a_secret_pick_shows_in_no_other_view():
    match = GAMES["happy"].match(3, random.Random(0))
    while len(match.view(None).to_move) < 3:
        match.play(match.legal_moves[0])
    first, move = match.turn, match.legal_moves[0]
    others = [seat for seat in (None, 0, 1, 2) if seat != first]
    before = [match.view(seat) for seat in others]
    match.play(move)
    assert [match.view(seat) for seat in others] == before
    assert [match.view(seat)._state for seat in others] == [view._state for view in before]
    assert (match.view(first).picked, match.view(first).legal_moves) == (move, ())


@every_table
def test_exactly_the_legal_moves_meet_no_objection(name, players):
    for number, (match, _) in enumerate(positions(name, players, seeds=1)):
        if number % 13 == 0 and not match.over:
            view = match.view(match.turn)
            allowed = {move for move in GAMES[name].moves if view.objection(move) is None}
            assert allowed == set(view.legal_moves)
    with pytest.raises(IllegalMove, match="over"):
        match.play(GAMES[name].moves[0])


@every_table
def test_every_position_can_be_told_and_every_move_typed(name, players):
    game, names = GAMES[name], "ABCDE"[:players]
    for match, _ in positions(name, players, seeds=1):
        view = match.view(match.turn)
        assert game.describe(view, names)
        assert tuple(game.read_move(text, view) for text in game.phrases(view)) == view.legal_moves
    assert all(game.narrate(event, names) for event in view.history)


@every_table
def test_copies_and_pickled_views_go_their_own_way(name, players):
    match = GAMES[name].match(players, random.Random(5))
    view, copy = match.view(0), match.copy(random.Random(6))
    while not copy.over:
        copy.push(copy.legal_moves[0])
    assert match.view(0) == view == pickle.loads(pickle.dumps(view))


@pytest.mark.parametrize(("name", "players"), [table for table in TABLES if table[1] > 2])
def test_a_game_finishes_after_a_drop_at_any_move(name, players):
    for match, rng in positions(name, players, seeds=1):
        if match.over:
            continue
        state, leaver = match._state.copy(), rng.randrange(players)
        state.drop([leaver])
        rest = Match(state, GAMES[name].view, rng)
        while not rest.over:
            assert rest.turn != leaver
            rest.push(rest.legal_moves[0])
        assert rest.scores[leaver] is None
        assert set(rest.winners) <= set(range(players)) - {leaver}
