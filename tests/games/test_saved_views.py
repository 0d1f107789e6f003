"""A view prints readably, and goes to JSON and back."""

import json
import random
from pathlib import Path

import pytest

from p2pcats.errors import Problem
from p2pcats.games import GAMES, Match, View
from p2pcats.games.happy import HappyView
from p2pcats.games.needs import Draw, Random, Show, Shuffle, Together, Turn
from p2pcats.games.trophy import Scored, TrophyView, score
from tests.tables import TABLES

SAVED = Path(__file__).with_name("views-format1.jsonl")


def sensible(match, rng):
    """Any move, but a declaration if there is one, and knocks often enough to end a round."""
    moves = match.legal_moves
    if declaring := [move for move in moves if "declare" in str(move)]:
        return declaring[0]
    return moves[0] if rng.random() < 1 / 12 else rng.choice(moves)


def position(name, moves=9, players=2, seed=3):
    rng = random.Random(seed)
    match = GAMES[name].match(players, rng)
    for _ in range(moves):
        match.push(rng.choice(match.legal_moves))
    return match.view(match.turn)


def check_round_trip(view):
    again = View.from_json(view.to_json())
    assert (type(again), again, again.legal_moves) == (type(view), view, view.legal_moves)
    guess, same = (each.sample(random.Random(1)) for each in (view, again))
    assert [same.view(seat) for seat in view.seats] == [guess.view(seat) for seat in view.seats]


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_a_view_comes_back_equal_and_samples_the_same_games(name, players):
    rng = random.Random(players)
    match = GAMES[name].match(players, rng, {"rounds": 2} if name == "trophy" else None)
    while not match.over:
        if rng.random() < 1 / players:
            check_round_trip(match.view(rng.choice([None, match.turn, *range(players)])))
        match.push(sensible(match, rng))
    for seat in (None, *range(players)):
        check_round_trip(match.view(seat))


def test_a_declared_hand_comes_back():
    for seed in range(500):
        rng = random.Random(seed)
        match = GAMES["trophy"].match(2, rng, {"rounds": 1, "turn_limit": 30})
        while not match.over:
            view = match.view(match.turn)
            hand = set(view.hand)
            match.push(
                min(
                    view.legal_moves[1:] or view.legal_moves,
                    key=lambda m: -1 if "declare" in str(m) else score(hand ^ {m.give, m.take}),
                )
            )
        if match.view(0).history[-1].why == "purrfect":
            break
    assert any(type(event) is Scored and event.why == "purrfect" for event in match.view(0).history)
    check_round_trip(match.view(0))

    # The same hand, when someone left before the others were shown.
    saved = json.loads(match.view(None).to_json())
    history = [*saved["history"][:-1], {"event": "dropped", "seats": [0]}]
    saved = {key: saved[key] for key in ("format", "game", "seat", "players", "rules")}
    assert View.from_json(json.dumps(saved | {"history": history})).seats == (1,)


def pauses(state, rng):
    """Play to the end, and yield a copy at each shuffle, draw and showing."""
    piles = {}
    while (need := state.need) is not None:
        if isinstance(need, Shuffle | Draw | Show):
            yield state.copy()
        outcome = None
        match need:
            case Shuffle(deck, faces):
                piles[deck] = rng.sample(faces, len(faces))
            case Draw(deck, to):
                outcome = [piles[deck].pop() for _ in to]
            case Random(_, bounds):
                outcome = [rng.randrange(bound) for bound in bounds]
            case Together(seats):
                outcome = {seat: rng.choice(state.legal_moves(seat)) for seat in seats}
            case Turn(seat):
                outcome = rng.choice(state.legal_moves(seat))
        state.tell(outcome)


def check_round_trip_after_drop(game, state, seat, rng):
    state.drop([seat])
    view = Match(state, game.view, rng).view(0)
    assert View.from_json(view.to_json()) == view


@pytest.mark.parametrize("name", GAMES)
def test_a_view_comes_back_after_a_drop_at_any_shuffle_draw_or_showing(name):
    game, rng = GAMES[name], random.Random(2)
    states = list(pauses(game.start(3, game.rules.read({}), None), rng))
    assert len(states) > 8
    for state in states:
        check_round_trip_after_drop(game, state, 1, rng)


def test_a_view_comes_back_after_one_drop_before_a_cats_draw_and_one_in_the_middle():
    game, rng = GAMES["happy"], random.Random(0)
    for _ in range(50):
        start = game.start(4, game.rules.read({"balls": {"1-40": 1}}), None)
        state = next(each for each in pauses(start, rng) if each.waiting and not each.drawn)
        state.drop([1])
        if halfway := next((each for each in pauses(state, rng) if each.drawn), None):
            break
    check_round_trip_after_drop(game, halfway, 3 if halfway.waiting[0] == 2 else 2, rng)


def test_views_saved_in_format_1_still_open():
    """Never regenerate this file. A new key is one that every later release must write too."""
    lines = SAVED.read_text().splitlines()
    assert len(lines) == 4
    for line in lines:
        assert json.loads(View.from_json(line).to_json()) == json.loads(line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_view_may_be_saved_as_editors_and_shells_save_it(encoding):
    view = position("happy")
    text = json.dumps(json.loads(view.to_json()), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert View.from_json(text.encode(encoding)) == View.from_json("\ufeff" + text) == view


def test_a_hand_can_be_edited_once_what_follows_from_it_is_removed():
    view = position("trophy", moves=0)
    saved = json.loads(view.to_json())
    saved["hand"] = [f"{card.upper()} " for card in saved["unseen"][8::-1]]
    with pytest.raises(Problem, match="the rest of the view makes unseen"):
        View.from_json(json.dumps(saved))
    del saved["unseen"], saved["legal_moves"]
    assert TrophyView.from_json(json.dumps(saved)).hand == view.unseen[:9]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 2}, "needs a newer p2pcats"),
        ({"game": "chess"}, "no game 'chess'"),
        ({"players": 9}, "2 to 5 players"),
        ({"seat": 2}, "no seat 2"),
        ({"seat": "0"}, "is an object with"),
        ({"rules": {"round": 1}}, "did you mean rounds"),
        ({"hand": ["r1"]}, "cannot hold those cards"),
        ({"hand": 7}, "cannot hold those cards"),
        ({"history": [7]}, r"history\[0\] cannot follow"),
        ({"knocks": 5}, "makes knocks 0"),
    ],
)
def test_a_view_that_cannot_be_is_refused_with_the_reason(change, complaint):
    saved = json.loads(position("trophy").to_json())
    with pytest.raises(Problem, match=complaint):
        View.from_json(json.dumps(saved | change))


@pytest.mark.parametrize("name", GAMES)
def test_no_damage_gives_a_traceback(name):
    def places(value):
        keys = value if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    rng, text, refused = random.Random(0), position(name, moves=14).to_json(), 0
    for _ in range(120):
        saved = json.loads(text)
        holder, key = rng.choice(list(places(saved)))
        holder[key] = rng.choice([None, -1, 0, 99, 1.5, "", "cat", "dropped", [], [[0]], {}])
        try:
            View.from_json(json.dumps(saved))
        except Problem:
            refused += 1
    assert refused > 100


def test_text_that_is_no_view_is_refused():
    for text, complaint in [("{", "not valid JSON"), ("[" * 10**5, "not valid"), ("[]", "object")]:
        with pytest.raises(Problem, match=complaint):
            View.from_json(text)
    with pytest.raises(Problem, match="a view of trophy, not of happy"):
        HappyView.from_json(position("trophy").to_json())


def test_a_view_prints_each_attribute_under_its_name():
    view = position("trophy")
    lines = str(view).splitlines()
    assert lines[0] == f"trophy for 2, seen by seat {view.seat} after 10 events"
    assert f"  hand         {' '.join(map(str, view.hand))}" in lines
    assert "and 70 more" in " ".join(str(view).split())
    view = position("happy")
    assert f"  colour       {view.colour}" in str(view).splitlines()
    assert max(map(len, lines)) <= 80


def test_a_match_takes_house_rules_as_a_dict_or_from_a_view():
    view = GAMES["trophy"].match(2, random.Random(0), rules={"turn_limit": 7}).view(0)
    assert GAMES["trophy"].match(2, random.Random(0), rules=view.rules).view(0).turns_left == 7
    with pytest.raises(Problem, match="happy must be a table"):
        GAMES["happy"].match(2, random.Random(0), rules=view.rules)
